// Turns a client's changes to a document into replacements by offset.
import type { Position, Range } from "vscode-languageserver-textdocument";
import type { Replacement } from "../../protocol/edits";

/** Without a range, the text is the whole document. */
export interface ContentChange {
  readonly range?: Range;
  readonly text: string;
}

/** Applies many changes line by line. The protocol's library would copy the whole text once for each. */
export function textAfter(text: string, changes: readonly ContentChange[]): string {
  let lines = splitLines(text);
  for (const { range, text: inserted } of changes) {
    if (!range) {
      lines = splitLines(inserted);
      continue;
    }
    const start = clamp(range.start, lines);
    const end = clamp(range.end, lines);
    const isBackwards = start.line > end.line || (start.line === end.line && start.character > end.character);
    lines = isBackwards ? replaceLines(lines, end, start, inserted) : replaceLines(lines, start, end, inserted);
  }
  return lines.join("");
}

/** The one replacement that turns the first text into the second. It splits no character and no CRLF. */
export function replacementBetween(old: string, fresh: string): Replacement {
  const shorter = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shorter && old[start] === fresh[start]) start++;
  if (splitsPair(old, start) || splitsPair(fresh, start)) start--;
  let kept = 0;
  while (start + kept < shorter && old[old.length - 1 - kept] === fresh[fresh.length - 1 - kept]) kept++;
  if (splitsPair(old, old.length - kept) || splitsPair(fresh, fresh.length - kept)) kept--;
  return { start, end: old.length - kept, text: fresh.slice(start, fresh.length - kept) };
}

/** Each line keeps its line end. The last has none, and may be empty. */
function splitLines(text: string): string[] {
  const lines = text.match(/[^\r\n]*(?:\r\n?|\n|$)/gy) ?? [];
  // The pattern also matches at the very end of a last line that is not empty.
  return /[^\r\n]/.test(text.slice(-1)) ? lines.slice(0, -1) : lines;
}

/** The protocol reads a position past the end of its line, or of the document, as that end. */
function clamp({ line, character }: Position, lines: readonly string[]): Position {
  const text = lines[line];
  if (text === undefined) return clamp({ line: lines.length - 1, character: Infinity }, lines);
  const lineEndLength = text.endsWith("\r\n") ? 2 : Number(line < lines.length - 1);
  return { line, character: Math.min(character, text.length - lineEndLength) };
}

function replaceLines(lines: string[], start: Position, end: Position, inserted: string): string[] {
  const head = lines[start.line]?.slice(0, start.character) ?? "";
  const tail = lines[end.line]?.slice(end.character) ?? "";
  if (start.line === end.line && !/[\r\n]/.test(inserted)) {
    lines[start.line] = head + inserted + tail;
    return lines;
  }
  const fresh = splitLines(head + inserted + tail);
  // The empty line after the tail's line end is the start of the next line, which stays.
  if (end.line < lines.length - 1) fresh.pop();
  // V8 limits how many arguments a call may have.
  if (fresh.length > MAX_SPLICED_LINES) return [...lines.slice(0, start.line), ...fresh, ...lines.slice(end.line + 1)];
  lines.splice(start.line, end.line - start.line + 1, ...fresh);
  return lines;
}

function splitsPair(text: string, offset: number): boolean {
  return /^(?:[\u{10000}-\u{10ffff}]|\r\n)$/u.test(text.slice(offset - 1, offset + 1));
}

const MAX_SPLICED_LINES = 1000;
