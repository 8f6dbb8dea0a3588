// Guesses an edit that no tree or compiler dictates: the best match of the examples, or else a model's own rewrite.
import type { FileText } from "../protocol/edits";
import type { RevisionRequest } from "../protocol/revision";
import type { RevisionExit } from "../protocol/sources";
import type { Syntax } from "../syntax/syntax";
import { changesBetween } from "../text/codeTokens";
import { inSlice } from "../time/slices";
import type { Diagnostic } from "../workspace/host";
import { matchesIn, type CandidateEdit, type Match, type SkippedLine } from "./byExample";
import { firstEditIn, requestFor, usesKnownNames, windowAround } from "./byModel";
import type { Example } from "./history";
import { offerOf, type Prediction } from "./offer";
import { blockOf, rewrite } from "./rule";
import { isSound } from "./soundness";
import { takesBack } from "./takesBack";
import { BROKEN, HOPELESS, judgedExample, priorOf, SHOWN, SURE, WRITTEN_VERDICT } from "./weights";

export interface Situation {
  readonly here: FileText;
  /** Where the last edit ended. */
  readonly offset: number;
  readonly examples: readonly Example[];
  readonly mayRewrite: boolean;
  readonly model: Pick<RevisionRequest, "answerFrom" | "model">;
  /** Errors that have appeared since the user began to edit. */
  readonly problems: readonly Diagnostic[];
  readonly skipped: readonly SkippedLine[];
  /** The other files that are open and may be read. */
  otherFiles(): Promise<FileText[]>;
  isDismissed(this: void, prediction: Pick<Prediction, "key" | "causes">): boolean;
}

export type PredictorSilence = "no-match" | "doubtful";

export class Predictor {
  private readonly near: Ranked[];

  constructor(
    private readonly situation: Situation,
    private readonly exit: RevisionExit,
    private readonly syntax: Syntax,
    private readonly signal: AbortSignal,
  ) {
    const { here, offset, examples, skipped } = situation;
    this.near = ranked(matchesIn(here, offset, examples, skipped), situation);
  }

  /** A match in the user's file that needs no model's verdict. */
  async sure(): Promise<Prediction | undefined> {
    if ((this.near[0]?.prior ?? -Infinity) < SURE) return undefined;
    const [best] = await this.firstSound(this.near, 1);
    return best && best.prior >= SURE ? predictionOf(best, "example") : undefined;
  }

  /** For after the user has paused: searches the other open files too, and asks a model. */
  async likely(): Promise<Prediction | PredictorSilence> {
    const { situation, signal } = this;
    const others = await situation.otherFiles();
    const search = (file: FileText): Match[] =>
      signal.aborted ? [] : matchesIn(file, undefined, situation.examples, situation.skipped);
    const elsewhere = await Promise.all(others.map((file) => inSlice(() => search(file))));
    signal.throwIfAborted();
    const hopefuls = await this.firstSound(
      [...this.near, ...ranked(elsewhere.flat(), situation)].sort(byTurn),
      MAX_JUDGED,
    );
    for (const hopeful of hopefuls)
      if (hopeful.prior >= SURE || judgedExample(hopeful.prior, await this.verdictOn(hopeful)) >= SHOWN)
        return predictionOf(hopeful, "example");
    const written = await this.rewritten();
    if (written && ((await this.verdictOn(written)) ?? -Infinity) + bonusFor(written, situation) >= WRITTEN_VERDICT)
      return predictionOf(written, "model");
    return written || hopefuls.length > 0 ? "doubtful" : "no-match";
  }

  private async rewritten(): Promise<Supported | undefined> {
    const { situation, signal } = this;
    const window = situation.mayRewrite ? windowAround(situation) : undefined;
    const revision = window && (await this.exit.revise(requestFor(window, situation), signal));
    signal.throwIfAborted();
    const supporters = situation.examples.slice(0, 1);
    const mayOffer = (edit: CandidateEdit): boolean =>
      isAllowed({ ...edit, supporters }, situation) && (situation.model.model !== undefined || usesKnownNames(edit));
    const edit = window && revision && firstEditIn(window, revision.text, mayOffer);
    return edit && (await isSound(edit, [], situation.here, this.syntax, signal)) ? { ...edit, supporters } : undefined;
  }

  private async firstSound(matches: readonly Ranked[], count: number): Promise<Ranked[]> {
    const sound: Ranked[] = [];
    for (const match of matches.slice(0, MAX_CHECKED)) {
      if (await isSound(match, match.supporters, this.situation.here, this.syntax, this.signal)) sound.push(match);
      if (sound.length === count) break;
    }
    return sound;
  }

  private async verdictOn(candidate: Supported): Promise<number | undefined> {
    const request = { ...requestFor(candidate, this.situation), changed: candidate.after };
    const revision = await this.exit.revise(request, this.signal);
    this.signal.throwIfAborted();
    return revision?.logOdds;
  }
}

type Supported = CandidateEdit & Pick<Match, "supporters">;
type Ranked = Match & { readonly prior: number };

function predictionOf(candidate: Supported, source: Prediction["source"]): Prediction {
  return { ...identityOf(candidate), source, edit: offerOf(candidate) };
}

function identityOf({ file, before, after, supporters }: Supported): Pick<Prediction, "key" | "causes"> {
  return { key: JSON.stringify([file.uri, before, after]), causes: supporters.map(({ place }) => place) };
}

/** The best proposal for each line, the likeliest line first. */
function ranked(matches: readonly Match[], situation: Situation): Ranked[] {
  const scored = matches
    .map((match) => ({ ...match, prior: priorOf(match.evidence) + bonusFor(match, situation) }))
    .filter((match) => match.prior >= HOPELESS && isAllowed(match, situation))
    .sort((a, b) => b.prior - a.prior);
  const onLineOf = (match: Match): Ranked[] =>
    scored.filter(({ file, start }) => file === match.file && start === match.start);
  return scored
    .filter((match) => onLineOf(match)[0] === match)
    .map((best) => ({ ...best, after: onLineOf(best).reduce(withAlso, best.after) }))
    .filter((match) => !situation.isDismissed(identityOf(match)))
    .sort(byTurn);
}

/** A line with a fresh error is known to need some change. */
function bonusFor({ file, start, end }: CandidateEdit, { here, problems }: Situation): number {
  return file === here && problems.some((problem) => start <= problem.start && problem.start < end) ? BROKEN : 0;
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

function isAllowed(candidate: Supported, { examples, isDismissed }: Situation): boolean {
  return (
    !isDismissed(identityOf(candidate)) && !examples.some((example, age) => takesBack(candidate, example, age === 0))
  );
}

const MAX_JUDGED = 2;
const MAX_CHECKED = 6;
