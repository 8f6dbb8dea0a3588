// Decides, token by token, where a model's text should end.
import type { Cursor } from "../protocol/suggestion";

/** The returned function takes all the text so far; a number means "stop, and keep this many characters". */
export function stopRulesAt(cursor: Cursor): (text: string) => number | undefined {
  const end = isOneLine(cursor) ? /\n|<\|/ : /\n\n|<\|/;
  return (text) => end.exec(text)?.index ?? findRunaway(text);
}

export function isOneLine({ after }: Cursor): boolean {
  return /^[ \t)\]}"'`;,:]*[^\s)\]}"'`;,:]/.test(after);
}

export function findRunaway(text: string): number | undefined {
  const loop = /(.{4,40}?)\1{7}/s.exec(text.slice(0, 1000));
  return loop ? loop.index + (loop[1]?.length ?? 0) : undefined;
}
