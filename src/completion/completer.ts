// From a keystroke to a suggestion: the cache, else the run that is under way, else a new run; then the idle work.
import type { Backend, Completion, CompletionRequest, Passage, Prompt } from "../protocol/backend";
import { toProblemData, type ProblemData } from "../protocol/problem";
import type { ModelText, Suggestion } from "../protocol/suggestion";
import { polish } from "../text/polish";
import { anchorAt, classicAnchorAt, splitAt, withLf, type Anchor, type PromptText, type Snapshot } from "./anchor";
import type { Answer, CompleterOptions } from "./answer";
import { restOf, SuggestionCache, typedSince, type Entry, type Position } from "./suggestionCache";

export interface CompleterHooks {
  /** Passages of other files that have been gathered for this document. Must not wait for any. */
  contextFor?(snapshot: Snapshot): readonly Passage[];
  onCompletion?(completion: Completion, purpose: CompletionRequest["purpose"]): void;
  /** A request that got nothing by its deadline has a suggestion now, which asking again will give. */
  onLateAnswer?(snapshot: Snapshot): void;
  onIdleProblem?(problem: ProblemData): void;
}

interface Place extends Position {
  readonly snapshot: Snapshot;
  readonly prompt: Prompt;
  readonly options: CompleterOptions;
}

interface KeystrokeRun extends Position {
  /** What has streamed in so far. */
  text: string;
  readonly done: Promise<Completion>;
  readonly abort: AbortController;
}

export class Completer {
  private readonly cache = new SuggestionCache();
  private anchor: Anchor | undefined;
  private latest: Place | undefined;
  private running: KeystrokeRun | undefined;
  /** It comes before any other entry, so that the text never changes under the user's hand. */
  private shown: Entry | undefined;
  private warming = new AbortController();
  private followUps = new AbortController();
  private reanchoring: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly hooks: CompleterHooks = {},
  ) {}

  /** Never rejects. */
  async suggest(snapshot: Snapshot, options: CompleterOptions): Promise<Answer> {
    const place = (this.latest = this.moveTo(snapshot, options));
    if (this.shown && restOf(this.shown, place)) {
      const typedThrough = this.answerFrom(this.shown, place);
      if (typedThrough.suggestion) return typedThrough;
    }
    const pending = this.fromCache(place) ?? this.fromBackend(place);
    const answer = pending instanceof Promise ? await this.byDeadline(pending, place) : pending;
    if (place === this.latest) this.show(answer, place);
    return answer;
  }

  /** The cursor has come to rest here, so the next key will probably be typed here. */
  rest(snapshot: Snapshot, options: CompleterOptions): void {
    const place = this.moveTo(snapshot, options);
    if (this.latest && typedSince(this.latest, place) !== "") this.latest = undefined;
    if (!this.shown || restOf(this.shown, place) === undefined) this.followUps.abort();
    this.warm(place);
    if (place.typed.length < LONG_TYPED_CHARS) return;
    this.reanchoring = setTimeout(() => {
      if (this.shown && restOf(this.shown, place)) return;
      this.anchor = undefined;
      this.warm(this.moveTo(snapshot, options));
    }, REANCHOR_AFTER_MS);
  }

  /** Ends all work, as when the window loses focus. */
  stop(): void {
    clearTimeout(this.reanchoring);
    for (const controller of [this.running?.abort, this.warming, this.followUps]) controller?.abort();
    this.running = this.latest = undefined;
  }

  /** For when the models or the settings change. */
  forget(): void {
    this.stop();
    this.cache.clear();
    this.shown = undefined;
  }

  private moveTo(snapshot: Snapshot, options: CompleterOptions): Place {
    clearTimeout(this.reanchoring);
    const place = this.placeOf(snapshot, options);
    this.anchor = place.anchor;
    if (this.running && restOf(this.running, place) === undefined) {
      this.running.abort.abort();
      this.running = undefined;
    }
    return place;
  }

  private placeOf(snapshot: Snapshot, options: CompleterOptions): Place {
    const kept = options.layout === "anchored" && this.anchor && splitAt(this.anchor, snapshot);
    const anchor = (kept && this.anchor) || (options.layout === "anchored" ? anchorAt : classicAnchorAt)(snapshot);
    const text = kept || (splitAt(anchor, snapshot) as PromptText);
    const { path, languageId } = snapshot;
    const prompt = { path, languageId, context: this.hooks.contextFor?.(snapshot) ?? [], ...text };
    return { anchor, typed: text.typed, snapshot, prompt, options };
  }

  /** An empty answer holds only for the very state that it was given for. */
  private fromCache(place: Place): Answer | undefined {
    let empty: Answer | undefined;
    for (const entry of this.cache.matching(place)) {
      const answer = this.answerFrom(entry, place);
      if (answer.suggestion) return answer;
      if (entry.typed === place.typed) empty = answer;
    }
    return empty;
  }

  private answerFrom(entry: Entry, place: Place): Answer {
    const { answeredBy, brokenOffBefore, implausible } = entry;
    if (implausible) return { reason: "implausible", answeredBy };
    return { ...polished({ text: restOf(entry, place) ?? "", brokenOffBefore }, place.snapshot), answeredBy };
  }

  private async fromBackend(place: Place): Promise<Answer> {
    try {
      // A run that was joined may end just where the user now is, and then a new one is needed after all.
      for (;;) {
        const completion = await (this.running ??= this.startRun(place)).done;
        const { problem, answeredBy, summary } = completion;
        if (problem) return { reason: "error", problem, answeredBy, completion };
        const answer = this.fromCache(place);
        if (answer) return { ...answer, completion };
        if (place !== this.latest || summary.finishReason === "cancel") return { reason: "superseded", completion };
      }
    } catch (error) {
      return { reason: "error", problem: toProblemData(error) };
    }
  }

  private startRun(place: Place): KeystrokeRun {
    this.warming.abort();
    this.followUps.abort();
    const abort = new AbortController();
    const done = this.complete(place, { purpose: "keystroke" }, abort.signal, (text) => (run.text = text)).finally(
      () => {
        if (this.running !== run) return;
        this.running = undefined;
        this.warm(place);
      },
    );
    const run: KeystrokeRun = { anchor: place.anchor, typed: place.typed, text: "", done, abort };
    return run;
  }

  private async complete(
    { anchor, typed, prompt, options }: Place,
    job: Pick<CompletionRequest, "purpose"> & Partial<CompletionRequest>,
    signal: AbortSignal,
    onText?: (text: string) => void,
  ): Promise<Completion> {
    const completion = await this.backend.complete({ ...options, prompt, stopRules: true, ...job }, signal, onText);
    const { text, brokenOffBefore, answeredBy, implausible, summary } = completion;
    if (summary.finishReason === "stop" || summary.finishReason === "length") {
      this.cache.add({ anchor, typed, text, brokenOffBefore, answeredBy, implausible });
    }
    this.hooks.onCompletion?.(completion, job.purpose);
    return completion;
  }

  private async byDeadline(pending: Promise<Answer>, place: Place): Promise<Answer> {
    const { deadlineMs } = place.options;
    if (deadlineMs === undefined) return pending;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const deadline = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), deadlineMs)));
    const timely = await Promise.race([pending, deadline]);
    clearTimeout(timer);
    if (timely) return timely;

    const soFar = polished(
      { text: (this.running && restOf(this.running, place)) ?? "", brokenOffBefore: "" },
      place.snapshot,
    );
    if (soFar.suggestion) return soFar;
    void pending.then(({ suggestion }) => {
      if (suggestion && place === this.latest) this.hooks.onLateAnswer?.(place.snapshot);
    });
    return { reason: "deadline" };
  }

  private show({ suggestion, answeredBy = "target" }: Answer, place: Place): void {
    this.shown = suggestion && { anchor: place.anchor, typed: place.typed, text: withLf(suggestion.text), answeredBy };
    if (!suggestion || !place.options.idleWork) return;
    this.followUps.abort();
    const { signal } = (this.followUps = new AbortController());
    if (answeredBy === "draft" && place.options.answerFrom === "auto") {
      const check = { purpose: "check", answerFrom: "target", shownDraft: withLf(suggestion.text) } as const;
      this.inBackground(this.complete(place, check, signal));
    }
    const accepted = this.placeOf(afterAccepting(suggestion, place.snapshot), place.options);
    if (accepted.anchor === place.anchor && !this.fromCache(accepted)) {
      this.inBackground(this.complete(accepted, { purpose: "lookAhead" }, signal));
    }
  }

  private warm({ prompt, options: { idleWork, answerFrom, pinnedSize } }: Place): void {
    if (!idleWork) return;
    this.warming.abort();
    this.warming = new AbortController();
    this.inBackground(this.backend.warm({ prompt, answerFrom, pinnedSize }, this.warming.signal));
  }

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.hooks.onIdleProblem?.(toProblemData(error)));
  }
}

function polished(text: ModelText, snapshot: Snapshot): Answer {
  const result = polish(text, snapshot);
  return "reason" in result ? result : { suggestion: result };
}

function afterAccepting({ text, replaceAfter }: Suggestion, snapshot: Snapshot): Snapshot {
  const { before, after, offset } = snapshot;
  return { ...snapshot, before: before + text, after: after.slice(replaceAfter), offset: offset + text.length };
}

/** About 128 tokens. The further the anchor lies back, the less the prompt is like those that the model learned from. */
const LONG_TYPED_CHARS = 450;
const REANCHOR_AFTER_MS = 2000;
