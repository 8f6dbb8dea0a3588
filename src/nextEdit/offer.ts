// A next edit as the fronts get it: what to draw, what to change, and what Tab does.
import type { FileChanges, FileText, Replacement } from "../protocol/edits";
import { changesBetween } from "../text/codeTokens";
import { linesBetween, linesOf } from "../text/lines";
import type { CandidateEdit } from "./byExample";

/** Offsets are those of the files as they are, and texts have their line ends. */
export interface NextEdit {
  /**
   * "inPlace" is one change that the cursor goes to. "atOnce" is made wherever it lies, and the cursor stays. "jump"
   * changes nothing, and only leads to a place where the user has to type.
   */
  readonly manner: "inPlace" | "atOnce" | "jump";
  /** The first place. Lines count from 0. */
  readonly uri: string;
  readonly path: string;
  readonly line: number;
  readonly start: number;
  readonly files: readonly FileChanges[];
  /** The same changes in the pieces that are easiest to read. */
  readonly drawn: readonly FileChanges[];
  /** One line of words. For "atOnce" it completes "Tab …". */
  readonly summary: string;
}

export interface Prediction {
  readonly edit: NextEdit;
  readonly source: "rename" | "fix" | "parameter" | "example" | "model";
  /** Equal for the same edit, also after the text around it has changed. */
  readonly key: string;
  /** The user's edits that the prediction follows from. Once all of them are turned down, it is not offered. */
  readonly causes: readonly object[];
}

export function offerAtOnce(files: readonly FileChanges[], summary: string): NextEdit {
  const { file, changes } = files[0] as FileChanges;
  return { ...placeOf(file, changes[0]?.start ?? 0), manner: "atOnce", files, drawn: files, summary };
}

/** A change that changes nothing gives a jump. */
export function offerAt(file: FileText, change: Replacement, summary: string, pieces = [change]): NextEdit {
  const isJump = change.start === change.end && change.text === "";
  return {
    ...placeOf(file, change.start),
    manner: isJump ? "jump" : "inPlace",
    files: [{ file, changes: isJump ? [] : [change] }],
    drawn: [{ file, changes: isJump ? [] : pieces }],
    summary: summary.replace(/\s+/g, " ").trim(),
  };
}

export function offerOf({ file, start, end, before, after }: CandidateEdit): NextEdit {
  const { text } = file;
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
  return offerAt(file, whole, after === "" ? `remove ${before}` : after, pieces.length > MAX_PIECES ? [whole] : pieces);
}

function placeOf({ uri, path, text }: FileText, start: number): Pick<NextEdit, "uri" | "path" | "line" | "start"> {
  return { uri, path, start, line: linesBetween(text, 0, start) };
}

/** More pieces than this are harder to read than one whole replacement. */
const MAX_PIECES = 4;
