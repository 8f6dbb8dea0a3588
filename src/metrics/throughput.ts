// Running figures over many generations: decode speed and draft acceptance.
import type { Generation, GenerationSummary } from "../protocol/backend";

export class Throughput {
  /** Apart, so that a server is not credited with the local draft's figures. */
  readonly local = new Figures();
  readonly remote = new Figures();
  lastSummary: GenerationSummary | undefined;

  /** Idle work counts in the figures, but only a run that the user asked for becomes the last summary. */
  record({ summary, decode }: Pick<Generation, "summary" | "decode">, wasAskedFor: boolean, isRemote = false): void {
    if (wasAskedFor && (summary.finishReason !== "cancel" || summary.tokenCount > 0)) this.lastSummary = summary;
    (isRemote ? this.remote : this.local).add(summary, decode);
  }
}

class Figures {
  /** A moving average of decode-only speed. */
  tokS: number | undefined;
  draftedTokens = 0;
  acceptedDraftTokens = 0;
  private unsampled = { tokens: 0, ms: 0 };

  /** The share of drafted tokens that the answering model accepted. */
  get draftAcceptance(): number | undefined {
    return this.draftedTokens > 0 ? this.acceptedDraftTokens / this.draftedTokens : undefined;
  }

  /** For other models. The counts are the session's, and stay. */
  forgetSpeed(): void {
    [this.tokS, this.unsampled] = [undefined, { tokens: 0, ms: 0 }];
  }

  add(summary: GenerationSummary, { tokens, ms }: Generation["decode"]): void {
    this.draftedTokens += summary.draftedTokens;
    this.acceptedDraftTokens += summary.acceptedDraftTokens;
    // Most suggestions are too short to time on their own, so they are pooled.
    const pooled = (this.unsampled = { tokens: this.unsampled.tokens + tokens, ms: this.unsampled.ms + ms });
    if (pooled.ms <= 0 || pooled.tokens < (this.tokS === undefined ? 1 : MIN_SAMPLE_TOKENS)) return;
    const sample = (pooled.tokens * 1000) / pooled.ms;
    this.tokS = this.tokS === undefined ? sample : this.tokS + NEW_SAMPLE_WEIGHT * (sample - this.tokS);
    this.unsampled = { tokens: 0, ms: 0 };
  }
}

const MIN_SAMPLE_TOKENS = 4;
const NEW_SAMPLE_WEIGHT = 0.3;
