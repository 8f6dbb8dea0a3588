// Lets callers wait for the search that follows one edit. The search may be started several times before it ends.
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
