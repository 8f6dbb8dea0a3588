// The one line that reports a generation, in every mode.
import type { Completion, FinishReason, GenerationSummary } from "../protocol/backend";
import { fixed, ratio } from "./fixed";

export function formatSummary(summary: GenerationSummary): string {
  const { tokenCount, finishReason, generationTimeMs, throughputTokS, draftedTokens, acceptedDraftTokens } = summary;
  const line = `Generated: ${tokenCount} tokens, finish=${finishReason}, ${fixed(generationTimeMs, 0)}ms, ${fixed(throughputTokS, 1)} tok/s`;
  if (draftedTokens <= 0) return line;
  const rate = fixed(acceptedDraftTokens / draftedTokens, 3);
  return `${line}, drafted=${draftedTokens}, accepted=${acceptedDraftTokens}, accept_rate=${rate}`;
}

export function summarise(counts: Omit<GenerationSummary, "throughputTokS">): GenerationSummary {
  const { tokenCount, finishReason, generationTimeMs, draftedTokens, acceptedDraftTokens } = counts;
  const throughputTokS = ratio(tokenCount * 1000, generationTimeMs);
  return { tokenCount, finishReason, generationTimeMs, throughputTokS, draftedTokens, acceptedDraftTokens };
}

/** For a request that no model ran, or whose model died before it could give its counts. */
export function uncounted(finishReason: FinishReason, tokenCount = 0, generationTimeMs = 0): Completion {
  const summary = summarise({ tokenCount, finishReason, generationTimeMs, draftedTokens: 0, acceptedDraftTokens: 0 });
  const counts = { promptTokens: 0, passages: 0, prefilledTokens: { target: 0, draft: 0 }, evaluatedTokens: 0 };
  return { text: "", summary, decode: { tokens: 0, ms: 0 }, implausible: false, answeredBy: "target", ...counts };
}
