// Turns a model's row into the choice that a run faces: healing first, then the sampler chain.
import { logSumExp, softmax, type Random } from "./distribution";
import { allowedAfter, type HealedPrompt } from "./healing";
import { applyChain, type Stage } from "./sampler";
import type { Distribution, Row, Token, Vocabulary } from "./tokens";

/** What the answering model and its drafters all obey. */
export interface Rules {
  readonly prompt: HealedPrompt;
  readonly vocabulary: Vocabulary;
  readonly chain: readonly Stage[];
  readonly random: Random;
}

export interface Choice {
  /** Empty when nothing is allowed. */
  readonly distribution: Distribution;
  /** The share of the row's probability that healing allows. */
  readonly allowedMass: number;
  /** The model's own probability before the chain, given the healed text. */
  confidenceIn(token: Token): number;
}

export function choiceAfter(context: readonly Token[], row: Row, { prompt, vocabulary, chain }: Rules): Choice {
  const allows = allowedAfter(prompt, context, vocabulary);
  const allowed = allows ? row.filter(({ token }) => allows(token)) : row;
  const logTotal = logSumExp(allowed);
  return {
    distribution: softmax(applyChain(chain, allowed, context)),
    allowedMass: allows ? Math.exp(logTotal - logSumExp(row)) : 1,
    confidenceIn: (token) => Math.exp((allowed.find((c) => c.token === token)?.logit ?? -Infinity) - logTotal),
  };
}
