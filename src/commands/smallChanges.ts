// Tells an answer that can be read inside the document's own lines from one that needs a diff editor.
import { diffArrays } from "diff";
import { linesOf } from "../text/lines";
import { changesBetween } from "../text/codeTokens";
import type { Replacement } from "../protocol/edits";

/**
 * Undefined if the changes are too large. In an unfinished answer only whole lines count, and the old lines that it has
 * not reached do not count as removed.
 */
export function smallChanges(
  old: string,
  answer: string,
  origin: number,
  isFinished: boolean,
): Replacement[] | undefined {
  const eol = (old + answer).includes("\r\n") ? "\r\n" : "\n";
  const before = linesOf(old + eol);
  const after = linesOf(answer + eol).slice(0, isFinished ? undefined : -1);
  const parts = diffArrays(before, after, { maxEditLength: isFinished ? 2 * MAX_LINES : before.length + MAX_LINES });
  if (!parts) return undefined;
  const changes: Replacement[] = [];
  let oldLine = 0;
  let newLine = 0;
  let changedLines = 0;
  for (const [i, { added, removed, count }] of parts.entries()) {
    if (added && parts[i - 1]?.removed) continue;
    const newCount = !removed ? count : parts[i + 1]?.added ? (parts[i + 1]?.count ?? 0) : 0;
    const isOpenEnd = !isFinished && parts.slice(i + 1).every((part) => part.added);
    const oldCount = added ? 0 : isOpenEnd ? Math.min(count, newCount) : count;
    if (added || removed) {
      changedLines += Math.max(oldCount, newCount);
      // A decoration cannot open a line, so more than one added line could not be read.
      if (newCount > oldCount + 1 || changedLines > MAX_LINES) return undefined;
      const was = before.slice(oldLine, oldLine + oldCount);
      const is = after.slice(newLine, newLine + newCount);
      if ([...was, ...is].some(({ length }) => length > MAX_LINE_CHARS)) return undefined;
      changes.push(...changesBetween(was.join(""), is.join(""), before.slice(0, oldLine).join("").length));
    }
    oldLine = oldLine + oldCount;
    newLine = newLine + newCount;
  }
  if (changes.length > MAX_PIECES || changes.some(({ text }) => text.length > MAX_PIECE_CHARS)) return undefined;
  // The last line has no break of its own, so a line that is added or removed there takes the preceding break.
  const withinOld = (change: Replacement): Replacement => {
    const { start, end, text } = change;
    if (end <= old.length) return change;
    const lead = text === "" || start === end ? Math.min(start, eol.length) : 0;
    return { start: start - lead, end: old.length, text: (start === end ? eol : "") + text.slice(0, -eol.length) };
  };
  return changes.map(withinOld).map(({ start, end, text }) => ({ start: origin + start, end: origin + end, text }));
}

const MAX_LINES = 6;
const MAX_LINE_CHARS = 400;
const MAX_PIECES = 12;
const MAX_PIECE_CHARS = 80;
