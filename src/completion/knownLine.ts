// For when no model has an answer, or none in time: the rest of a line that an open file already has.
import type { Suggestion } from "../protocol/suggestion";
import { offerOf } from "../text/offer";
import { polish } from "../text/polish";
import type { Snapshot } from "./anchor";

/**
 * The rest of the line, as far as all lines that begin like the cursor's agree. `texts` must leave the cursor's line
 * out.
 */
export function restOfKnownLine(snapshot: Snapshot, texts: readonly string[]): Suggestion | undefined {
  const typed = snapshot.before.slice(snapshot.before.lastIndexOf("\n") + 1).trimStart();
  if (typed.trimEnd().length < MIN_TYPED_CHARS || typed.length > MAX_LINE_CHARS) return undefined;
  // What the alphabetically first and last rests agree on, all the rests between them agree on too.
  let first: string | undefined;
  let last = "";
  for (const rest of restsIn(texts, typed)) {
    if (first === undefined || rest < first) first = rest;
    if (rest > last) last = rest;
    if (first[0] !== last[0]) return undefined;
  }
  if (first === undefined) return undefined;
  let agreed = 0;
  while (agreed < first.length && first[agreed] === last[agreed]) agreed++;
  // Where the two rests differ, one that goes on with a letter shows that the agreed text ends in the middle of a word.
  const next = [first, last].map((rest) => rest.slice(agreed) || "\n");
  const brokenOffBefore = first === last ? undefined : (next.find((rest) => /^[\p{L}\p{N}_]/u.test(rest)) ?? next[0]);
  const result = polish({ text: first.slice(0, agreed), brokenOffBefore }, snapshot);
  return "reason" in result ? undefined : offerOf(result, snapshot);
}

function* restsIn(texts: readonly string[], typed: string): Generator<string> {
  for (const text of texts) {
    for (let at = text.indexOf(typed); at >= 0;) {
      const lineEnd = text.indexOf("\n", at);
      const end = lineEnd < 0 ? text.length : lineEnd;
      const startsLine = text.slice(text.lastIndexOf("\n", at) + 1, at).trim() === "";
      if (startsLine && end - at <= MAX_LINE_CHARS) yield text.slice(at + typed.length, end).trimEnd();
      at = text.indexOf(typed, end);
    }
  }
}

const MIN_TYPED_CHARS = 3;
const MAX_LINE_CHARS = 200;
