// The summary line, the perf display and the running figures.
import { expect, test } from "vitest";
import { fixed } from "../../src/metrics/fixed";
import { formatPerf } from "../../src/metrics/perf";
import { formatSummary, summarise } from "../../src/metrics/summary";
import { Throughput } from "../../src/metrics/throughput";

const plain = {
  tokenCount: 87,
  finishReason: "stop",
  generationTimeMs: 3040,
  throughputTokS: 28.5,
  draftedTokens: 0,
  acceptedDraftTokens: 0,
} as const;

test.each([
  [{}, "Generated: 87 tokens, finish=stop, 3040ms, 28.5 tok/s"],
  [
    { draftedTokens: 1396, acceptedDraftTokens: 906 },
    "Generated: 87 tokens, finish=stop, 3040ms, 28.5 tok/s, drafted=1396, accepted=906, accept_rate=0.649",
  ],
  [
    { draftedTokens: 4 },
    "Generated: 87 tokens, finish=stop, 3040ms, 28.5 tok/s, drafted=4, accepted=0, accept_rate=0.000",
  ],
  [
    { tokenCount: 0, finishReason: "error", generationTimeMs: 0, throughputTokS: 0 },
    "Generated: 0 tokens, finish=error, 0ms, 0.0 tok/s",
  ],
  [
    { tokenCount: 1, finishReason: "cancel", generationTimeMs: 2.5, throughputTokS: 28.25 },
    "Generated: 1 tokens, finish=cancel, 2ms, 28.2 tok/s",
  ],
] as const)("the summary line for %o", (change, line) => {
  expect(formatSummary({ ...plain, ...change })).toBe(line);
});

test.each([
  [0.5, 0, "0"],
  [2.5, 0, "2"],
  [3.5, 0, "4"],
  [50, 0, "50"],
  [250, 0, "250"],
  [2.5000000000000004, 0, "3"],
  [28.25, 1, "28.2"],
  [28.75, 1, "28.8"],
  [0.15, 1, "0.1"],
  [0.45, 1, "0.5"],
  [0.5, 1, "0.5"],
  [1 / 16, 3, "0.062"],
  [5 / 16, 3, "0.312"],
  [3 / 16, 3, "0.188"],
  [NaN, 1, "0.0"],
  [Infinity, 2, "0.00"],
])("%d to %d digits is %s, as in C", (value, digits, text) => {
  expect(fixed(value, digits)).toBe(text);
});

test("throughput is 0 when no time has passed", () => {
  expect(summarise({ ...plain, generationTimeMs: 0 }).throughputTokS).toBe(0);
  expect(summarise({ ...plain, generationTimeMs: 2000 }).throughputTokS).toBe(43.5);
});

test("the perf display has no NaN or Infinity before anything has run", () => {
  const data = {
    startMs: 1000,
    endMs: 3500,
    loadMs: 12.345,
    promptEvalMs: 200,
    promptEvalTokens: 50,
    evalMs: 0,
    evalRuns: 0,
  };
  expect(formatPerf({ ...data, graphsReused: 7, reallocsSameSize: 1, reallocsChangedSize: 2 }).split("\n")).toEqual([
    "load time = 12.35 ms",
    "prompt eval time = 200.00 ms / 50 tokens (4.00 ms per token, 250.00 tokens per second)",
    "eval time = 0.00 ms / 0 runs (0.00 ms per token, 0.00 tokens per second)",
    "total time = 2500.00 ms",
    "graphs reused = 7",
    "graph reallocs = 1 / 2 (same size) / (changed size)",
  ]);
});

test("the running speed leaves prefill out and pools short runs", () => {
  const throughput = new Throughput();
  throughput.record(
    { summary: { ...plain, draftedTokens: 4, acceptedDraftTokens: 3 }, decode: { tokens: 10, ms: 100 } },
    "keystroke",
  );
  throughput.record({ summary: plain, decode: { tokens: 2, ms: 10 } }, "check");
  expect(throughput.local.tokS).toBe(100);
  throughput.record({ summary: plain, decode: { tokens: 2, ms: 10 } }, "check");
  expect(throughput.local.tokS).toBe(130);
  throughput.local.forgetSpeed();
  expect([throughput.local.tokS, throughput.local.acceptedDraftTokens]).toEqual([undefined, 3]);
});

test.each([
  ["late first tokens", [900, 1000], "keystroke", true],
  ["runs that were given up late", [undefined, 900], "keystroke", true],
  ["runs that the next key ended", [undefined, 120], "keystroke", false],
  ["long answers that began at once", [40, 3000], "keystroke", false],
  ["slow commands", [900, 1000], "palette", false],
])("whether the machine lags after %s", (_name, [firstTokenMs, generationTimeMs], purpose, isLagging) => {
  const throughput = new Throughput();
  const run = { summary: { ...plain, generationTimeMs }, decode: { tokens: 0, ms: 0 }, firstTokenMs };
  for (let i = 0; i < 6; i++) throughput.record(run, purpose);
  expect(throughput.local.isLagging).toBe(isLagging);
  for (let i = 0; i < 5; i++) throughput.record({ ...run, firstTokenMs: 30 }, "keystroke");
  expect(throughput.local.isLagging).toBe(false);
});
