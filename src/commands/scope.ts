// Decides which code a command works on when the user has selected none.
import type { Span } from "../protocol/edits";
import type { FunctionPlace } from "../protocol/outline";
import { linesAround, linesBetween } from "../text/lines";

/** A callback can be edited, but only a function with a name can be documented or tested. */
export type FunctionKind = "any" | "named";

/** The whole lines of the innermost function of this kind. `functions` are those around the span, the innermost first. */
export function innermost(text: string, functions: readonly FunctionPlace[], kind: FunctionKind): Span | undefined {
  const found = functions.find(({ name }) => kind === "any" || name);
  return found && linesAround(text, found);
}

/** The same list from a language service's symbols. */
export function symbolsAround(
  text: string,
  span: Span,
  symbols: readonly (Span & { name: string })[],
): FunctionPlace[] {
  const placeOf = ({ start, end, name }: Span & { name: string }): FunctionPlace => {
    const nameAt = MADE_UP_NAME.test(name) ? undefined : Math.max(start, text.indexOf(name, start));
    return {
      ...linesAround(text, { start, end }),
      name: nameAt === undefined ? undefined : { start: nameAt, end: nameAt + name.length },
    };
  };
  return symbols
    .map(placeOf)
    .filter(({ start, end }) => start <= span.start && span.end <= end)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
}

/**
 * The lines around the span, up to a blank line or `PARAGRAPH_REACH` lines either way. On a blank line, the lines
 * above.
 */
export function paragraphAround(text: string, span: Span): Span {
  const lines = text.split("\n");
  const own = linesBetween(text, 0, span.start);
  const hasText = (each: string): boolean => each.trim() !== "";
  const above = lines.slice(0, own + 1).findLastIndex(hasText);
  const line = above >= 0 ? above : Math.max(own, lines.findIndex(hasText));
  const reach = (step: number): number => {
    let at = line;
    while (Math.abs(at - line) < PARAGRAPH_REACH && lines[at]?.trim() && lines[at + step]?.trim()) at += step;
    return startOf(lines, at);
  };
  return { start: reach(-1), end: linesAround(text, { start: reach(1), end: reach(1) }).end };
}

function startOf(lines: readonly string[], line: number): number {
  return lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
}

const PARAGRAPH_REACH = 10;
/** What language servers call a function that has no name: `items.map() callback`, `<function>`, `(anonymous)`. */
const MADE_UP_NAME = / callback$|^<|^\(?(?:anonymous|lambda)\b/;
