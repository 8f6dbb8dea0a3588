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
  always: -4.69,
  support: 0.26,
  repeated: -0.74,
  partial: -3.23,
  objections: -0.2,
  age: -0.12,
  votes: 0.71,
  rivals: -0.26,
  likeness: 4.42,
  likenessIfAlone: -1.87,
  nextLikeness: 0.67,
  sameIndent: 0.42,
  distance: -0.01,
  isAbove: -0.78,
  isPassedOver: -1.28,
  isEdited: -4.24,
  isElsewhere: -1.33,
  isLeftFile: -5.57,
  fitsAbove: -0.31,
  fitsBelow: 0.21,
  literalChars: 0.39,
  newWords: -0.51,
  newNumber: -0.7,
  addsLines: -0.53,
  isRename: 0.03,
  continuesRun: 1.67,
  repeatsArgument: 0.73,
  isSecond: -0.05,
};

/**
 * The least prior of a match with this evidence. Releases hold too few such plain follow-ups for the fit to learn them.
 */
const LEAST: Partial<Evidence> = { continuesRun: SURE, repeatsArgument: 0.9 };
