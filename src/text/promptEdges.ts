// The two edges of a prompt's text: a start that holds still while the user types, and an end that may be unfinished.

/** The end of `before` that starts where `window` did; undefined if that start is no longer there. */
export function moveWindow(window: string, before: string): string | undefined {
  if (window !== "" && before.endsWith(window)) return window;
  const whole = window === "" ? 0 : before.lastIndexOf(window);
  const start = whole >= 0 ? whole : before.indexOf(window.slice(0, OPENING_CHARS));
  return start < 0 ? undefined : before.slice(start);
}

/** A newline with its indentation, a word or a run of punctuation with its leading space, or trailing blanks. */
export function lastPreToken(text: string): string {
  return LAST_PRE_TOKEN.exec(text.slice(-MAX_TAIL_CHARS))?.[0] ?? "";
}

/** Enough of a window's start to find it again. */
const OPENING_CHARS = 120;
const LAST_PRE_TOKEN = /(?:\n{1,64}[ \t]{0,64}| ?[\p{L}\p{M}]{1,64}| ?[^\s\p{L}\p{M}\p{N}]{1,64}|\p{N}|[ \t]{1,64})$/u;
const MAX_TAIL_CHARS = 64;
