// Finds the blocks around a line by their indentation, which needs no language server.
import { indentOf, isBlank } from "../text/indentation";

export type LineAt = (line: number) => string | undefined;
/** A callback can be edited, but only a function with a name can be documented or tested. */
export type FunctionKind = "any" | "named";

/** The first and last line of the nearest definition around `line`, or undefined. */
export function enclosingFunction(lineAt: LineAt, line: number, kind: FunctionKind): [number, number] | undefined {
  let depth = Infinity;
  for (let first = line; first >= Math.max(0, line - MAX_LINES) && depth > 0; first--) {
    const text = lineAt(first) ?? "";
    const width = indentOf(text).length;
    if (width >= depth || !mayBeHeader(text)) continue;
    depth = width;
    const header = text.slice(0, 300).trim();
    const counts = DEFINES.test(header) && !CONTROLS.test(header) && (kind === "any" || !isCallback(header));
    const last = counts ? lastLineOfBlock(lineAt, first, width) : -1;
    if (last > first && last >= line) return [first, last];
  }
  return undefined;
}

/** The lines that open the blocks around a line of this indentation, the outermost first. */
export function headersAbove(above: string, width: number): string[] {
  const headers: string[] = [];
  for (let end = above.length, depth = width; end > 0 && depth > 0;) {
    const start = above.lastIndexOf("\n", end - 1);
    const line = above.slice(start + 1, end).trimEnd();
    end = start;
    if (indentOf(line).length >= depth || !mayBeHeader(line)) continue;
    depth = indentOf(line).length;
    headers.unshift(line);
  }
  return headers;
}

/**
 * Puts the headers of the enclosing blocks above `code`, since a method is reached only through its class. `above` is
 * all the text before `code`.
 */
export function withHeaders(code: string, above: string): string {
  const before = above + code.slice(0, code.search(/\S|$/));
  const lineStart = before.lastIndexOf("\n") + 1;
  const indent = indentOf(before.slice(lineStart));
  return [...headersAbove(before.slice(0, lineStart), indent.length), indent + code.trim()].join("\n");
}

/** Decorators, annotations and attributes are part of the definition below them. */
export function firstDecoratorLine(lineAt: LineAt, line: number): number {
  let first = line;
  const width = indentOf(lineAt(line) ?? "").length;
  for (let above = line - 1; above >= 0; above--) {
    const text = lineAt(above) ?? "";
    // The arguments of a decorator may take several lines.
    const isInside = first - above === 1 ? /^\s*[\]}]*\)\s*$/.test(text) : indentOf(text).length > width;
    if (/^\s*(?:@\w|#\[|\[[A-Z].*\]\s*$|template ?<)/.test(text)) first = above;
    else if (!isInside) break;
  }
  return first;
}

function mayBeHeader(line: string): boolean {
  return !isBlank(line) && !/^\s*(?:#|\/\/|\/?\*)/.test(line) && !CONTINUES.test(line);
}

/** Whether the header opens an anonymous function that is not assigned to a name. */
function isCallback(header: string): boolean {
  const start = header.search(/(?:=>|->) ?\{$|\|[^|]*\| ?\{$|\b(?:function|func|fn|fun)\*? ?\(/);
  const isGoMethod = /^func \([^()]*\) \w/.test(header);
  const isAssigned = /^[\w$#. ]+(?::[^=]+)?(?:=|:=?) ?(?:async )?(?:[(<|]|function\b|func\b|[\w$]+ =>)/.test(header);
  const isArgument =
    header.endsWith("{") && header.split("(").length > header.split(")").length && !/\( ?\{$|[,:] ?\{$/.test(header);
  return isArgument || (start >= 0 && !isGoMethod && !isAssigned);
}

function lastLineOfBlock(lineAt: LineAt, first: number, width: number): number {
  let last = first;
  let isInString = false;
  for (let line = first + 1; line < first + MAX_LINES; line++) {
    const text = lineAt(line);
    if (text === undefined) break;
    // Directives, and the lines of a long string, may stand at any indentation.
    const isFree = isInString || isBlank(text) || text.startsWith("#");
    if ((text.match(/"""|'''|`/g)?.length ?? 0) % 2 === 1) isInString = !isInString;
    if (isFree) {
      if (!/^#|^\s*$/.test(text)) last = line;
      continue;
    }
    if (indentOf(text).length < width || (indentOf(text).length === width && !CONTINUES.test(text))) break;
    last = line;
  }
  return last;
}

const DEFINES =
  /\b(?:def|function|fn|func|fun|sub|proc)\b|=> *\{\s*$|\w\s?\([^;]{0,300}\)[^;=)]{0,300}\{\s*$|^\w[\w\s:<>*&]* [*&]*\w[\w:]*\([^;]*$/;
const CONTROLS = /^\s*(?:if|else|elif|for|foreach|while|switch|match|catch|with|return|using|try|synchronized|lock)\b/;
/** Closers and braces on a line of their own belong to the line that began them. */
const CONTINUES = /^\s*(?:[)\]{}]|end\b)/;
const MAX_LINES = 400;
