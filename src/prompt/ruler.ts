// Cuts texts to a number of tokens, which the engine counts and a server's client estimates.
export interface Ruler {
  count(text: string): number;
  /** How many UTF-16 units at one end of the text make up at most this many tokens. */
  fit(text: string, maxTokens: number, end: "first" | "last"): number;
}

/** The longest end of `text` within the budget, from the start of a line if there is one. */
export function lastLines(text: string, maxTokens: number, ruler: Ruler): string {
  const kept = text.slice(text.length - ruler.fit(text.slice(-maxTokens * MAX_CHARS_PER_TOKEN), maxTokens, "last"));
  if (kept.length === text.length || text[text.length - kept.length - 1] === "\n") return kept;
  const lineStart = kept.indexOf("\n") + 1;
  return lineStart < kept.length / 2 ? kept.slice(lineStart) : kept;
}

/** The longest start of `text` within the budget, to the end of a line if there is one. */
export function firstLines(text: string, maxTokens: number, ruler: Ruler): string {
  const kept = text.slice(0, ruler.fit(text.slice(0, maxTokens * MAX_CHARS_PER_TOKEN), maxTokens, "first"));
  const lineEnd = kept.lastIndexOf("\n") + 1;
  return kept.length < text.length && lineEnd > kept.length / 2 ? kept.slice(0, lineEnd) : kept;
}

/** For tokens that cannot be counted without a round trip. Outside ASCII, a single character can take two. */
export const ESTIMATE: Ruler = {
  count: (text) => Math.ceil([...text].reduce((sum, character) => sum + tokensIn(character), 0)),
  fit(text, maxTokens, end) {
    let length = 0;
    for (const character of end === "first" ? text : [...text].reverse()) {
      if ((maxTokens -= tokensIn(character)) < 0) break;
      length += character.length;
    }
    return length;
  },
};

function tokensIn(character: string): number {
  return character < "\x80" ? 1 / CHARS_PER_TOKEN : 2;
}

export const CHARS_PER_TOKEN = 3.2;
/** A generous bound, so that a long text can be cut before it is tokenised. */
export const MAX_CHARS_PER_TOKEN = 8;
