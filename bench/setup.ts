// What every part of the benchmark is given.
import type { CompleterOptions } from "../src/completion/answer";
import type { LoadOptions, ModelFile } from "../src/protocol/engine";
import type { SourceFile } from "./corpus";
import type { ServerOptions } from "./llamaServer";

export interface Setup {
  readonly corpus: readonly SourceFile[];
  readonly engine: LoadOptions;
  /** The target, if it is an instruct model. */
  readonly instructModel?: ModelFile;
  readonly server: ServerOptions;
  /** The shipped settings. */
  readonly options: CompleterOptions;
  readonly fillsInMiddle: boolean;
  readonly quick: boolean;
  readonly sites?: number;
  /** Those of the real-time replay to run. */
  readonly sides?: readonly string[];
  readonly seed: number;
}

export const PINNED_SIZE = { prefixTokens: 768, suffixTokens: 254, contextTokens: 0 };

export function progress(message: string): void {
  process.stderr.write(`[${Math.round(process.uptime())} s] ${message}\n`);
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] ?? NaN;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
