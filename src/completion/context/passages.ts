// Picks from other files what bears on the code at the cursor.
import type { SourcedPassage } from "../../protocol/sources";
import { lineComment } from "../../text/languages";
import { inSlice } from "../../time/slices";
import { rank } from "./names";

/** A part of a file, and its number among the parts of that file. */
interface Part {
  readonly file: SourcedPassage;
  readonly index: number;
  readonly text: string;
}

/** The lines of these files that declare something related to `query`, file by file and in their own order. */
export async function declarations(
  files: readonly SourcedPassage[],
  query: ReadonlySet<string>,
  languageId: string,
  maxChars: number,
): Promise<SourcedPassage[]> {
  const isDeclaration = (line: string): boolean => DECLARATION.test(line) && !STATEMENT.test(line);
  const lines = await partsOf(files, (text) => codeLines(text, languageId).filter(isDeclaration));
  const chosen: Part[] = [];
  let left = maxChars;
  for (const candidate of await rank(lines, query)) {
    if (candidate.text.length > left || chosen.some(({ text }) => text === candidate.text)) continue;
    left -= candidate.text.length;
    chosen.push(candidate);
  }
  const inOrder = chosen.toSorted((a, b) => a.index - b.index);
  return [...new Set(chosen.map(({ file }) => file))].map((file) => ({
    ...file,
    text: inOrder.flatMap((line) => (line.file === file ? line.text : [])).join("\n"),
  }));
}

/** The stretches of these files that are most like `query`, the best first and none overlapping. */
export async function similarPassages(
  files: readonly SourcedPassage[],
  query: ReadonlySet<string>,
  languageId: string,
  count: number,
): Promise<SourcedPassage[]> {
  const windows = await partsOf(files, (text) => {
    const lines = codeLines(text, languageId);
    const length = Math.ceil(lines.length / WINDOW_STEP);
    return Array.from({ length }, (_, i) => lines.slice(i * WINDOW_STEP, (i + 2) * WINDOW_STEP).join("\n"));
  });
  const chosen: Part[] = [];
  for (const window of await rank(windows, query)) {
    if (chosen.length === count) break;
    const overlaps = chosen.some(({ file, index }) => file === window.file && Math.abs(index - window.index) < 2);
    if (!overlaps) chosen.push(window);
  }
  return chosen.map(({ file, text }) => ({ ...file, text }));
}

async function partsOf(files: readonly SourcedPassage[], split: (text: string) => string[]): Promise<Part[]> {
  const byFile = files.map((file) => inSlice(() => split(file.text).map((text, index) => ({ file, index, text }))));
  return (await Promise.all(byFile)).flat();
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
