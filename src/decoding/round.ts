// One speculative round: score a draft in one batch and keep what the answering model agrees with.
import { acceptOrResample, draw, softmax } from "./distribution";
import type { DraftedTokens } from "./drafter";
import { choiceAfter, type Rules } from "./rules";
import type { Distribution, LogitRow, Token } from "./tokens";

export interface VerifiedToken {
  /** Absent when the model allows no token here. */
  readonly token?: Token;
  /** The model's probabilities before the sampler chain. */
  readonly probabilities: Distribution;
  readonly wasDrafted: boolean;
}

/**
 * Returns the accepted draft tokens, then a correction or the bonus token. `rows` has a logit row for each drafted
 * token and one more for the token after, so plain decoding is a round with an empty proposal.
 */
export function verify(
  context: readonly Token[],
  proposal: DraftedTokens,
  rows: readonly LogitRow[],
  rules: Rules,
): VerifiedToken[] {
  const history = [...context];
  const steps: VerifiedToken[] = [];
  for (const [i, row] of rows.entries()) {
    const distribution = choiceAfter(history, row, rules);
    const probabilities = softmax(row);
    if (distribution.size === 0) return [...steps, { probabilities, wasDrafted: false }];
    const drafted = proposal[i];
    const token = drafted
      ? acceptOrResample(drafted.token, drafted.drawnFrom, distribution, rules.random)
      : draw(distribution, rules.random);
    const wasDrafted = token === drafted?.token;
    steps.push({ token, probabilities, wasDrafted });
    if (!wasDrafted) break;
    history.push(token);
  }
  return steps;
}
