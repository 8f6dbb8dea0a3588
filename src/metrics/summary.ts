// The one line that reports a generation, in every mode.
import type { GenerationSummary } from "../protocol/backend";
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
