// Splits long work into slices, so that a key never waits for more than a few milliseconds of it.

/** Runs a short step now or, if such steps have held the thread long enough, after the events that are waiting. */
export async function inSlice<T>(step: () => T): Promise<T> {
  while (slice && performance.now() - slice.startedAt > SLICE_MS) await slice.ended;
  slice ??= startSlice();
  return step();
}

/** Like `Array.map`, for many small items. */
export async function mapInSlices<T, R>(items: readonly T[], map: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += ITEMS_PER_STEP) {
    const batch = items.slice(start, start + ITEMS_PER_STEP);
    await inSlice(() => results.push(...batch.map((item) => map(item))));
  }
  return results;
}

interface Slice {
  readonly startedAt: number;
  readonly ended: Promise<void>;
}

/** All callers share one slice, since they share one thread. */
let slice: Slice | undefined;

function startSlice(): Slice {
  const ended = new Promise<void>((resolve) =>
    setImmediate(() => {
      slice = undefined;
      resolve();
    }),
  );
  return { startedAt: performance.now(), ended };
}

const SLICE_MS = 3;
const ITEMS_PER_STEP = 16;
