// Decides which code a command works on when the user has selected none.
import type { Span } from "../protocol/edits";
import { linesAround, linesBetween } from "../text/lines";
import { enclosingFunction, firstDecoratorLine, type FunctionKind } from "./enclosingBlock";

/**
 * The whole lines of the innermost function around the span. `known` are the functions that a language server found.
 */
export function functionAround(
  text: string,
  span: Span,
  kind: FunctionKind,
  known: readonly (Span & { name: string })[],
): Span | undefined {
  const [innermost] = known
    .filter(({ name }) => kind === "any" || !MADE_UP_NAME.test(name))
    .map((each) => linesAround(text, each))
    .filter(({ start, end }) => start <= span.start && span.end <= end)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  if (innermost) return innermost;
  const lines = text.split("\n");
  const found = enclosingFunction((line) => lines[line], linesBetween(text, 0, span.start), kind);
  return found && linesAround(text, { start: startOf(lines, found[0]), end: startOf(lines, found[1]) + 1 });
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

/** Extends the span back to the start of its line, and over any decorators above. */
export function withDecorators(text: string, { start, end }: Span): Span {
  const lines = text.split("\n");
  return {
    start: startOf(
      lines,
      firstDecoratorLine((line) => lines[line], linesBetween(text, 0, start)),
    ),
    end,
  };
}

function startOf(lines: readonly string[], line: number): number {
  return lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0);
}

const PARAGRAPH_REACH = 10;
/** What language servers call a function that has no name: `items.map() callback`, `<function>`, `(anonymous)`. */
const MADE_UP_NAME = / callback$|^<|^\(?(?:anonymous|lambda)\b/;
