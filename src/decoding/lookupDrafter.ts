// Drafts by copying what followed the same tokens earlier, in the prompt or the output so far.
import { certainly } from "./distribution";
import type { Drafter, Offer } from "./drafter";
import type { Rules } from "./rules";
import { commonPrefixLength, type Token } from "./tokens";

/** `leftOut` is text that the prompt had no room for, and is searched too. */
export function lookupDrafter(rules: Rules, leftOut: readonly Token[] = []): Drafter {
  return {
    offer(shown) {
      const context = leftOut.concat(shown);
      const { start, score } = bestMatch(context);
      const strength = strengthOf(score);
      if (!strength) return undefined;
      return copyOffer(
        `lookup-${strength.matched}`,
        strength.acceptance,
        context.slice(start, start + MAX_COPY),
        rules,
      );
    },
  };
}

/**
 * Finds where the end of `tokens` occurs earlier; `start` is the index just after that match. A match scores its
 * length plus `bonus`, and the latest match wins a tie.
 */
export function bestMatch(tokens: readonly Token[], bonus?: (at: number) => number): { start: number; score: number } {
  let best = { start: 0, score: 0 };
  for (let start = tokens.length - 1; start > 0; start--) {
    const matched = matchLength(tokens, start);
    const score = matched > 0 ? matched + (bonus?.(start) ?? 0) : 0;
    if (score > best.score) best = { start, score };
  }
  return best;
}

export function strengthOf(score: number): (typeof STRENGTHS)[number] | undefined {
  return STRENGTHS.findLast(({ matched }) => matched <= score);
}

/** Proposes the rest of a known output, for as long as the run follows it. */
export function replayDrafter(output: readonly Token[], rules: Rules): Drafter {
  return {
    offer(context) {
      const written = context.slice(rules.prompt.tokens.length);
      if (commonPrefixLength(written, output) < written.length) return undefined;
      return copyOffer("replay", 0.9, output.slice(written.length), rules);
    },
  };
}

export function copyOffer(
  kind: string,
  assumedAcceptance: number,
  tokens: readonly Token[],
  { vocabulary }: Rules,
): Offer | undefined {
  const end = tokens.findIndex((token, i) => i === MAX_COPY || vocabulary.endsText(token));
  const proposal = tokens.slice(0, end < 0 ? undefined : end).map((token) => ({ token, drawnFrom: certainly(token) }));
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

/** How many of the tokens just before `start` equal the context's last tokens, up to `LONG_MATCH`. */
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
