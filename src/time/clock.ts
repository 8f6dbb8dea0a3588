// Time, as an argument. Tests and simulations pass a virtual clock in place of the real one.

export interface Clock {
  /** In milliseconds from an arbitrary start. It never goes back. */
  now(): number;
  /** In milliseconds since 1970, for a time that is shown or stored. */
  date(): number;
  after(ms: number, action: () => void): Timer;
}

export interface Timer {
  cancel(): void;
}

export const realClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, action) {
    const timeout = setTimeout(action, ms);
    return { cancel: () => clearTimeout(timeout) };
  },
};

/** Ends early if the signal fires, and never rejects. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = clock.after(ms, wake);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      timer.cancel();
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/** Undefined if the work has not ended in time. The work itself goes on. */
export function within<T>(clock: Clock, ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(ms, () => resolve(undefined));
    void work.then(resolve, reject).finally(() => timer.cancel());
  });
}
