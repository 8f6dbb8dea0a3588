// Lets one process at a time work on a path; the lock of a process that died goes stale and is taken over.
import { setTimeout } from "node:timers/promises";
import { Problem } from "../protocol/problem";
import { hasCode } from "./problems";

/** The signal given to `work` also aborts if the lock is lost, as it can be while the computer sleeps. */
export async function exclusively(
  path: string,
  { signal, onWait }: { signal?: AbortSignal; onWait: () => Promise<void> },
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { lock } = await import("proper-lockfile");
  const lost = new AbortController();
  const onCompromised = (cause: Error): void => {
    const remedy = "Try again; it continues where it stopped.";
    lost.abort(new Problem("Another process took over the download.", { code: "download-failed", remedy, cause }));
  };
  const tryLock = (): Promise<(() => Promise<void>) | void> =>
    lock(path, { realpath: false, stale: STALE_MS, onCompromised }).catch((error: unknown) => {
      if (!hasCode(error, "ELOCKED")) throw error;
    });

  let release = await tryLock();
  while (!release) {
    await onWait();
    await setTimeout(POLL_MS, undefined, { signal });
    release = await tryLock();
  }
  try {
    await work(signal ? AbortSignal.any([signal, lost.signal]) : lost.signal);
  } catch (error) {
    lost.signal.throwIfAborted();
    throw error;
  } finally {
    // A lock that cannot be released goes stale by itself.
    await release().catch(() => {});
  }
}

export async function isHeld(path: string): Promise<boolean> {
  const { check } = await import("proper-lockfile");
  return check(path, { realpath: false, stale: STALE_MS }).catch(() => false);
}

const STALE_MS = 15_000;
const POLL_MS = 200;
