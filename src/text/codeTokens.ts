// Splits code into words, operators and blanks, and tells two texts apart in those units.
import { diffArrays } from "diff";
import type { Replacement } from "../protocol/edits";

/** Joining the tokens gives the text again. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export const isWord = (token = ""): boolean => WORD.test(token);
export const isSpace = (token = ""): boolean => token.startsWith(" ") || token.startsWith("\t");

/** Where `word` stands in the text as a whole, and not as part of a longer word. */
export function wordOffsets(text: string, word: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(word); at >= 0 && word !== ""; at = text.indexOf(word, at + word.length))
    if (!isWord(text[at - 1]) && !isWord(text[at + word.length])) offsets.push(at);
  return offsets;
}

/** 1 for an opening bracket, -1 for a closing one. */
export function depthChange(token = ""): number {
  return DEPTH.get(token) ?? 0;
}

/** How many more brackets the text opens than it closes. */
export function bracketBalance(text: string): number {
  return tokensOf(text).reduce((depth, token) => depth + depthChange(token), 0);
}

/** Old tokens `from..to` became new tokens `newFrom..newTo`. */
export interface Difference {
  readonly from: number;
  readonly to: number;
  readonly newFrom: number;
  readonly newTo: number;
}

/** Differences that only a blank separates are merged, since two phrases have their blanks in common by chance. */
export function differences(before: string[], after: string[]): Difference[] {
  const found: Difference[] = [];
  let from = 0;
  let newFrom = 0;
  for (const { added, removed, count } of diffArrays(before, after)) {
    const to = from + (added ? 0 : count);
    const newTo = newFrom + (removed ? 0 : count);
    const last = found.at(-1);
    const isJoined = last && (last.to === from || (last.to === from - 1 && isSpace(before[last.to])));
    if (added || removed) {
      const joined = isJoined ? found.pop() : undefined;
      found.push({ ...(joined ?? { from, newFrom }), to, newTo });
    }
    from = to;
    newFrom = newTo;
  }
  return found;
}

/** The replacements that turn `before` into `after`. Their offsets take `before` to begin at `origin`. */
export function changesBetween(before: string, after: string, origin = 0): Replacement[] {
  const old = tokensOf(before);
  const fresh = tokensOf(after);
  const offsetOf = (index: number): number => origin + old.slice(0, index).join("").length;
  return differences(old, fresh).map(({ from, to, newFrom, newTo }) => ({
    start: offsetOf(from),
    end: offsetOf(to),
    text: fresh.slice(newFrom, newTo).join(""),
  }));
}

/** The share of their tokens that two texts have in common, from 0 to 1. */
export function likeness(a: string, b: string): number {
  const left = new Set(tokensOf(a).filter(isVisible));
  const right = new Set(tokensOf(b).filter(isVisible));
  return (2 * [...left].filter((token) => right.has(token)).length) / (left.size + right.size || 1);
}

export const isVisible = (token: string): boolean => token.trim() !== "";

export const QUOTES = ['"', "'", "`"];
const TOKEN = /[\p{L}\p{M}\p{N}_$]+|[ \t]+|\r\n|[=!<>]={1,2}|[=-]>|&&|\|\||\?\?|::|\+\+|--|\*\*|\/\/|\.\.\.|[^]/gu;
const WORD = /^[\p{L}\p{N}_$]/u;
const DEPTH = new Map(Object.entries({ "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 }));
