// Repeats a request through failures that may pass.
import { setTimeout } from "node:timers/promises";
import { PassingProblem } from "./hub";

/** `headway` is any measure that grows as work gets done: an attempt that sets a new record is not counted. */
export async function retry<T>(attempt: () => Promise<T>, signal?: AbortSignal, headway = () => 0): Promise<T> {
  let record = headway();
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof PassingProblem)) throw error;
      if (headway() > record) [record, failures] = [headway(), 0];
      const waitMs = error.retryAfterMs ?? FIRST_WAIT_MS * 3 ** failures;
      if (failures >= MAX_RETRIES || waitMs > LONGEST_WAIT_MS) throw error;
      await setTimeout(waitMs, undefined, { signal });
    }
  }
}

const MAX_RETRIES = 3;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 30_000;
