// The words that all of decoding shares: tokens, rows of logits and vocabularies.
export type Token = number;

export interface TokenLogit {
  readonly token: Token;
  readonly logit: number;
}

/** The likeliest next tokens at one position, best first, with their raw logits. */
export type LogitRow = readonly TokenLogit[];

/** A row's length, unless the vocabulary is smaller or healing asks for more. It costs well under a millisecond. */
export const ROW_TOKENS = 512;

/** Probabilities that sum to 1; a token that is absent has none. */
export type Distribution = ReadonlyMap<Token, number>;

export interface Vocabulary {
  /** Never yields a control token, whatever the text spells. */
  tokenize(text: string): Token[];
  /** May start or end inside a UTF-8 character. Empty for a control token. */
  bytesOf(token: Token): Uint8Array;
  /** True of end-of-text tokens and of every other control token. */
  endsText(token: Token): boolean;
  /** At least all that begin with these bytes, or that these bytes begin with. It searches the whole vocabulary. */
  tokensLike(bytes: Uint8Array): Token[];
  /** As in Qwen's and Llama 3's, where ":\n" and ".name" are single tokens. */
  readonly joinsPunctuation: boolean;
}

export function bytesOf(tokens: readonly Token[], vocabulary: Vocabulary): Uint8Array {
  return Uint8Array.from(tokens.flatMap((token) => [...vocabulary.bytesOf(token)]));
}

export function commonPrefixLength(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const limit = Math.min(a.length, b.length);
  let length = 0;
  while (length < limit && a[length] === b[length]) length++;
  return length;
}

/**
 * `tokens`, with their start split as `held` splits the same text. A model does not always write the tokeniser's split, and
 * its answer would then be read again in the next turn.
 */
export function spelledAs(held: readonly Token[], tokens: readonly Token[], vocabulary: Vocabulary): Token[] {
  let inHeld = 0;
  let inTokens = 0;
  for (let [a, b] = [1, 1]; inHeld + a <= held.length && inTokens + b <= tokens.length;) {
    const left = held.slice(inHeld, inHeld + a);
    const right = tokens.slice(inTokens, inTokens + b);
    const leftBytes = bytesOf(left, vocabulary);
    const rightBytes = bytesOf(right, vocabulary);
    const isSame = a + b === 2 && left[0] === right[0];
    const shared = commonPrefixLength(leftBytes, rightBytes);
    const isControl = [...left, ...right].some((token) => vocabulary.endsText(token));
    if (!isSame && (isControl || shared < Math.min(leftBytes.length, rightBytes.length))) break;
    if (leftBytes.length === rightBytes.length) {
      inHeld = inHeld + a;
      inTokens = inTokens + b;
      a = 1;
      b = 1;
    } else if (leftBytes.length < rightBytes.length) a++;
    else b++;
  }
  return [...held.slice(0, inHeld), ...tokens.slice(inTokens)];
}
