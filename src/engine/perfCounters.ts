// One model's perf data. Batches are timed here; the graph counters exist only in llama.cpp's printed timings.
import { setTimeout as sleep } from "node:timers/promises";
import { LlamaLogLevel, type LlamaContext } from "node-llama-cpp";
import type { PerfData } from "../protocol/engine";
import type { NativeLog } from "./nativeLog";

export class PerfCounters {
  private readonly startMs = Date.now();
  private totals = { loadMs: 0, promptEvalMs: 0, promptEvalTokens: 0, evalMs: 0, evalRuns: 0 };
  private graphsReused = 0;

  constructor(private readonly log: NativeLog) {}

  recordBatch(tokens: number, ms: number): void {
    if (tokens === 1) {
      this.totals.evalMs += ms;
      this.totals.evalRuns++;
    } else {
      this.totals.promptEvalMs += ms;
      this.totals.promptEvalTokens += tokens;
    }
  }

  /** What ran before this, such as the warm-up, counts as loading. */
  async finishLoading(context: LlamaContext): Promise<void> {
    await this.read(context);
    this.graphsReused = 0;
    this.totals = { loadMs: Date.now() - this.startMs, promptEvalMs: 0, promptEvalTokens: 0, evalMs: 0, evalRuns: 0 };
  }

  /** No model may be evaluating meanwhile, since the printed lines do not say which model they describe. */
  async read(context: LlamaContext): Promise<PerfData> {
    const lines: string[] = [];
    const numbersIn = (pattern: RegExp): number[] => pattern.exec(lines.join("\n"))?.slice(1).map(Number) ?? [];
    await this.log.capture(context.model.llama, LlamaLogLevel.info, lines, async () => {
      await context.printTimings();
      for (let tries = 0; tries < 50 && numbersIn(REALLOCS).length === 0; tries++) await sleep(10);
    });
    // Printing resets the count of reused graphs, but not the reallocations.
    this.graphsReused += numbersIn(/graphs reused =\s*(\d+)/)[0] ?? 0;
    const [reallocsSameSize = 0, reallocsChangedSize = 0] = numbersIn(REALLOCS);
    const { startMs, graphsReused } = this;
    return { startMs, endMs: Date.now(), ...this.totals, graphsReused, reallocsSameSize, reallocsChangedSize };
  }
}

const REALLOCS = /graph reallocs =\s*(\d+)\s*\/\s*(\d+)/;
