// Puts right a suggestion that an editor inserted as it was offered, although the user had typed on since.
import type { Suggestion } from "../../protocol/suggestion";
import type { Change } from "../nextEdit/tokens";

export interface Offered extends Suggestion {
  /** The whole document then. */
  readonly document: string;
  readonly offset: number;
}

/** The text that accepting should have left: the suggestion if `typedOn` went on with it, and else the user's own. */
export function afterAccepting({ document, offset, text, replaceAfter }: Offered, typedOn: string): string {
  const [head, tail] = [document.slice(0, offset), document.slice(offset)];
  const isAround = typedOn.length >= document.length && typedOn.startsWith(head) && typedOn.endsWith(tail);
  const typed = typedOn.slice(offset, typedOn.length - tail.length);
  const own = typed.slice(sharedStart(typed, text));
  // Closers that came with a typed bracket are in the suggestion too.
  const follows = isAround && [...own].every((mark) => ")]}\"'`".includes(mark) && text.includes(mark));
  return follows ? head + text + tail.slice(replaceAfter) : typedOn;
}

/** Where a repair applies once a key has overtaken it. Undefined if the text that it removes is no longer there. */
export function movedBy(key: Change, repair: Change, before: string, after: string): Change | undefined {
  const shift = key.start < repair.end ? after.length - before.length : 0;
  const [start, end] = [repair.start + shift, repair.end + shift];
  return after.slice(start, end) === before.slice(repair.start, repair.end) ? { ...repair, start, end } : undefined;
}

/** The one replacement that makes the second text of the first. It splits no character and no CRLF. */
export function replacementBetween(old: string, fresh: string, mostKeptAtEnd = Infinity): Change {
  const splits = (text: string, at: number): boolean =>
    /^(?:[\u{10000}-\u{10ffff}]|\r\n)$/u.test(text.slice(at - 1, at + 1));
  let start = sharedStart(old, fresh);
  if (splits(old, start) || splits(fresh, start)) start--;
  let kept = 0;
  while (
    kept < mostKeptAtEnd &&
    start + kept < Math.min(old.length, fresh.length) &&
    old.at(-1 - kept) === fresh.at(-1 - kept)
  )
    kept++;
  if (splits(old, old.length - kept) || splits(fresh, fresh.length - kept)) kept--;
  return { start, end: old.length - kept, text: fresh.slice(start, fresh.length - kept) };
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
