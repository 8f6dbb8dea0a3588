// What a model writes before its answer begins: an opening fence, the start of the line again, or a stray space.
import { indentOf, isBlank } from "./indentation";
import { opensBlock } from "./writtenText";
import type { NestingChange } from "./scanner";
import type { Surroundings } from "./surroundings";

/** `length` is where the answer begins. Undefined while the text may still turn out to be a lead-in. */
export function leadInOf(text: string, around: Surroundings, ended: boolean): LeadIn | undefined {
  const leadIn = (isBlank(around.lineBefore) ? openingFence : restatedStart)(text, around, ended);
  return leadIn === NONE && startsWithStraySpace(text, around) ? { length: 1, fenced: false } : leadIn;
}

export interface LeadIn {
  readonly length: number;
  readonly fenced: boolean;
}

const NONE: LeadIn = { length: 0, fenced: false };

function openingFence(text: string, { language, open, oneLine }: Surroundings, ended: boolean): LeadIn | undefined {
  if (language.prose || open?.quoting || oneLine) return NONE;
  const fence = /^[ \t]*```[\w+#-]+\r?\n/.exec(text);
  if (fence) return { length: fence[0].length, fenced: true };
  return !ended && /^[ \t]*```[\w+#-]*\r?$/.test(text) ? undefined : NONE;
}

function restatedStart(text: string, around: Surroundings, ended: boolean): LeadIn | undefined {
  const { lineBefore } = around;
  const typed = lineBefore.trimStart();
  const written = text.replace(/^[ \t]+/, "");
  const space = text.slice(0, text.length - written.length);
  if (space !== "" && space !== indentOf(lineBefore) && !typed.endsWith(" ")) return NONE;
  const restated = written.startsWith(typed);
  if ((!restated && (ended || !typed.startsWith(written))) || mayComeTwice(typed, around)) return NONE;
  if (!restated) return undefined;
  const length = space.length + typed.length;
  // At `max(▮`, a `max(a, b), c)` that closes both brackets is a call within the call.
  const closesTyped = ({ closed, start }: NestingChange): boolean =>
    !!closed && closed.at < 0 && -closed.at <= typed.length && start >= length;
  return ended && around.changesIn(text).changes.some(closesTyped) ? NONE : { length, fenced: false };
}

/**
 * Whether a repeat of `typed` may be real code, as after a letter, punctuation, a list item, a tag or a generic type.
 */
function mayComeTwice(typed: string, { open, lineBefore, language }: Surroundings): boolean {
  const isCommentOrBullet = (open?.comment === true || language.prose) && /^(?:[#/*;%-]+|\d+\.) $/.test(typed);
  if (isCommentOrBullet) return false;
  const isItem = /, ?$/.test(typed.slice(-2)) && -(open?.at ?? -Infinity) > lineBefore.length;
  return typed.length < 2 || !/\p{L}/u.test(typed) || isItem || /^[\w.:]*<$|>$/.test(typed) || typed === "long ";
}

/** Tokens carry their space in front, so a model may repeat a space that is typed already, or start a line with one. */
function startsWithStraySpace(text: string, around: Surroundings): boolean {
  const { lineBefore, previousLine, following, open, language } = around;
  if (!/^ \S/.test(text) || (open?.quoting && !open.comment)) return false;
  const neighbours = [previousLine, following[0] ?? ""];
  if (lineBefore === "") {
    const isOdd = neighbours.some((line) => /^ (?: {2})*\S/.test(line)) || opensBlock(previousLine.trimStart());
    return !isOdd && !open && !language.prose;
  }
  // Two spaces are usual before a comment and after a sentence, and more of them align something.
  const hasColumns = (line: string): boolean => /\S(?: {2}|\t)/.test(line);
  const alignsWith = (line: string): boolean => (hasColumns(line) ? /^ \S/ : /^ =/).test(line.slice(lineBefore.length));
  const startsComment = language.lineComments.some((opener) => opener.startsWith(text.charAt(1)));
  const isWanted = hasColumns(lineBefore) || neighbours.some(alignsWith) || startsComment;
  return /^[^\s.] $/.test(lineBefore.slice(-2)) && !isWanted;
}
