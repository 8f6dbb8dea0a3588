// Frees the native sampler that each evaluation leaves behind. V8 cannot see its size, so it would wait far too long.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export function noteSamplerGarbage(vocabularySize: number): void {
  garbageBytes += vocabularySize * SAMPLER_BYTES_PER_TOKEN;
  if (garbageBytes > MAX_GARBAGE_BYTES) collect();
}

/** A collection takes several milliseconds, which are better spent while nobody waits. */
export function collectWhileIdle(): void {
  if (garbageBytes > MAX_GARBAGE_BYTES / 2) setImmediate(collect);
}

export function collect(): void {
  garbageBytes = 0;
  gc();
}

const SAMPLER_BYTES_PER_TOKEN = 12;
const MAX_GARBAGE_BYTES = 48 * 2 ** 20;
let garbageBytes = 0;

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc") as () => void;
