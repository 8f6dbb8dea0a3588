// Displays a model's perf data: four lines of timings, then the graph counters.
import type { PerfData } from "../protocol/engine";
import { fixed, ratio } from "./fixed";

export function formatPerf(data: PerfData): string {
  return [
    `load time = ${fixed(data.loadMs, 2)} ms`,
    `prompt eval time = ${formatPhase(data.promptEvalMs, data.promptEvalTokens, "tokens")}`,
    `eval time = ${formatPhase(data.evalMs, data.evalRuns, "runs")}`,
    `total time = ${fixed(data.endMs - data.startMs, 2)} ms`,
    `graphs reused = ${data.graphsReused}`,
    `graph reallocs = ${data.reallocsSameSize} / ${data.reallocsChangedSize} (same size) / (changed size)`,
  ].join("\n");
}

function formatPhase(ms: number, count: number, unit: string): string {
  const rates = `${fixed(ratio(ms, count), 2)} ms per token, ${fixed(ratio(count * 1000, ms), 2)} tokens per second`;
  return `${fixed(ms, 2)} ms / ${count} ${unit} (${rates})`;
}
