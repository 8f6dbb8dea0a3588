// Counts failures in a row, and says how long to wait after each.
export class BackOff {
  failures = 0;
  private workingSince: number | undefined;

  constructor(private readonly delaysMs: readonly number[]) {}

  /** Resets the count after a long stretch between signs of health. Time spent waiting on a hang does not count. */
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

/** After working for this long, the next failure counts as the first in a row. */
const STABLE_AFTER_MS = 60_000;
