// From a keystroke to a suggestion: the cache, else the run that is under way, else a new run; then the idle work.
import { toProblemData, type ProblemData } from "../protocol/problem";
import type { CompletionExit, SourcedPassage } from "../protocol/sources";
import type { Suggestion } from "../protocol/suggestion";
import { isBlockStart } from "../text/blockStart";
import { alternatives } from "./alternatives";
import { withLf, type Anchor, type Snapshot } from "./anchor";
import type { Answer, CompleterOptions } from "./answer";
import {
  afterAccepting,
  answerAt,
  cachedAnswerOf,
  promptStateOf,
  restOf,
  typedSince,
  type CachedAnswer,
  type PromptState,
  type AnchoredText,
} from "./promptState";
import { Runs } from "./runs";

export interface CompleterHooks {
  readonly onIdleProblem?: (problem: ProblemData) => void;
  /** Passages of other files that have been gathered for this document. Must not wait for any. */
  contextFor?(snapshot: Snapshot): readonly SourcedPassage[];
  knownLine?(snapshot: Snapshot): Suggestion | undefined;
  /** Work goes on for a request that has been answered. If `comes` turns out true, asking again shows more. */
  onPendingAnswer?(snapshot: Snapshot, comes: Promise<boolean>): void;
}

export class Completer {
  private readonly runs: Runs;
  private anchor: Anchor | undefined;
  private latest: PromptState | undefined;
  private shown: CachedAnswer | undefined;
  private waitingSince: number | undefined;
  private blockAt: AnchoredText | undefined;
  private reanchoring: ReturnType<typeof setTimeout> | undefined;

  constructor(
    exit: CompletionExit,
    private readonly hooks: CompleterHooks = {},
  ) {
    this.runs = new Runs(exit, hooks.onIdleProblem);
  }

  /** Whether a model is at work for the last key. */
  get isAnswering(): boolean {
    return this.runs.hasKeystroke;
  }

  /** Never rejects. */
  async suggest(snapshot: Snapshot, options: CompleterOptions): Promise<Answer> {
    const place = (this.latest = this.moveTo(snapshot, options));
    const typedThrough = this.typedThrough(place);
    const known = typedThrough ?? this.runs.cached(place);
    if (known) this.waitingSince = undefined;
    const answer = this.orKnownLine(known ?? (await this.byDeadline(this.fromBackend(place), place)), place);
    if (place !== this.latest) return answer;
    if (!typedThrough) this.show(answer, place);
    if (!answer.problem && isBlockStart(snapshot)) this.goFurtherInPause(place);
    return answer;
  }

  /** Starts the work that `suggest` is about to be asked for, and says whether there is any. */
  anticipate(snapshot: Snapshot, options: CompleterOptions): boolean {
    const place = (this.latest = this.moveTo(snapshot, options));
    if ((this.shown && restOf(this.shown, place)) || this.runs.cached(place)) return false;
    this.runs.forKeystroke(place).catch(() => undefined);
    return true;
  }

  /** For an explicit trigger: no cache and no deadline. Never rejects, and gives at least one answer. */
  async suggestDeeply(snapshot: Snapshot, options: CompleterOptions, signal: AbortSignal): Promise<Answer[]> {
    this.stop();
    const place = (this.latest = this.moveTo(snapshot, options));
    const answers = await alternatives(async (deeper): Promise<Answer> => {
      const completion = await this.runs.run(place, { ...deeper, purpose: "keystroke" }, signal);
      if (completion.problem) return { reason: "error", problem: completion.problem };
      return signal.aborted ? { reason: "superseded" } : answerAt(place, { ...place, ...completion });
    }).catch((error: unknown) => [failure(error)]);
    // Whichever one the user begins to type goes on showing.
    const entries = answers.flatMap((answer) => cachedAnswerOf(answer, place) ?? []);
    if (place === this.latest) {
      this.runs.remember(entries);
      this.shown = entries[0];
    }
    return answers;
  }

  /** The next key will probably be typed here. Resolves when the models have read the prompt. */
  async rest(snapshot: Snapshot, options: CompleterOptions): Promise<void> {
    const place = this.moveTo(snapshot, options);
    if (!this.latest || typedSince(this.latest, place) !== "") this.dismiss();
    const reanchor = (): void => {
      if (this.shown && restOf(this.shown, place)) return;
      this.anchor = undefined;
      void this.runs.warm(this.moveTo(snapshot, options));
    };
    if (place.typed.length >= LONG_TYPED_CHARS) this.reanchoring = setTimeout(reanchor, REANCHOR_AFTER_MS);
    await this.runs.warm(place);
  }

  /** No more is wanted for the last key. */
  dismiss(): void {
    this.latest = this.waitingSince = undefined;
    this.runs.stopFollowUps();
  }

  /** Ends all work, as when the window loses focus. */
  stop(): void {
    clearTimeout(this.reanchoring);
    this.runs.stop();
    this.latest = this.waitingSince = undefined;
  }

  /** For when the models or the settings change. */
  forget(): void {
    this.stop();
    this.runs.forget();
    this.shown = this.blockAt = undefined;
  }

  private moveTo(snapshot: Snapshot, options: CompleterOptions): PromptState {
    clearTimeout(this.reanchoring);
    const place = promptStateOf(snapshot, options, this.hooks.contextFor?.(snapshot) ?? [], this.anchor);
    this.anchor = place.anchor;
    this.runs.moveTo(place);
    return place;
  }

  /** The rest of what is shown. A later answer may make it longer, but never changes it under the user's hand. */
  private typedThrough(place: PromptState): Answer | undefined {
    const rest = this.shown && restOf(this.shown, place) ? answerAt(place, this.shown) : undefined;
    if (!rest?.suggestion) return undefined;
    const newest = this.runs.cached(place);
    const { text } = rest.suggestion;
    if (!newest?.suggestion?.text.startsWith(text) || newest.suggestion.text === text) return rest;
    this.show(newest, place);
    return newest;
  }

  private async fromBackend(place: PromptState): Promise<Answer> {
    try {
      // A run that was joined may end just where the user now is, and then a new one is needed after all.
      for (;;) {
        const completion = await this.runs.forKeystroke(place);
        const { problem, answeredBy, summary } = completion;
        if (summary.finishReason !== "cancel") this.waitingSince = undefined;
        if (problem) return { reason: "error", problem, answeredBy, completion };
        const answer = this.runs.cached(place);
        if (answer) return { ...answer, completion };
        if (place !== this.latest || summary.finishReason === "cancel") return { reason: "superseded", completion };
      }
    } catch (error) {
      return failure(error);
    }
  }

  /** Past the budget, anything fair is better than waiting: the sure words so far, or a line that is known already. */
  private async byDeadline(pending: Promise<Answer>, place: PromptState): Promise<Answer> {
    const { deadlineMs, latencyBudgetMs } = place.options;
    if (deadlineMs === undefined) return pending;
    const startedAt = performance.now();
    // Keys that overtake each other's answers share one budget, or a steady typist would never see anything.
    const overdueAt = (this.waitingSince ??= startedAt) + Math.max(latencyBudgetMs, MIN_PATIENCE_MS);
    let standIn: Answer | undefined;
    for (const at of [Math.min(overdueAt, startedAt + deadlineMs), startedAt + deadlineMs]) {
      const timely = await within(at - performance.now(), pending);
      if (timely) return timely;
      standIn = this.standInAt(place);
      if (standIn) break;
    }
    const comes = pending.then((late) => {
      if (standIn) return this.hasGrown(place);
      if (place === this.latest && !late.suggestion) this.show(late, place);
      return place === this.latest && late.suggestion !== undefined;
    });
    this.hooks.onPendingAnswer?.(place.snapshot, comes);
    return standIn ?? { reason: "deadline" };
  }

  /** A model on a short prompt is often silent only because it has not seen the line that is being typed again. */
  private orKnownLine(answer: Answer, place: PromptState): Answer {
    const { deadlineMs, minConfidence } = place.options;
    const isSilent = !answer.suggestion && (answer.reason === "unsure" || answer.reason === "implausible");
    if (!isSilent || deadlineMs === undefined || minConfidence > KNOWN_LINE_CONFIDENCE) return answer;
    const suggestion = place === this.latest ? this.hooks.knownLine?.(place.snapshot) : undefined;
    return suggestion ? { suggestion, completion: answer.completion } : answer;
  }

  private standInAt(place: PromptState): Answer | undefined {
    if (place !== this.latest) return undefined;
    const soFar = this.runs.soFar(place);
    const known = soFar?.suggestion ? undefined : this.hooks.knownLine?.(place.snapshot);
    return known ? { suggestion: known } : soFar?.suggestion && soFar;
  }

  /** Whether the user is still here, and asking again would show more. */
  private hasGrown(place: PromptState): boolean {
    const text = place === this.latest ? this.runs.cached(place)?.suggestion?.text : undefined;
    const shown = (this.shown && restOf(this.shown, place)) ?? "";
    return text !== undefined && withLf(text) !== shown && withLf(text).startsWith(shown);
  }

  /** Starts the idle work that an answer calls for: the target's view of a draft, and the suggestion after this one. */
  private show(answer: Answer, place: PromptState): void {
    const shown = (this.shown = cachedAnswerOf(answer, place));
    this.runs.stopFollowUps();
    if (answer.answeredBy === "draft" && place.options.answerFrom === "auto" && !answer.problem) {
      const check = this.runs.followUp(place, { purpose: "check", answerFrom: "target", shownDraft: shown?.text });
      if (!shown)
        this.hooks.onPendingAnswer?.(
          place.snapshot,
          check.then(() => this.hasGrown(place)),
        );
    }
    const next = answer.suggestion && afterAccepting(answer.suggestion, place);
    if (next?.anchor === place.anchor && !this.runs.cached(next))
      void this.runs.followUp(next, { purpose: "lookAhead" });
  }

  /** Nobody can be sure of a whole block, but someone who stops before one would rather see a likely one than a word. */
  private goFurtherInPause(place: PromptState): void {
    const { idleWork, savesBattery, minConfidence } = place.options;
    if (!idleWork || savesBattery || (this.blockAt && typedSince(this.blockAt, place) === "")) return;
    const comes = new Promise((resolve) => setTimeout(resolve, PAUSE_MS)).then(async () => {
      if (place !== this.latest) return false;
      this.blockAt = place;
      await this.runs.followUp(place, { purpose: "lookAhead", minConfidence: minConfidence ** BLOCK_DARING });
      return this.hasGrown(place);
    });
    this.hooks.onPendingAnswer?.(place.snapshot, comes);
  }
}

async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeUp = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ms)));
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

function failure(error: unknown): Answer {
  return { reason: "error", problem: toProblemData(error) };
}

/** About 128 tokens. The further the anchor lies back, the less the prompt is like those that the model learned from. */
const LONG_TYPED_CHARS = 450;
const REANCHOR_AFTER_MS = 2000;
const MIN_PATIENCE_MS = 200;
/** About how often such a line is right. */
const KNOWN_LINE_CONFIDENCE = 0.5;
const PAUSE_MS = 1200;
/** A block's first word may be as unlikely as this many suggestions in a row, and the whole as a third as many. */
const BLOCK_DARING = 24;
