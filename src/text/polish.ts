// Turns a model's text into the suggestion shown at the cursor, or the reason for none.
import type { Cursor, FilterReason, ModelText, Suggestion } from "../protocol/suggestion";
import { fitIndentation } from "./fitIndentation";
import { isBlank } from "./indentation";
import { landing } from "./landing";
import { leadInOf } from "./leadIn";
import { writtenTextOf } from "./writtenText";
import { joinRestOfLine } from "./restOfLine";
import { findStop } from "./stopRules";
import { surroundingsOf, type Surroundings } from "./surroundings";

export function polish(model: ModelText, cursor: Cursor): Suggestion | { reason: FilterReason } {
  const around = surroundingsOf(cursor);
  const reason = model.brokenOffBefore === undefined ? "blank" : "unsure";
  let candidate: Candidate = { ...model, replaceAfter: 0, reason };
  for (const filter of FILTERS) {
    candidate = filter(candidate, around);
    if (isBlank(candidate.text)) return { reason: candidate.reason };
  }
  return { text: candidate.text, replaceAfter: candidate.replaceAfter };
}

const FILTERS: readonly Filter[] = [
  stopAsWhileDecoding,
  dropLeadInAndIndent,
  stopAtEndOfText,
  landIfBrokenOff,
  joinToLine,
  useDocumentLineEnds,
];

type Filter = (candidate: Candidate, around: Surroundings) => Candidate;

interface Candidate extends ModelText, Suggestion {
  /** What to report if the text is now blank. */
  readonly reason: FilterReason;
}

/** Cuts the text where the engine's stop rules would have. A text that is cut here no longer counts as broken off. */
function stopAsWhileDecoding(candidate: Candidate, around: Surroundings): Candidate {
  const stop = findStop(candidate.text, around, false);
  if (!stop) return candidate;
  return { text: candidate.text.slice(0, stop.keep), replaceAfter: 0, reason: stop.reason ?? "blank" };
}

function dropLeadInAndIndent(candidate: Candidate, around: Surroundings): Candidate {
  const { length = 0, fenced = false } = leadInOf(candidate.text, around, true) ?? {};
  const text = candidate.text.slice(length).replaceAll("\r", "");
  return { ...candidate, text: fitIndentation(writtenTextOf(text, around), fenced) };
}

/**
 * The end settles what the rules were waiting for, such as half a marker or half a copy. One cut may expose another.
 */
function stopAtEndOfText(candidate: Candidate, around: Surroundings): Candidate {
  const { text, brokenOffBefore } = candidate;
  const stop = findStop(text, around, true);
  if (!stop) return candidate;
  const cut = { ...candidate, text: text.slice(0, stop.keep), reason: stop.reason ?? "blank" } as const;
  return stopAtEndOfText(brokenOffBefore === undefined ? cut : { ...cut, brokenOffBefore: "\n" }, around);
}

function landIfBrokenOff(candidate: Candidate, around: Surroundings): Candidate {
  const { text, brokenOffBefore } = candidate;
  if (brokenOffBefore === undefined) return candidate;
  const length = landing(writtenTextOf(text, around), text.length, brokenOffBefore);
  const landed = { text: text.slice(0, length), replaceAfter: 0, reason: "unsure" } as const;
  // Backing off from `a).then(b` exposes a closer that the document has.
  return length < text.length ? stopAtEndOfText(landed, around) : landed;
}

function joinToLine(candidate: Candidate, around: Surroundings): Candidate {
  const { text, replaceAfter } = joinRestOfLine(writtenTextOf(candidate.text, around));
  const addsNothing = text.trim() === around.lineAfter.slice(0, replaceAfter).trim();
  return { text: addsNothing ? "" : text, replaceAfter, reason: "already-there" };
}

function useDocumentLineEnds(candidate: Candidate, { cursor, lineBefore, lineAfter }: Surroundings): Candidate {
  const { before, after } = cursor;
  const crlf = after.startsWith("\r", lineAfter.length) || before.endsWith("\r\n", before.length - lineBefore.length);
  return crlf ? { ...candidate, text: candidate.text.replaceAll("\n", "\r\n") } : candidate;
}
