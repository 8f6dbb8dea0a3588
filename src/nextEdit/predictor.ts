// Chooses the one edit to show: the best match of the examples, or else a model's own rewrite, if the verdict on it is
// good.
import type { RevisionRequest } from "../protocol/revision";
import type { RevisionExit } from "../protocol/sources";
import { inSlice } from "../time/slices";
import { matchesIn, type CandidateEdit, type Match } from "./byExample";
import { firstEditIn, requestFor, usesKnownNames, windowAround, type Diagnostic } from "./byModel";
import type { Example, FileText } from "./history";
import { blockOf, rewrite } from "./rule";
import { takesBack } from "./takesBack";
import { changesBetween } from "../text/codeTokens";
import { BROKEN, HOPELESS, judgedExample, priorOf, SHOWN, SURE, WRITTEN_VERDICT } from "./weights";

export const PREDICTION_SOURCES = ["example", "model"] as const;
export type PredictionSource = (typeof PREDICTION_SOURCES)[number];

export interface Prediction extends CandidateEdit {
  readonly source: PredictionSource;
  /** The user's edits that the prediction follows from. */
  readonly supporters: readonly Example[];
}

export interface Situation {
  readonly here: FileText;
  /** Where the last edit ended. */
  readonly offset: number;
  readonly examples: readonly Example[];
  readonly sources: readonly PredictionSource[];
  readonly model: Pick<RevisionRequest, "answerFrom" | "model">;
  /** Errors that have appeared since the user began to edit. */
  readonly problems: readonly Diagnostic[];
  /** The other files that are open and may be read. */
  otherFiles(): Promise<FileText[]>;
  isDismissed(this: void, candidate: CandidateEdit & Partial<Prediction>): boolean;
  /** Resolves when the user has stopped typing. Any edit that is not sure waits for this pause. */
  pause(this: void): Promise<void>;
}

export type PredictorSilence = "no-match" | "doubtful";

export async function predict(
  situation: Situation,
  exit: RevisionExit,
  signal: AbortSignal,
): Promise<Prediction | PredictorSilence> {
  const { here, offset, examples, sources } = situation;
  const verdictOn = async (candidate: Prediction): Promise<number | undefined> => {
    const revision = await exit.revise({ ...requestFor(candidate, situation), changed: candidate.after }, signal);
    signal.throwIfAborted();
    return revision?.logOdds;
  };
  const matchesOf = (file: FileText, at?: number): Match[] =>
    sources.includes("example") ? matchesIn(file, at, examples) : [];

  const near = ranked(matchesOf(here, offset), situation);
  if (near[0] && near[0].prior >= SURE) return near[0];
  await situation.pause();
  const others = sources.includes("example") ? await situation.otherFiles() : [];
  const elsewhere = await Promise.all(others.map((file) => inSlice(() => (signal.aborted ? [] : matchesOf(file)))));
  signal.throwIfAborted();
  const far = ranked(elsewhere.flat(), situation);
  const hopefuls = [...near, ...far].sort(byTurn);
  for (const hopeful of hopefuls.slice(0, MAX_JUDGED))
    if (hopeful.prior >= SURE || judgedExample(hopeful.prior, await verdictOn(hopeful)) >= SHOWN) return hopeful;

  const fromModel = (edit: CandidateEdit): Prediction => ({
    ...edit,
    source: "model",
    supporters: examples.slice(0, 1),
  });
  const mayOffer = (edit: CandidateEdit): boolean =>
    isAllowed(fromModel(edit), situation) && (situation.model.model !== undefined || usesKnownNames(edit));
  const window = sources.includes("model") ? windowAround(situation) : undefined;
  const revision = window && (await exit.revise(requestFor(window, situation), signal));
  signal.throwIfAborted();
  const edit = window && revision && firstEditIn(window, revision.text, mayOffer);
  const written = edit && fromModel(edit);
  if (written && ((await verdictOn(written)) ?? -Infinity) + bonusFor(written, situation) >= WRITTEN_VERDICT)
    return written;
  return written || hopefuls.length > 0 ? "doubtful" : "no-match";
}

type Ranked = Match & Prediction & { readonly prior: number };

/** The best proposal for each line, the likeliest line first. */
function ranked(matches: readonly Match[], situation: Situation): Ranked[] {
  const namesakes = matches.filter(({ evidence }) => evidence.isNamesake);
  const scored = matches
    .filter((match) => !namesakes.some(({ file, start }) => file === match.file && start === match.start))
    .map((match) => ({
      ...match,
      source: "example" as const,
      prior: priorOf(match.evidence) + bonusFor(match, situation),
    }))
    .filter((match) => match.prior >= HOPELESS && isAllowed(match, situation))
    .sort((a, b) => b.prior - a.prior);
  const onLineOf = (match: Match): typeof scored =>
    scored.filter(({ file, start }) => file === match.file && start === match.start);
  return scored
    .filter((match) => onLineOf(match)[0] === match)
    .map((best) => ({ ...best, after: onLineOf(best).reduce(withAlso, best.after) }))
    .filter((match) => !situation.isDismissed(match))
    .sort(byTurn);
}

/** A line with a fresh error is known to need some change. */
function bonusFor({ file, start, end }: CandidateEdit, { here, problems }: Situation): number {
  return file === here && problems.some(({ offset }) => start <= offset && offset < end) ? BROKEN : 0;
}

/** Among likely edits, prefers the nearest below the cursor, since people work down a file. */
function byTurn(a: Ranked, b: Ranked): number {
  const turnOf = ({ prior, evidence: { isSecond, isAbove, isElsewhere, distance } }: Ranked): number =>
    Math.min(prior, SHOWN) - 0.7 * isSecond - 0.71 * isAbove - 0.8 * isElsewhere - 0.01 * distance;
  return turnOf(b) - turnOf(a);
}

/** Two likely edits of one line are made together, if they touch different parts of the line. */
function withAlso(after: string, other: Ranked): string {
  const { before, rule } = other;
  if (rule.lineCount > 1) return after;
  const made = changesBetween(before, after);
  const more = changesBetween(before, other.after);
  const isApart = more.every((a) => made.every((b) => a.end < b.start || b.end < a.start));
  return (isApart && rewrite(rule, blockOf(after))) || after;
}

function isAllowed(candidate: CandidateEdit, { examples, isDismissed }: Situation): boolean {
  return !isDismissed(candidate) && !examples.some((example, age) => takesBack(candidate, example, age === 0));
}

const MAX_JUDGED = 2;
