// Token healing: the prompt's unfinished end is taken off, and the output must begin by spelling it again.
import { unfinishedEnd } from "../prompt/unfinishedEnd";
import { commonPrefixLength, type Token, type Vocabulary } from "./tokens";

export interface HealedPrompt {
  readonly tokens: readonly Token[];
  /** The bytes that were taken off. */
  readonly tail: Uint8Array;
}

/** Backs off to the start of the last pre-token of `text`, which is what `tokens` end with. One token always stays. */
export function heal(tokens: readonly Token[], text: string, vocabulary: Vocabulary): HealedPrompt {
  const unfinished = unfinishedEnd(text);
  const wantedBytes = encoder.encode(unfinished).length;
  const kept = [...tokens];
  const tail: number[] = [];
  while (tail.length < wantedBytes && kept.length > Math.max(1, tokens.length - MAX_TAIL_TOKENS)) {
    tail.unshift(...vocabulary.bytesOf(kept.pop() as Token));
  }
  return { tokens: kept, tail: Uint8Array.from(tail) };
}

/** Which tokens may follow `context`; undefined once the tail is spelled and any may. */
export function allowedAfter(
  prompt: HealedPrompt,
  context: readonly Token[],
  vocabulary: Vocabulary,
): ((token: Token) => boolean) | undefined {
  let rest = prompt.tail;
  for (let i = prompt.tokens.length; i < context.length && rest.length > 0; i++) {
    rest = rest.subarray(vocabulary.bytesOf(context[i] as Token).length);
  }
  if (rest.length === 0) return undefined;
  const isUsualStart = usualStarts(rest, prompt.tokens, vocabulary);
  return (token) => {
    const bytes = vocabulary.bytesOf(token);
    const shared = commonPrefixLength(bytes, rest);
    return shared === rest.length || (shared > 0 && shared === bytes.length && isUsualStart(token));
  };
}

/**
 * A token that spells only the start of the rest is allowed where the tokeniser would choose it, with or without a word
 * to follow, or where the prompt has the same text split that way. Any other owes its probability to some different
 * continuation: a bare newline, say, to a dedent.
 */
function usualStarts(rest: Uint8Array, prompt: readonly Token[], vocabulary: Vocabulary): (token: Token) => boolean {
  const startsInsideCharacter = ((rest[0] ?? 0) & 0xc0) === 0x80;
  if (startsInsideCharacter) return () => true;
  const text = decoder.decode(rest);
  const starts = [text, `${text}a`].map((spelling) => vocabulary.tokenize(spelling)[0]);
  const isSpelledFrom = (index: number): boolean => {
    const bytes = prompt.slice(index, index + MAX_TAIL_TOKENS + 1).flatMap((token) => [...vocabulary.bytesOf(token)]);
    return commonPrefixLength(bytes, rest) === rest.length;
  };
  return (token) => starts.includes(token) || prompt.some((seen, index) => seen === token && isSpelledFrom(index));
}

/** Each one costs a round on a cold cache, and a word's earlier tokens no longer depend on how it ends. */
const MAX_TAIL_TOKENS = 4;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
