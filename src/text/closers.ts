// Reconciles a model's closers with those that the document already has.
import type { Suggestion } from "../protocol/suggestion";
import { indentOf } from "./indentation";
import type { Passage, Stop } from "./passage";
import type { Change, Frame } from "./scanner";
import { lastLineOf, leadingClosers, type Surroundings } from "./surroundings";

/** Stops before a closer that the document has where it cannot be replaced: on a later line, or next to code. */
export function atExistingCloser({ around, closings }: Passage): Stop | undefined {
  const { closers, lineAfter, oneLine } = around;
  for (const { closed, start, end } of closings) {
    const existing = closers.get(closed.at);
    if (!existing) continue;
    const fixed =
      existing.end > lineAfter.length
        ? reallyCloses(existing, closed, around)
        : oneLine && !/[)\]}]/.test(leadingClosers(lineAfter).slice(existing.end));
    if (fixed) return { keep: Math.max(0, start), seen: end, reason: "already-there" };
  }
  return undefined;
}

/** Lets the text's closers take the place of the editor's. `end` is where in the text the last of them ends. */
export function replaceClosers({ text, around, closings }: Passage): Suggestion & { readonly end: number } {
  const { closers, lineAfter } = around;
  let replaced = { text, replaceAfter: 0, end: 0 };
  for (const { closed, start, end } of closings) {
    const replaceAfter = closers.get(closed.at)?.end;
    if (replaceAfter === undefined || replaceAfter > lineAfter.length) continue;
    // VS Code drops a suggestion that would delete a character.
    if (!isSubsequence(lineAfter.slice(0, replaceAfter), text.slice(0, end))) {
      return { ...replaced, text: text.slice(0, Math.max(0, start)) };
    }
    replaced = { text, replaceAfter, end };
  }
  return replaced;
}

/** The scanner pairs a frame with the next closer of its kind, which may be an outer frame's or a later string's. */
function reallyCloses({ start, end }: Change, { at, quoting }: Frame, { cursor, language }: Surroundings): boolean {
  const between = cursor.after.slice(0, start);
  if (!quoting && language.prose) return false;
  if (!quoting) return indentOf(lastLineOf(between)).length >= indentOf(lastLineOf(cursor.before.slice(0, at))).length;
  if (quoting.open !== quoting.close) return !between.includes(quoting.open);
  const looksLikeOpener = /[=(,] ?$/.test(between.slice(-2)) || /[\w$]/.test(cursor.after.charAt(end));
  return !looksLikeOpener && cursor.after.split(quoting.close).length % 2 === 0;
}

function isSubsequence(part: string, text: string): boolean {
  let found = 0;
  for (let index = 0; index < text.length; index++) if (text[index] === part[found]) found++;
  return found === part.length;
}
