// The sampling that palette commands use unless they are told otherwise.
import type { Sampling } from "../../protocol/backend";

export const DEFAULT_SAMPLING: Sampling = { temperature: 0, topK: 40, topP: 0.95, minP: 0.05, repetitionPenalty: 1 };

/** The same sampling would give the same answer again. */
export function forAttempt(sampling: Sampling, attempt: number): Sampling {
  if (attempt === 0) return sampling;
  const seed = sampling.seed === undefined ? undefined : sampling.seed + attempt;
  return { ...sampling, temperature: Math.max(sampling.temperature, 0.7), seed };
}
