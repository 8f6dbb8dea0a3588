// How much each piece of evidence counts, and how much the model's verdict does. All figures are log-odds.
import type { Evidence } from "./evidence";

/** The chance that a match is the user's next edit, before any model has seen it. */
export function priorOf(evidence: Evidence): number {
  const names = Object.keys(WEIGHTS) as (keyof Evidence)[];
  const sum = names.reduce((total, name) => total + WEIGHTS[name] * evidence[name], 0);
  const least = Math.max(...names.map((name) => (evidence[name] && LEAST[name]) || -Infinity));
  return Math.max(sum, least);
}

/** `verdict` is the model's log-odds of the changed text against the unchanged, if a model could be asked. */
export function judgedExample(prior: number, verdict?: number): number {
  return verdict === undefined ? prior : prior + 0.14 * Math.max(-14, Math.min(10, verdict + 2));
}

/** A match that is judged at least this likely is shown. */
export const SHOWN = 0.3;
/** A model would have to be very sure to overrule such a prior, so no verdict is waited for. */
export const SURE = 1.2;
/** No verdict is likely to save a match whose prior is below this. */
export const HOPELESS = -1;
/** The bonus for a line that a compiler has just found fault with. */
export const BROKEN = 2;
/**
 * The least verdict for a model's own rewrite. A model always prefers what it wrote, so a narrow margin proves nothing.
 */
export const WRITTEN_VERDICT = 2;

/** Fitted by `bench/edits/fit.ts`, on releases of packages that the benchmark does not use. */
export const WEIGHTS = {
  always: -4.81,
  support: 0.28,
  repeated: -0.77,
  partial: -3.26,
  objections: -0.2,
  age: -0.12,
  votes: 0.66,
  rivals: -0.23,
  likeness: 4.64,
  likenessIfAlone: -1.84,
  nextLikeness: 0.6,
  sameIndent: 0.48,
  distance: 0,
  isAbove: -0.86,
  isPassedOver: -1.17,
  isEdited: -4.17,
  isElsewhere: -1.19,
  isLeftFile: -5.53,
  fitsAbove: -0.27,
  fitsBelow: 0.24,
  literalChars: 0.34,
  newWords: -0.54,
  newNumber: -0.59,
  addsLines: -0.95,
  isRename: -0.45,
  isCall: 3.15,
  isFreshName: 1.65,
  isOrphan: 0.79,
  isNamesake: -0.29,
  continuesRun: 1.55,
  repeatsArgument: 0.76,
  isSecond: -0.08,
};

/**
 * The least prior of a match with this evidence. Releases hold too few such plain follow-ups for the fit to learn them.
 */
const LEAST: Partial<Evidence> = { isOrphan: SURE, continuesRun: SURE, isCall: 0.9, repeatsArgument: 0.9 };
