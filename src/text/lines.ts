// Finds whole lines in a document's text, whichever line ends it has.

import type { Span } from "../protocol/edits";

export function lastLineOf(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}

export function lineStart(text: string, offset: number): number {
  return offset <= 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset past the line break of the last of `count` lines, counted from the line of `offset`. */
export function lineEnd(text: string, offset: number, count = 1): number {
  for (let left = count; left > 0; left--) offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}

/** Where the line `count` lines above that of `offset` starts. */
export function startAbove(text: string, offset: number, count: number): number {
  let start = lineStart(text, offset);
  for (let left = count; left > 0; left--) start = lineStart(text, start - 1);
  return start;
}

/** A real copy, for text that is kept: a slice would hold its whole version of the document in memory. */
export function copyOf(text: string, start = 0, end = text.length): string {
  return structuredClone(text.slice(start, end));
}

/** Ends every line in LF, the file's last line too. */
export function tidy(lines: string): string {
  const text = lines.replaceAll("\r\n", "\n");
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** The lines of a tidy text, each with its line break. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

/** How many lines two tidy texts share at their start, and then at their end. */
export function sharedLines(a: readonly string[], b: readonly string[]): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

/** The number of line breaks between two offsets. Stops counting at `most`. */
export function linesBetween(text: string, a: number, b: number, most = Infinity): number {
  let count = 0;
  for (let at = text.indexOf("\n", Math.min(a, b)); at >= 0 && at < Math.max(a, b) && count < most; count++)
    at = text.indexOf("\n", at + 1);
  return count;
}

/** The whole lines that the span lies on, without the line end of the last. */
export function linesAround(text: string, { start, end }: Span): Span {
  const endsWithBreak = end > start && text[end - 1] === "\n";
  const restOfLine = endsWithBreak ? 0 : text.slice(end).search(/[\r\n]|$/);
  return { start: text.slice(0, start).lastIndexOf("\n") + 1, end: end + restOfLine };
}
