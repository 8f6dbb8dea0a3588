// How Try Again samples.
import type { Sampling } from "../protocol/backend";

/** The same sampling would give the same answer again. */
export function forAttempt(sampling: Sampling, attempt: number): Sampling {
  if (attempt === 0) return sampling;
  const seed = sampling.seed === undefined ? undefined : sampling.seed + attempt;
  return { ...sampling, temperature: Math.max(sampling.temperature, 0.7), seed };
}
