// Repeats a request through failures that may pass.
import { setTimeout } from "node:timers/promises";
import { BackOff } from "../protocol/backOff";
import { PassingProblem } from "./hub";

/** `headway` is any measure that grows as work gets done: an attempt that sets a new record is not counted. */
export async function retry<T>(attempt: () => Promise<T>, signal?: AbortSignal, headway = () => 0): Promise<T> {
  let record = headway();
  const backOff = new BackOff([200, 600, 1800]);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof PassingProblem)) throw error;
      if (headway() > record) [record, backOff.failures] = [headway(), 0];
      const ownMs = backOff.nextDelayMs();
      const waitMs = error.retryAfterMs ?? ownMs ?? 0;
      if (ownMs === undefined || waitMs > LONGEST_WAIT_MS) throw error;
      await setTimeout(waitMs, undefined, { signal });
    }
  }
}

const LONGEST_WAIT_MS = 30_000;
