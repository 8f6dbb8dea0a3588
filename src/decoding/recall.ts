// Makes up for a short prompt: a token's logit rises if the text that was left out has it after the same tokens.
import type { Frame } from "../prompt/frame";
import { fillsInMiddle } from "../prompt/layout";
import { isLargest } from "../prompt/size";
import type { Prompt } from "../protocol/backend";
import type { PromptEncoder } from "./promptEncoder";
import type { LogitRow, Token } from "./tokens";

export class Recall {
  constructor(readonly tokens: readonly Token[]) {}

  /** Raises only tokens that are already in the logit row, so recall cannot add a token that the model rules out. */
  mix(context: readonly Token[], row: LogitRow): LogitRow {
    const { tokens } = this;
    const longest = new Map<Token, number>();
    const last = context.at(-1) ?? -1;
    for (let at = tokens.indexOf(last); at >= 0 && at + 1 < tokens.length; at = tokens.indexOf(last, at + 1)) {
      let matched = 1;
      while (matched <= at && matched < GAINS.length - 1 && tokens[at - matched] === context.at(-1 - matched))
        matched++;
      const next = tokens[at + 1] as Token;
      longest.set(next, Math.max(matched, longest.get(next) ?? 0));
    }
    const gainOf = (token: Token): number => GAINS[longest.get(token) ?? 0] ?? 0;
    return row.map(({ token, logit }) => ({ token, logit: logit + gainOf(token) })).sort((a, b) => b.logit - a.logit);
  }
}

/** Undefined if the prompt leaves nothing out, or already has the largest size. */
export function recallFor(frame: Frame, prompt: Prompt, encoder: PromptEncoder): Recall | undefined {
  if (isLargest(frame.size)) return undefined;
  const leftOut = [
    ...(frame.context.length > 0 ? [] : prompt.context.map(({ text }) => text)),
    fillsInMiddle(encoder.layout) ? "" : prompt.suffix,
    prompt.before.slice(0, prompt.before.length - frame.window.length),
  ];
  const tokens = leftOut.flatMap((text) => encoder.tokenize(text));
  return tokens.length > 0 ? new Recall(tokens) : undefined;
}

/**
 * The logits that a token gains, by how many tokens before it match. These are about half of the values that fit real
 * code best, because the full values made the model too sure of wrong text.
 */
const GAINS = [0, 0.5, 1.3, 1.6, 1.6, 1.8, 1.8, 1.8, 2.5];
