// Counts failures in a row, and says how long to wait after each.
export class BackOff {
  failures = 0;
  private workingSince = Infinity;

  constructor(private readonly delaysMs: readonly number[]) {}

  noteWorking(): void {
    this.workingSince = Math.min(this.workingSince, performance.now());
  }

  /** Undefined once the delays are used up. */
  nextDelayMs(): number | undefined {
    if (performance.now() - this.workingSince > STABLE_AFTER_MS) this.failures = 0;
    this.workingSince = Infinity;
    return this.delaysMs[this.failures++];
  }

  reset(): void {
    this.failures = 0;
  }
}

/** A failure after this long is taken for a new one, not one more in a row. */
const STABLE_AFTER_MS = 60_000;
