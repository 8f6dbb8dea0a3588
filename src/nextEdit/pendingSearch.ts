// The search that follows one edit, for those who wait for it. It may be started several times before it ends.
export class PendingSearch {
  /** Resolves when no edit is sure at once, or when the search has ended. */
  readonly hasPaused: Promise<void>;
  readonly hasEnded: Promise<void>;
  pause = (): void => undefined;
  end = (): void => undefined;

  constructor() {
    this.hasEnded = new Promise((resolve) => (this.end = resolve));
    this.hasPaused = Promise.race([this.hasEnded, new Promise<void>((resolve) => (this.pause = resolve))]);
  }
}
