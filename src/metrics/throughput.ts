// Running figures over many generations: decode speed and draft acceptance.
import type { Generation, GenerationSummary, Purpose } from "../protocol/backend";

export class Throughput {
  /** Kept apart, so that a server is not credited with the local draft's figures. */
  readonly local = new Figures();
  readonly remote = new Figures();

  record(run: Pick<Generation, "summary" | "decode" | "firstTokenMs">, purpose: Purpose, isRemote = false): void {
    const figures = isRemote ? this.remote : this.local;
    figures.add(run.summary, run.decode);
    if (purpose === "keystroke") figures.addWait(run.firstTokenMs, run.summary.generationTimeMs);
  }
}

class Figures {
  /** A moving average of decode-only speed. */
  tokS: number | undefined;
  draftedTokens = 0;
  acceptedDraftTokens = 0;
  private unsampled = { tokens: 0, ms: 0 };
  private wereLate: boolean[] = [];

  /** Whether most of the recent keys waited too long for their first token. */
  get isLagging(): boolean {
    return this.wereLate.filter(Boolean).length > RECENT_KEYS / 2;
  }

  /** Ignores a run that the next key ended before it had a token or was late, since its wait is unknown. */
  addWait(firstTokenMs: number | undefined, totalMs: number): void {
    const isLate = (firstTokenMs ?? totalMs) > LATE_MS;
    if (isLate || firstTokenMs !== undefined) this.wereLate = [...this.wereLate.slice(1 - RECENT_KEYS), isLate];
  }

  /** Call when the models change. The draft counts belong to the session, and stay. */
  forgetSpeed(): void {
    this.tokS = undefined;
    this.unsampled = { tokens: 0, ms: 0 };
    this.wereLate = [];
  }

  add(summary: GenerationSummary, { tokens, ms }: Generation["decode"]): void {
    this.draftedTokens += summary.draftedTokens;
    this.acceptedDraftTokens += summary.acceptedDraftTokens;
    // Most suggestions are too short to time on their own, so they are pooled.
    const pooled = { tokens: this.unsampled.tokens + tokens, ms: this.unsampled.ms + ms };
    this.unsampled = pooled;
    if (pooled.ms <= 0 || pooled.tokens < (this.tokS === undefined ? 1 : MIN_SAMPLE_TOKENS)) return;
    const sample = (pooled.tokens * 1000) / pooled.ms;
    this.tokS = this.tokS === undefined ? sample : this.tokS + NEW_SAMPLE_WEIGHT * (sample - this.tokS);
    this.unsampled = { tokens: 0, ms: 0 };
  }
}

const RECENT_KEYS = 10;
const LATE_MS = 500;
const MIN_SAMPLE_TOKENS = 4;
const NEW_SAMPLE_WEIGHT = 0.3;
