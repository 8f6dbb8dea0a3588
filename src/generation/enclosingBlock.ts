// Finds the function around a line by its indentation, for languages that have no symbol provider.
import { indentOf, isBlank } from "../text/indentation";

/** The first and last line of the nearest definition around `line`, or undefined. */
export function enclosingFunction(
  lineAt: (line: number) => string | undefined,
  line: number,
): [number, number] | undefined {
  let depth = Infinity;
  for (let first = line; first >= Math.max(0, line - MAX_LINES) && depth > 0; first--) {
    const text = lineAt(first) ?? "";
    const width = indentOf(text).length;
    if (isBlank(text) || text.startsWith("#") || width >= depth || CONTINUES.test(text)) continue;
    depth = width;
    const last = DEFINES.test(text.slice(0, 300)) && !CONTROLS.test(text) ? lastLineOf(lineAt, first, width) : -1;
    if (last > first && last >= line) return [first, last];
  }
  return undefined;
}

function lastLineOf(lineAt: (line: number) => string | undefined, first: number, width: number): number {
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
const CONTROLS = /^\s*(?:if|else|elif|for|foreach|while|switch|match|catch|with|return)\b/;
/** Closers and braces on a line of their own belong to the line that began them. */
const CONTINUES = /^\s*(?:[)\]{}]|end\b)/;
const MAX_LINES = 400;
