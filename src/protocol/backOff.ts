// Counts failures in a row, and says how long to wait after each.
export class BackOff {
  failures = 0;
  private workingSince: number | undefined;

  constructor(private readonly delaysMs: readonly number[]) {}

  /** Only time between two signs of health counts as a good stretch, so the wait that shows a hang does not. */
  noteWorking(): void {
    this.workingSince ??= performance.now();
    if (performance.now() - this.workingSince > STABLE_AFTER_MS) this.reset();
  }

  /** Undefined once the delays are used up. */
  nextDelayMs(): number | undefined {
    this.workingSince = undefined;
    return this.delaysMs[this.failures++];
  }

  reset(): void {
    this.failures = 0;
  }
}

/** A failure after working for this long is taken for a new one, not one more in a row. */
const STABLE_AFTER_MS = 60_000;
