// Sends the completer's work to the backend, and keeps the answers.
import type { Backend, Completion, CompletionRequest, OnProgress } from "../../protocol/backend";
import { toProblemData, type ProblemData } from "../../protocol/problem";
import type { Answer } from "./answer";
import { answerAt, type Place } from "./place";
import { SuggestionCache } from "./suggestionCache";

export interface RunHooks {
  onCompletion?(completion: Completion, purpose: CompletionRequest["purpose"]): void;
  onIdleProblem?(problem: ProblemData): void;
}

export type Job = Pick<CompletionRequest, "purpose"> & Partial<CompletionRequest>;

export class Runs {
  readonly cache = new SuggestionCache();
  private warming = new AbortController();
  private followUps = new AbortController();

  constructor(
    private readonly backend: Backend,
    private readonly hooks: RunHooks,
  ) {}

  /** An empty answer holds only for the very state that it was given for. */
  cached(place: Place): Answer | undefined {
    let empty: Answer | undefined;
    for (const entry of this.cache.matching(place)) {
      const answer = answerAt(place, entry);
      if (answer.suggestion) return answer;
      if (entry.typed === place.typed) empty = answer;
    }
    return empty;
  }

  async run({ prompt, options }: Place, job: Job, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const completion = await this.backend.complete({ ...options, prompt, stopRules: true, ...job }, signal, onProgress);
    this.hooks.onCompletion?.(completion, job.purpose);
    return completion;
  }

  async runAndCache(place: Place, job: Job, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const completion = await this.run(place, job, signal, onProgress);
    const { text, brokenOffBefore, answeredBy, implausible, summary } = completion;
    if (summary.finishReason === "stop" || summary.finishReason === "length") {
      this.cache.add({ anchor: place.anchor, typed: place.typed, text, brokenOffBefore, answeredBy, implausible });
    }
    return completion;
  }

  /** Replaces the warming that is under way; what that has read stays cached. */
  warm({ prompt, options: { idleWork, answerFrom, pinnedSize } }: Place): void {
    if (!idleWork) return;
    this.warming.abort();
    this.warming = new AbortController();
    void this.inBackground(this.backend.warm({ prompt, answerFrom, pinnedSize }, this.warming.signal));
  }

  /** Fills the cache in idle time. Never rejects. */
  async followUp(place: Place, job: Job): Promise<void> {
    if (place.options.idleWork) await this.inBackground(this.runAndCache(place, job, this.followUps.signal));
  }

  stopFollowUps(): void {
    this.followUps.abort();
    this.followUps = new AbortController();
  }

  stopIdleWork(): void {
    this.warming.abort();
    this.stopFollowUps();
  }

  private async inBackground(work: Promise<unknown>): Promise<void> {
    await work.catch((error: unknown) => this.hooks.onIdleProblem?.(toProblemData(error)));
  }
}
