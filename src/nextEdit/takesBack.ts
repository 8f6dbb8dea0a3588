// Whether a prediction would undo one of the user's own edits.
import type { CandidateEdit } from "./byExample";
import type { Example } from "./history";
import { linesOf } from "../text/lines";
import { changesBetween } from "../text/codeTokens";
import type { Replacement } from "../protocol/edits";

/** What the latest edit wrote may not be touched at all, since the user may still be writing it. */
export function takesBack(
  { file, start, end, before, after }: CandidateEdit,
  example: Example,
  isLatest: boolean,
): boolean {
  const { place } = example;
  if (place.uri !== file.uri || end < place.start || place.end < start) return false;
  const old = linesOf(before);
  const fresh = linesOf(after);
  const isRestored = (line: string): boolean => line.trim() !== "" && fresh.includes(line) && !old.includes(line);
  if (linesOf(example.before).some(isRestored)) return true;
  const written = linesOf(example.after).filter((line) => old.includes(line) && !fresh.includes(line));
  if (written.length === 0 || end === place.start || place.end === start) return false;
  if (before !== example.after || example.before === "") return isLatest || fresh.length < old.length;
  const undoing = changesBetween(before, example.before);
  const changes = changesBetween(before, after);
  const touches = (a: Replacement, b: Replacement): boolean => a.start <= b.end && b.start <= a.end;
  const clashes = (a: Replacement, b: Replacement): boolean => touches(a, b) && (isLatest || a.text === b.text);
  return changes.some((change) => undoing.some((other) => clashes(change, other)));
}
