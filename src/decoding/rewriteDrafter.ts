// Drafts a rewrite from the code that is being rewritten: keeps its place in it, and repeats the renames it has seen.
import type { Drafter } from "./drafter";
import { bestMatch, copyOffer, strengthOf } from "./lookupDrafter";
import type { Rules } from "./rules";
import { bytesOf, commonPrefixLength, type Token } from "./tokens";

export function rewriteDrafter(code: string, rules: Rules): Drafter {
  const { prompt, vocabulary } = rules;
  const utf8 = new TextDecoder();
  // The answer starts on a new line, and ends with a fence.
  const tokensOf = (text: string): Token[] => vocabulary.tokenize(`\n${text}\n\`\`\``);
  let renamed = { text: code, tokens: tokensOf(code) };
  let last = { start: 0, outputLength: 0 };
  let place = 0;

  return {
    offer(context) {
      const output = context.slice(prompt.tokens.length);
      const copied = commonPrefixLength(output.slice(last.outputLength), renamed.tokens.slice(last.start));
      if (copied > 0) place = last.start + copied;
      const written = utf8.decode(bytesOf(output, vocabulary));
      const text = withRenames(code, written);
      if (text !== renamed.text) renamed = { text, tokens: tokensOf(text) };

      const searched = [...renamed.tokens, ...output];
      // A match just after the last copied token counts for more, and the nearer the better.
      const nearness = (start: number): number =>
        start >= place && start < Math.min(place + NEAR_TOKENS, renamed.tokens.length)
          ? 2.9 - (start - place) / (2 * NEAR_TOKENS)
          : 0;
      const { start, score } = output.length === 0 ? { start: 0, score: 5 } : bestMatch(searched, nearness);
      const strength = strengthOf(score);
      if (!strength) return undefined;
      last = { start, outputLength: output.length };
      const tokens = searched.slice(start, start < renamed.tokens.length ? renamed.tokens.length : undefined);
      return copyOffer(`rewrite-${strength.matched}`, strength.inRewrite, tokens, rules);
    },
  };
}

/**
 * Applies the output's renames to `code`. A new name that stands where the code has another name counts as a rename,
 * until the output uses the old name again.
 */
function withRenames(code: string, output: string): string {
  const known = new Set(code.match(NAME));
  let renamed = code;
  for (const { 0: name, index } of output.matchAll(NAME)) {
    const isFinished = index + name.length < output.length;
    if (known.has(name) || !isFinished) continue;
    known.add(name);
    const lead = output.slice(Math.max(0, index - LEAD_CHARS), index);
    const at = `\n${renamed}`.indexOf(lead);
    const old = at < 0 ? undefined : /^\w+/.exec(renamed.slice(at + lead.length - 1))?.[0];
    const isGone = old !== undefined && !output.slice(index).split(/\b/).includes(old);
    if (isGone) renamed = renamed.replace(/\w+/g, (word) => (word === old ? name : word));
  }
  return renamed;
}

const NAME = /[A-Za-z_]\w*/g;
const NEAR_TOKENS = 24;
const LEAD_CHARS = 12;
