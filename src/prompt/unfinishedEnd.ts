// Where healing starts: the end of a prompt that a longer token might cover.

/**
 * The text's last pre-token: a newline with its indentation, a word or a run of punctuation with its leading space, a
 * contraction, or blanks. With `joinsPunctuation`, as in Qwen's tokeniser, ":\n" and ".name" are single tokens too.
 */
export function unfinishedEnd(text: string, joinsPunctuation = false): string {
  const end = text.slice(-MAX_TAIL_CHARS);
  return ((joinsPunctuation && JOINED_END.exec(end)) || LAST_PRE_TOKEN.exec(end))?.[0] ?? "";
}

const LAST_PRE_TOKEN =
  /(?:\n{1,64}[ \t]{0,64}|'(?:[dmst]|ll?|[rv]e?)| ?[\p{L}\p{M}]{1,64}| ?[^\s\p{L}\p{M}\p{N}]{1,64}|\p{N}|[ \t]{1,64})$/u;
/** Indentation alone, punctuation with the newlines after it, or a word with one sign before it. */
const JOINED_END =
  /(?:(?<=\n)[ \t]+|(?: ?[^\s\p{L}\p{M}\p{N}]{1,64})?\n{1,64}|(?<![^\p{L}\p{M}\p{N}\n\t])[^\n\p{L}\p{M}\p{N}][\p{L}\p{M}]+)$/u;
const MAX_TAIL_CHARS = 64;
