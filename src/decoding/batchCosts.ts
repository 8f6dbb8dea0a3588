// What a batch of each size costs on this machine, learned from the batches that are run anyway.
export class BatchCosts {
  /** Load and context length slow all sizes alike, so that drift is tracked apart from the shape of the curve. */
  private drift = 1;
  private readonly msBySize: Map<number, number>;

  /** The samples must include size 1. */
  constructor(samples: Iterable<readonly [size: number, ms: number]>) {
    this.msBySize = new Map(samples);
  }

  estimateMs(size: number): number {
    if (size <= 0) return 0;
    return this.drift * Math.min(this.onCurve(size), size * this.onCurve(1));
  }

  record(size: number, ms: number): void {
    // One stall must not rewrite the table.
    const surprise = Math.min(2, Math.max(0.5, ms / this.estimateMs(size)));
    if (size > 1) this.msBySize.set(size, (this.estimateMs(size) / this.drift) * surprise ** 0.1);
    this.drift *= surprise ** 0.15;
  }

  /** The largest power of two that fits the time, and at least `MIN_CHUNK`, under which batching gains nothing. */
  sizeWithin(ms: number, maxSize: number): number {
    let size = MIN_CHUNK;
    while (size * 2 <= maxSize && this.estimateMs(size * 2) <= ms) size *= 2;
    return size;
  }

  private onCurve(size: number): number {
    let [below, above] = [1, Infinity];
    for (const known of this.msBySize.keys()) {
      if (known <= size) below = Math.max(below, known);
      else above = Math.min(above, known);
    }
    const belowMs = this.msBySize.get(below) ?? 0;
    const aboveMs = this.msBySize.get(above);
    if (aboveMs === undefined) return (belowMs * size) / below;
    return belowMs + ((aboveMs - belowMs) * (size - below)) / (above - below);
  }
}

/** Scoring computes logits at every position and prefill at one at most, so they are timed apart. */
export interface ModelCosts {
  readonly scoring: BatchCosts;
  readonly prefill: BatchCosts;
}

const MIN_CHUNK = 4;
