// Sparse probability distributions: making one, drawing from it, and judging a draft against it.
import type { Distribution, LogitRow, Token } from "./tokens";

/** Uniform in [0, 1). */
export type Random = () => number;

/**
 * Keeps the drafted token with probability min(1, p/q), and otherwise draws from what the target has in excess of the
 * drafter. Either way the result is distributed exactly as `target`, provided `drafted` was drawn from `drafter`.
 */
export function acceptOrResample(drafted: Token, drafter: Distribution, target: Distribution, random: Random): Token {
  // With q = 1 the rule comes down to drawing and comparing, so a seed gives the same text as in plain decoding.
  if (drafter.size === 1) return draw(target, random);
  const q = drafter.get(drafted) ?? 0;
  if (q > 0 && random() * q < (target.get(drafted) ?? 0)) return drafted;
  const residual = new Map<Token, number>();
  for (const [token, p] of target) {
    const excess = p - (drafter.get(token) ?? 0);
    if (excess > 0) residual.set(token, excess);
  }
  return draw(residual.size > 0 ? residual : target, random);
}

/** The weights need not sum to 1. */
export function draw(weights: ReadonlyMap<Token, number>, random: Random): Token {
  let total = 0;
  for (const weight of weights.values()) total += weight;
  let left = random() * total;
  let drawn: Token | undefined;
  for (const [token, weight] of weights) {
    drawn = token;
    left -= weight;
    if (left < 0) break;
  }
  if (drawn === undefined) throw new RangeError("There is no token to draw.");
  return drawn;
}

/** Leaves out every candidate that has no chance, NaN included. */
export function softmax(candidates: LogitRow): Distribution {
  const logTotal = logSumExp(candidates);
  const probabilities = new Map<Token, number>();
  for (const { token, logit } of candidates) {
    const probability = Math.exp(logit - logTotal);
    if (probability > 0) probabilities.set(token, probability);
  }
  return probabilities;
}

export function logSumExp(candidates: LogitRow): number {
  let max = -Infinity;
  for (const { logit } of candidates) if (logit > max) max = logit;
  let total = 0;
  for (const { logit } of candidates) if (logit > -Infinity) total += Math.exp(logit - max);
  return max + Math.log(total);
}

export function certainly(token: Token): Distribution {
  return new Map([[token, 1]]);
}
