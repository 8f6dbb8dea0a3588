// Repeats a request through failures that may pass.
import { setTimeout } from "node:timers/promises";
import { Problem } from "../protocol/problem";

export interface RetryTimeouts {
  readonly stallMs: number;
  /** How long to go on trying while nothing has arrived yet, when the address may simply be wrong. */
  readonly firstMs: number;
  /** How long to go on trying once a download is under way. */
  readonly outageMs: number;
  readonly longestDelayMs: number;
}

export const PATIENCE: RetryTimeouts = { stallMs: 20_000, firstMs: 15_000, outageMs: 180_000, longestDelayMs: 5000 };

/** A failure that may pass by itself, so another attempt is worth making. */
export class PassingProblem extends Problem {
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { remedy: string; cause?: unknown; retryAfterMs?: number }) {
    super(message, { code: "download-failed", ...options });
    this.retryAfterMs = options.retryAfterMs;
  }
}

interface Retrying {
  readonly signal?: AbortSignal;
  /** Any measure that grows as work gets done: an attempt that sets a new record restarts the clock. */
  readonly headway?: () => number;
  readonly onWait?: () => void;
}

/** Patience is counted in time from the first failure, since one attempt may fail at once and another after a stall. */
export async function retry<T>(attempt: () => Promise<T>, patience: RetryTimeouts, retrying: Retrying): Promise<T> {
  const { signal, headway = () => 0, onWait } = retrying;
  let record = headway();
  let deadline: number | undefined;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof PassingProblem)) throw error;
      if (headway() > record) {
        record = headway();
        failures = 0;
        deadline = Date.now() + patience.outageMs;
      }
      deadline ??= Date.now() + patience.firstMs;
      const waitMs = error.retryAfterMs ?? Math.min(FIRST_DELAY_MS * 3 ** failures, patience.longestDelayMs);
      if (Date.now() > deadline || waitMs > LONGEST_WAIT_MS) throw error;
      onWait?.();
      await setTimeout(waitMs, undefined, { signal });
    }
  }
}

const FIRST_DELAY_MS = 200;
const LONGEST_WAIT_MS = 30_000;
