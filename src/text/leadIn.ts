// What a model writes before its answer begins: an opening fence, or the start of the line again.
import { indentOf, isBlank } from "./indentation";
import type { Change } from "./scanner";
import type { Surroundings } from "./surroundings";

/** `length` is where the answer begins. Undefined while the text may still turn out to be a lead-in. */
export function leadInOf(text: string, around: Surroundings, ended: boolean): LeadIn | undefined {
  const { language, open, lineBefore, oneLine } = around;
  if (isBlank(lineBefore)) {
    if (language.prose || open?.quoting || oneLine) return NONE;
    const fence = /^[ \t]*```[\w+#-]+\r?\n/.exec(text);
    if (fence) return { length: fence[0].length, fenced: true };
    return !ended && /^[ \t]*```[\w+#-]*\r?$/.test(text) ? undefined : NONE;
  }
  const typed = lineBefore.trimStart();
  const written = text.replace(/^[ \t]+/, "");
  const space = text.slice(0, text.length - written.length);
  if (space !== "" && space !== indentOf(lineBefore) && !typed.endsWith(" ")) return NONE;
  const restated = written.startsWith(typed);
  if ((!restated && (ended || !typed.startsWith(written))) || mayComeTwice(typed, around)) return NONE;
  if (!restated) return undefined;
  const length = space.length + typed.length;
  // At `max(▮`, a `max(a, b), c)` that closes both brackets is a call within the call.
  const closesTyped = ({ closed, start }: Change): boolean =>
    !!closed && closed.at < 0 && -closed.at <= typed.length && start >= length;
  return ended && around.changesIn(text).changes.some(closesTyped) ? NONE : { length, fenced: false };
}

export interface LeadIn {
  readonly length: number;
  readonly fenced: boolean;
}

const NONE: LeadIn = { length: 0, fenced: false };

/** A syllable, punctuation, an item of a list, a tag or a generic type may well be followed by its like. */
function mayComeTwice(typed: string, { open, lineBefore }: Surroundings): boolean {
  if (open?.comment && /^[#/*;%-]+ $/.test(typed)) return false;
  const isItem = /, ?$/.test(typed.slice(-2)) && -(open?.at ?? -Infinity) > lineBefore.length;
  return typed.length < 3 || !/\p{L}/u.test(typed) || isItem || /[<>]$/.test(typed) || typed === "long ";
}
