// One speculative round: score a draft in one batch and keep what the answering model agrees with.
import { acceptOrResample, draw } from "./distribution";
import type { Proposal } from "./drafter";
import { choiceAfter, type Rules } from "./rules";
import type { Row, Token } from "./tokens";

export interface Step {
  /** Absent when the model allows no token here. */
  readonly token?: Token;
  readonly confidence: number;
  readonly allowedMass: number;
  readonly wasDrafted: boolean;
}

/**
 * The accepted drafts, then a correction or the bonus token. `rows` has one row for each drafted token and one for the
 * token after, so plain decoding is a round with an empty proposal.
 */
export function verify(context: readonly Token[], proposal: Proposal, rows: readonly Row[], rules: Rules): Step[] {
  const history = [...context];
  const steps: Step[] = [];
  for (const [i, row] of rows.entries()) {
    const choice = choiceAfter(history, row, rules);
    const { distribution, allowedMass } = choice;
    if (distribution.size === 0) return [...steps, { confidence: 0, allowedMass: 0, wasDrafted: false }];
    const drafted = proposal[i];
    const token = drafted
      ? acceptOrResample(drafted.token, drafted.drawnFrom, distribution, rules.random)
      : draw(distribution, rules.random);
    const wasDrafted = token === drafted?.token;
    steps.push({ token, confidence: choice.confidenceIn(token), allowedMass, wasDrafted });
    if (!wasDrafted) break;
    history.push(token);
  }
  return steps;
}
