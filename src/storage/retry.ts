// Repeats a request through failures that may pass.
import { setTimeout } from "node:timers/promises";
import { BackOff } from "../protocol/backOff";
import { PassingProblem, type Patience } from "./hub";

interface Retrying {
  readonly signal?: AbortSignal;
  /** Any measure that grows as work gets done: an attempt that sets a new record is not counted. */
  readonly headway?: () => number;
  readonly onWait?: () => void;
}

export async function retry<T>(attempt: () => Promise<T>, patience: Patience, retrying: Retrying): Promise<T> {
  const { signal, headway = () => 0, onWait } = retrying;
  let record = headway();
  let backOff = new BackOff(patience.firstDelaysMs);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof PassingProblem)) throw error;
      if (headway() > record) [record, backOff] = [headway(), new BackOff(patience.outageDelaysMs)];
      const ownMs = backOff.nextDelayMs();
      const waitMs = error.retryAfterMs ?? ownMs ?? 0;
      if (ownMs === undefined || waitMs > LONGEST_WAIT_MS) throw error;
      onWait?.();
      await setTimeout(waitMs, undefined, { signal });
    }
  }
}

const LONGEST_WAIT_MS = 30_000;
