// From a snapshot to a suggestion: the cache, else the run that is under way, else a new run. Idle work follows.
import { toProblemData, type ProblemData } from "../protocol/problem";
import type { CompletionExit, SourcedPassage } from "../protocol/sources";
import type { Suggestion } from "../protocol/suggestion";
import { isBlockStart } from "../text/blockStart";
import { sleep, within, type Clock, type Timer } from "../time/clock";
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
  type AnchoredText,
  type CachedAnswer,
  type PromptState,
} from "./promptState";
import { Runs } from "./runs";

export interface CompleterHooks {
  readonly onIdleProblem?: (problem: ProblemData) => void;
  /** Passages of other files that have already been gathered for this document. Must not wait for more. */
  contextFor?(snapshot: Snapshot): readonly SourcedPassage[];
  /** The rest of the cursor's line, if an open file has a line that begins alike. */
  knownLine?(snapshot: Snapshot): Suggestion | undefined;
}

/** One request for a suggestion. */
export interface CompleterCall {
  readonly snapshot: Snapshot;
  readonly options: CompleterOptions;
  /** The keystroke's signal. It ends the wait, but not a run that the next key may still join. */
  readonly signal: AbortSignal;
  /** Work goes on after the answer. If `comes` turns out true, asking again shows more. */
  readonly onLateAnswer?: (comes: Promise<boolean>) => void;
}

type Waiting = PromptState & CompleterCall;

export class Completer {
  private readonly runs: Runs;
  private anchor: Anchor | undefined;
  /** Tried before the rest of the cache, so that grey text never changes while the user types through it. */
  private lastAnswer: CachedAnswer | undefined;
  /** When a suggestion was requested for the earliest key that still has no answer. */
  private waitingSince: number | undefined;
  private blockTriedAt: AnchoredText | undefined;
  private reanchoring: Timer | undefined;

  constructor(
    exit: CompletionExit,
    private readonly clock: Clock,
    private readonly hooks: CompleterHooks = {},
  ) {
    this.runs = new Runs(exit, hooks.onIdleProblem);
  }

  /** Never rejects. */
  async suggest(call: CompleterCall): Promise<Answer> {
    const state = { ...this.moveTo(call.snapshot, call.options), ...call };
    const typedThrough = this.typedThrough(state);
    const cached = typedThrough ?? this.runs.cached(state);
    if (cached) this.waitingSince = undefined;
    const found = cached ?? (await this.byDeadline(this.fromModel(state), state));
    if (call.signal.aborted) return found;
    const answer = this.orKnownLine(found, state);
    if (!typedThrough) this.settleOn(answer, state);
    if (!answer.problem && isBlockStart(call.snapshot)) this.tryBlockInPause(state);
    return answer;
  }

  /** Starts the work that `suggest` is about to be asked for, and says whether there is any. */
  anticipate(snapshot: Snapshot, options: CompleterOptions): boolean {
    const state = this.moveTo(snapshot, options);
    if (this.restOfLastAnswer(state) || this.runs.cached(state)) return false;
    this.runs.forKeystroke(state).catch(() => undefined);
    return true;
  }

  /**
   * For an explicit request: no cache, no deadline, and the signal ends the run. Never rejects, and gives at least one
   * answer.
   */
  async suggestDeeply({ snapshot, options, signal }: CompleterCall): Promise<Answer[]> {
    this.stop();
    const state = this.moveTo(snapshot, options);
    const answers = await alternatives(this.clock, async (deeper): Promise<Answer> => {
      const completion = await this.runs.run(state, { ...deeper, purpose: "keystroke" }, signal);
      if (completion.problem) return { reason: "error", problem: completion.problem };
      return signal.aborted ? { reason: "superseded" } : answerAt(state, { ...state, ...completion });
    }).catch((error: unknown) => [failure(error)]);
    if (signal.aborted) return answers;
    // Whichever alternative the user begins to type goes on showing.
    const cached = answers.flatMap((answer) => cachedAnswerOf(answer, state) ?? []);
    this.runs.remember(cached);
    this.lastAnswer = cached[0];
    return answers;
  }

  /** The next key will probably be typed here. Resolves when the models have prefilled the prompt. */
  async rest(snapshot: Snapshot, options: CompleterOptions): Promise<void> {
    const state = this.moveTo(snapshot, options);
    if (!this.runs.hasKeystroke) this.waitingSince = undefined;
    const reanchor = (): void => {
      if (this.restOfLastAnswer(state)) return;
      this.anchor = undefined;
      void this.runs.warm(this.moveTo(snapshot, options));
    };
    if (state.typed.length >= LONG_TYPED_CHARS) this.reanchoring = this.clock.after(REANCHOR_AFTER_MS, reanchor);
    await this.runs.warm(state);
  }

  /** The user has turned away from the last answer, so the idle work that would extend it is of no use. */
  dismiss(): void {
    this.waitingSince = undefined;
    this.runs.stopFollowUps();
  }

  /** Ends all work, as when the window loses focus. */
  stop(): void {
    this.reanchoring?.cancel();
    this.runs.stop();
    this.waitingSince = undefined;
  }

  /** For when the models or the settings change. */
  forget(): void {
    this.stop();
    this.runs.forget();
    this.lastAnswer = undefined;
    this.blockTriedAt = undefined;
  }

  private moveTo(snapshot: Snapshot, options: CompleterOptions): PromptState {
    this.reanchoring?.cancel();
    const state = promptStateOf(snapshot, options, this.hooks.contextFor?.(snapshot) ?? [], this.anchor);
    this.anchor = state.anchor;
    this.runs.moveTo(state);
    return state;
  }

  private restOfLastAnswer(state: PromptState): string | undefined {
    return this.lastAnswer && restOf(this.lastAnswer, state);
  }

  /**
   * The rest of the last answer, if the user is typing through it. A newer answer may extend the text, but never
   * changes it.
   */
  private typedThrough(state: Waiting): Answer | undefined {
    const rest = this.lastAnswer && this.restOfLastAnswer(state) ? answerAt(state, this.lastAnswer) : undefined;
    if (!rest?.suggestion) return undefined;
    const newest = this.runs.cached(state);
    const { text } = rest.suggestion;
    if (!newest?.suggestion?.text.startsWith(text) || newest.suggestion.text === text) return rest;
    this.settleOn(newest, state);
    return newest;
  }

  private async fromModel(state: Waiting): Promise<Answer> {
    try {
      // A run that was joined may end just where the user now is, and then a new run is needed after all.
      for (;;) {
        const completion = await this.runs.forKeystroke(state);
        const { problem, answeredBy, summary } = completion;
        if (summary.finishReason !== "cancel") this.waitingSince = undefined;
        if (problem) return { reason: "error", problem, answeredBy, completion };
        if (state.signal.aborted) return { reason: "superseded", completion };
        const answer = this.runs.cached(state);
        if (answer) return { ...answer, completion };
        if (summary.finishReason === "cancel") return { reason: "superseded", completion };
      }
    } catch (error) {
      return failure(error);
    }
  }

  /** Past the latency budget, a stand-in is better than waiting. With none, the wait ends at the deadline. */
  private async byDeadline(pending: Promise<Answer>, state: Waiting): Promise<Answer> {
    const { clock } = this;
    const { deadlineMs, latencyBudgetMs } = state.options;
    if (deadlineMs === undefined) return pending;
    const deadlineAt = clock.now() + deadlineMs;
    // Keys that overtake each other's answers share one budget, or a steady typist would never see anything.
    this.waitingSince ??= clock.now();
    const overdueAt = this.waitingSince + Math.max(latencyBudgetMs, MIN_PATIENCE_MS);
    let standIn: Answer | undefined;
    for (const at of [Math.min(overdueAt, deadlineAt), deadlineAt]) {
      const timely = await within(clock, at - clock.now(), pending);
      if (timely) return timely;
      if (state.signal.aborted) return { reason: "superseded" };
      standIn = this.standInAt(state);
      if (standIn) break;
    }
    const comes = pending.then((late) => {
      if (standIn || state.signal.aborted) return this.hasGrown(state);
      if (!late.suggestion) this.settleOn(late, state);
      return late.suggestion !== undefined;
    });
    state.onLateAnswer?.(comes);
    return standIn ? { ...standIn, isStandIn: true } : { reason: "deadline" };
  }

  /** The words that the model is sure of so far, or else a known line. */
  private standInAt(state: PromptState): Answer | undefined {
    const soFar = this.runs.soFar(state);
    if (soFar?.suggestion) return soFar;
    const suggestion = this.hooks.knownLine?.(state.snapshot);
    return suggestion && { suggestion };
  }

  /** A model on a short prompt is often silent only because it has not seen the line that is being typed again. */
  private orKnownLine(answer: Answer, { options, snapshot }: PromptState): Answer {
    const isSilent = !answer.suggestion && (answer.reason === "unsure" || answer.reason === "implausible");
    if (!isSilent || options.deadlineMs === undefined || options.minConfidence > KNOWN_LINE_CONFIDENCE) return answer;
    const suggestion = this.hooks.knownLine?.(snapshot);
    return suggestion ? { suggestion, completion: answer.completion } : answer;
  }

  /** Whether the user is still here, and asking again would show more. */
  private hasGrown(state: Waiting): boolean {
    const text = state.signal.aborted ? undefined : this.runs.cached(state)?.suggestion?.text;
    const given = this.restOfLastAnswer(state) ?? "";
    return text !== undefined && withLf(text) !== given && withLf(text).startsWith(given);
  }

  /**
   * Keeps the answer for the next keys. In idle time the target then checks a draft's answer, and the suggestion that
   * would follow Tab is prepared.
   */
  private settleOn(answer: Answer, state: Waiting): void {
    this.lastAnswer = cachedAnswerOf(answer, state);
    this.runs.stopFollowUps();
    if (answer.answeredBy === "draft" && state.options.answerFrom === "auto" && !answer.problem) {
      const shownDraft = this.lastAnswer?.text;
      const check = this.runs.followUp(state, { purpose: "check", answerFrom: "target", shownDraft });
      if (!answer.suggestion) state.onLateAnswer?.(check.then(() => this.hasGrown(state)));
    }
    // A known line may be from another file, and would leave in the prompt as though it were this one's.
    const isByModel = answer.answeredBy !== undefined;
    const next = isByModel && answer.suggestion && afterAccepting(answer.suggestion, state);
    if (next && next.anchor === state.anchor && !this.runs.cached(next))
      void this.runs.followUp(next, { purpose: "lookAhead" });
  }

  /**
   * No model is sure of a whole block, but a user who pauses before a block would rather see a likely one than one
   * word.
   */
  private tryBlockInPause(state: Waiting): void {
    const { idleWork, savesBattery, minConfidence } = state.options;
    const wasTried = (): boolean => this.blockTriedAt !== undefined && typedSince(this.blockTriedAt, state) === "";
    if (!idleWork || savesBattery || wasTried()) return;
    const comes = sleep(this.clock, PAUSE_MS, state.signal).then(async () => {
      if (state.signal.aborted || wasTried()) return false;
      this.blockTriedAt = state;
      await this.runs.followUp(state, { purpose: "lookAhead", minConfidence: minConfidence ** BLOCK_DARING });
      return this.hasGrown(state);
    });
    state.onLateAnswer?.(comes);
  }
}

function failure(error: unknown): Answer {
  return { reason: "error", problem: toProblemData(error) };
}

/** About 128 tokens. The further back the anchor lies, the less the prompt resembles what the model was trained on. */
const LONG_TYPED_CHARS = 450;
const REANCHOR_AFTER_MS = 2000;
const MIN_PATIENCE_MS = 200;
/** About how often a known line is right. */
const KNOWN_LINE_CONFIDENCE = 0.5;
const PAUSE_MS = 1200;
/** A block's first word may be as unlikely as this many suggestions in a row, and the whole as a third as many. */
const BLOCK_DARING = 24;
