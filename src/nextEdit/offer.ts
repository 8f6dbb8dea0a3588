// A prediction in the terms of its document: what to strike out and add, and the one replacement that makes it.
import type { CandidateEdit } from "./byExample";
import { linesBetween, linesOf } from "../text/lines";
import { changesBetween } from "../text/codeTokens";
import type { Replacement } from "../protocol/edits";

/** Offsets are those of the document as it is, and texts have its line ends. */
export interface NextEdit extends Replacement {
  readonly uri: string;
  readonly path: string;
  /** Counted from 0. */
  readonly line: number;
  readonly changes: readonly Replacement[];
  /** The edit in one line of words, for an editor that cannot draw `changes`. */
  readonly summary: string;
}

export function offerOf({ file: { uri, path, text }, start, end, before, after }: CandidateEdit): NextEdit {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  // Without the last line break, an added line hangs on the end of the line above it.
  const old = after === "" ? text.slice(start, end) : text.slice(start, end).replace(/\r?\n$/, "");
  const fresh = after.slice(0, -1).replaceAll("\n", eol);
  const addsLines = linesOf(after).length > linesOf(before).length;
  const addedAt = !addsLines ? -1 : after.startsWith(before) ? old.length : after.endsWith(`\n${before}`) ? 0 : -1;
  const added = fresh.slice(addedAt, addedAt + fresh.length - old.length);
  const pieces =
    addedAt < 0 ? changesBetween(old, fresh, start) : [{ start: start + addedAt, end: start + addedAt, text: added }];
  const from = pieces[0]?.start ?? start;
  const to = pieces.at(-1)?.end ?? start;
  const whole = { start: from, end: to, text: fresh.slice(from - start, fresh.length - (start + old.length - to)) };
  return {
    ...whole,
    uri,
    path,
    line: linesBetween(text, 0, from),
    summary: (after === "" ? `remove ${before}` : after).replace(/\s+/g, " ").trim(),
    changes: pieces.length > MAX_PIECES ? [whole] : pieces,
  };
}

/** More pieces than this are harder to read than one whole replacement. */
const MAX_PIECES = 4;
