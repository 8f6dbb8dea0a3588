// How much of a shown draft the target agreed with, as draft counts.
import type { Generation, GenerationSummary } from "../protocol/backend";
import { commonPrefixLength, type Vocabulary } from "./tokens";

/** All of the draft counts as drafted, however the rounds divided it. A check that was cancelled says nothing. */
export function countAgreement(
  shownDraft: string,
  { text, brokenOffBefore = "", summary }: Generation,
  vocabulary: Vocabulary,
): Pick<GenerationSummary, "draftedTokens" | "acceptedDraftTokens"> {
  const tokens = summary.finishReason === "cancel" ? [] : vocabulary.tokenize(shownDraft);
  const utf8 = new TextEncoder();
  let agreedBytes = commonPrefixLength(utf8.encode(shownDraft), utf8.encode(text + brokenOffBefore));
  const agreed = tokens.filter((token) => (agreedBytes -= vocabulary.bytesOf(token).length) >= 0);
  return { draftedTokens: tokens.length, acceptedDraftTokens: agreed.length };
}
