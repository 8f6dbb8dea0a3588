// Makes up for a short prompt: a token gains where the text that was left out has it after the same tokens.
import type { Frame } from "../prompt/frame";
import { fillsInMiddle } from "../prompt/layout";
import { isLargest } from "../prompt/size";
import type { Prompt } from "../protocol/backend";
import type { PromptEncoder } from "./promptEncoder";
import type { LogitRow, Token } from "./tokens";

export class Recall {
  constructor(readonly tokens: readonly Token[]) {}

  /** Only what the model finds possible can gain, so it keeps the last word. */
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

/** Undefined where the model has read all there is, or as much as any is given. */
export function recallFor(frame: Frame, prompt: Prompt, encoder: PromptEncoder): Recall | undefined {
  if (isLargest(frame.size)) return undefined;
  const unread = [
    ...(frame.context.length > 0 ? [] : prompt.context.map(({ text }) => text)),
    fillsInMiddle(encoder.layout) ? "" : prompt.suffix,
    prompt.before.slice(0, prompt.before.length - frame.window.length),
  ];
  const tokens = unread.flatMap((text) => encoder.tokenize(text));
  return tokens.length > 0 ? new Recall(tokens) : undefined;
}

/** In logits, by how many tokens match. About half of the best fit to real code, which made wrong text too sure. */
const GAINS = [0, 0.5, 1.3, 1.6, 1.6, 1.8, 1.8, 1.8, 2.5];
