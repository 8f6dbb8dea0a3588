// Picks from other files what bears on the code at the cursor.
import type { Passage } from "../../../protocol/backend";
import { lineComment } from "../../../text/languages";
import { rank, termsOf } from "./names";

/** The lines of these files that declare something related to `query`, file by file and in their own order. */
export function declarations(
  files: readonly Passage[],
  query: ReadonlySet<string>,
  languageId: string,
  maxChars: number,
): Passage[] {
  const lines = files.flatMap(({ path, text }) =>
    codeLines(text, languageId)
      .filter((line) => DECLARATION.test(line) && !STATEMENT.test(line))
      .map((line, index) => ({ path, line, index, terms: termsOf(line) })),
  );
  const chosen: typeof lines = [];
  let left = maxChars;
  for (const candidate of rank(lines, query)) {
    if (candidate.line.length > left || chosen.some(({ line }) => line === candidate.line)) continue;
    left -= candidate.line.length;
    chosen.push(candidate);
  }
  const inOrder = chosen.toSorted((a, b) => a.index - b.index);
  return [...new Set(chosen.map(({ path }) => path))].map((path) => ({
    path,
    text: inOrder.flatMap((each) => (each.path === path ? each.line : [])).join("\n"),
  }));
}

/** The stretches of these files that are most like `query`, the best first and none overlapping. */
export function similarPassages(
  files: readonly Passage[],
  query: ReadonlySet<string>,
  languageId: string,
  count: number,
): Passage[] {
  const windows = files.flatMap(({ path, text }) => {
    const lines = codeLines(text, languageId);
    return Array.from({ length: Math.ceil(lines.length / WINDOW_STEP) }, (_, i) => {
      const window = lines.slice(i * WINDOW_STEP, (i + 2) * WINDOW_STEP).join("\n");
      return { path, index: i, text: window, terms: termsOf(window) };
    });
  });
  const chosen: typeof windows = [];
  for (const window of rank(windows, query)) {
    if (chosen.length === count) break;
    if (!chosen.some(({ path, index }) => path === window.path && Math.abs(index - window.index) < 2))
      chosen.push(window);
  }
  return chosen.map(({ path, text }) => ({ path, text }));
}

/** The start of the definition on this line: its head, and what is indented under it. */
export function definitionAt(text: string, line: number, languageId: string): string {
  const fromLine = text.split("\n", line + 60).slice(line);
  const [head = "", ...rest] = codeLines(fromLine.join("\n"), languageId);
  const end = rest.findIndex((next) => next.search(/\S/) <= head.search(/\S/) && !/^\s*[{)]/.test(next));
  return [head, ...rest.slice(0, end < 0 ? undefined : end)].slice(0, DEFINITION_LINES).join("\n");
}

/** Without blank lines, comments and the very long lines of generated files. */
function codeLines(text: string, languageId: string): string[] {
  const commentSigns = [lineComment(languageId).open, "/*", "* ", "*/"];
  const isComment = (line: string): boolean => commentSigns.some((sign) => line.trimStart().startsWith(sign));
  return text.split(/\r?\n/).filter((line) => line.length < 160 && /[^\s*]/.test(line) && !isComment(line));
}

const DEFINITION_LINES = 8;
const WINDOW_STEP = 6;
/** Shallow lines that hold a signature, a field or a constant. */
const DECLARATION = /^(?:\t| {0,4})[\p{L}_#].*[(:={;]/u;
const STATEMENT =
  /^\s*(?:if|else|elif|for|while|switch|case|try|catch|except|return|raise|throw|import|from|with|assert|#include)\b/;
