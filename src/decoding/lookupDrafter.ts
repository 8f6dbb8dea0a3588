// Drafts by copying what followed the same tokens earlier, in the prompt or the output so far.
import { certainly } from "./distribution";
import type { Drafter, Offer } from "./drafter";
import { allowedAfter } from "./healing";
import type { Rules } from "./rules";
import { commonPrefixLength, type Token } from "./tokens";

/** In a rewrite, matches near where the copying left off count for more, so that it finds its place after a change. */
export function lookupDrafter(rules: Rules, isRewrite = false): Drafter {
  const promptLength = rules.prompt.tokens.length;
  let last: { readonly start: number; readonly contextLength: number } | undefined;
  let place = -Infinity;

  return {
    offer(context) {
      const copied = last
        ? commonPrefixLength(context.slice(last.contextLength), context.slice(last.start, promptLength))
        : 0;
      if (last && copied > 0) place = last.start + copied;

      const allows = allowedAfter(rules.prompt, context, rules.vocabulary) ?? (() => true);
      let best = { start: 0, score: 0 };
      for (let start = context.length - 1; start > 0; start--) {
        const matched = matchLength(context, start);
        const isNear = matched > 0 && start >= place && start < Math.min(place + NEAR_TOKENS, promptLength);
        // Of two near matches the earlier wins, and of any others the later.
        const score = matched + (isNear ? NEAR_BONUS + (NEAR_TOKENS - (start - place)) / (NEAR_TOKENS + 1) : 0);
        if (score > best.score && allows(context[start] as Token)) best = { start, score };
      }
      const strength = STRENGTHS.findLast(({ matched }) => matched <= best.score);
      if (!strength) return undefined;
      if (isRewrite) last = { start: best.start, contextLength: context.length };
      const tokens = context.slice(best.start, best.start + MAX_COPY);
      const [kind, acceptance] = isRewrite ? ["rewrite", strength.inRewrite] : ["lookup", strength.acceptance];
      return copyOffer(`${kind}-${strength.matched}`, acceptance, context, tokens, rules);
    },
  };
}

/** Proposes the rest of a known output, for as long as the run follows it. */
export function replayDrafter(output: readonly Token[], rules: Rules): Drafter {
  return {
    offer(context) {
      const written = context.slice(rules.prompt.tokens.length);
      if (commonPrefixLength(written, output) < written.length) return undefined;
      return copyOffer("replay", 0.9, context, output.slice(written.length), rules);
    },
  };
}

function copyOffer(
  kind: string,
  assumedAcceptance: number,
  context: readonly Token[],
  tokens: readonly Token[],
  { prompt, vocabulary }: Rules,
): Offer | undefined {
  const history = [...context];
  for (const token of tokens) {
    if (vocabulary.endsText(token) || allowedAfter(prompt, history, vocabulary)?.(token) === false) break;
    history.push(token);
  }
  const proposal = history.slice(context.length).map((token) => ({ token, drawnFrom: certainly(token) }));
  if (proposal.length === 0) return undefined;
  return {
    kind,
    assumedAcceptance,
    maxTokens: proposal.length,
    msPerToken: 0,
    catchUpMs: 0,
    propose: (maxTokens) => Promise.resolve(proposal.slice(0, maxTokens)),
  };
}

/** How many tokens before `start` equal the context's last ones. */
function matchLength(context: readonly Token[], start: number): number {
  let length = 0;
  while (length < Math.min(start, LONG_MATCH) && context[start - 1 - length] === context.at(-1 - length)) length++;
  return length;
}

const LONG_MATCH = 16;
const MAX_COPY = 48;
/** The longer the match, the likelier that the copy goes on. */
const STRENGTHS = [
  { matched: 1, acceptance: 0.3, inRewrite: 0.4 },
  { matched: 2, acceptance: 0.5, inRewrite: 0.6 },
  { matched: 3, acceptance: 0.6, inRewrite: 0.8 },
  { matched: 5, acceptance: 0.7, inRewrite: 0.88 },
  { matched: 8, acceptance: 0.8, inRewrite: 0.93 },
  { matched: LONG_MATCH, acceptance: 0.88, inRewrite: 0.96 },
];
const NEAR_TOKENS = 24;
const NEAR_BONUS = 2;
