// What the recorder counts, and the figures that come of it.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MAX_NAME_CHARS, MAX_NAMES, mergeDays } from "../../src/metrics/dailyTotals";
import { judgeSpeculation, lastDays, latencyWithin, sumOf, sumOfDays } from "../../src/metrics/figures";
import { Recorder } from "../../src/metrics/recorder";

let recorder;
const pendingDays = () =>
  mergeDays(
    [],
    recorder.pending.flatMap(({ days }) => days),
  );
const totals = () => sumOfDays(pendingDays());
beforeEach(() => {
  vi.useFakeTimers({ now: new Date(2026, 2, 10, 23, 59) });
  recorder = new Recorder();
});
afterEach(() => vi.useRealTimers());

const lookup = { name: "lookup", offeredRounds: 3, draftedRounds: 2, draftedTokens: 8, acceptedTokens: 5 };
const gain = { rounds: 4, draftedRounds: 2, declinedRounds: 1, ms: 100, plainMs: 150 };
const answer = {
  text: "secretText",
  summary: { draftedTokens: 8, acceptedDraftTokens: 5 },
  speculation: { ...gain, drafters: [lookup] },
  decode: { tokens: 6, ms: 120 },
  firstTokenMs: 20,
  answeredBy: "draft",
  promptTokens: 100,
  prefilledTokens: { target: 100, draft: 3 },
};

test("an answer leaves its counts, and neither its text nor the model's folder", () => {
  recorder.completion(answer, "keystroke", "C:\\secretFolder/tiny.gguf");
  expect(totals()).toMatchObject({
    drafters: [lookup],
    speculation: gain,
    prompts: { tokens: 100, cachedTokens: 97 },
    models: [{ name: "tiny.gguf", decodeTokens: 6, decodeMs: 120 }],
  });
  expect(JSON.stringify(recorder)).not.toContain("secret");
});

test("a backend with only the summary's counts is the drafter called server, and claims no gain", () => {
  recorder.completion({ ...answer, speculation: undefined }, "keystroke", "m");
  expect(totals().drafters).toMatchObject([{ name: "server", draftedTokens: 8, acceptedTokens: 5 }]);
  expect(totals().speculation.rounds).toBe(0);
});

test("idle work and cancelled prefill flatter no figure", () => {
  recorder.completion(answer, "check", "m");
  expect(totals().models).toEqual([]);
  recorder.completion(answer, "lookAhead", "m");
  expect(totals().speculation.rounds).toBe(0);
  recorder.completion({ ...answer, firstTokenMs: undefined }, "keystroke", "m");
  expect(totals().prompts.tokens).toBe(0);
});

test("names are bounded in number and length, and no count is lost to that", () => {
  for (let i = 0; i < 200; i++) recorder.acceptance(`${i}\n`.repeat(100), { shown: 1 });
  const { languages } = totals();
  expect(languages).toHaveLength(MAX_NAMES + 1);
  expect(languages[0].name).toBe("0\uFFFD".repeat(MAX_NAME_CHARS / 2));
  expect(languages.at(-1).name).toBe("(other)");
  expect(sumOf(languages, ({ shown }) => shown)).toBe(200);
});

test("a day ends at local midnight, and a period counts today", () => {
  recorder.silence("blank");
  vi.advanceTimersByTime(120_000);
  recorder.silence("unsure");
  const datesIn = (count) => lastDays(pendingDays(), count, new Date()).map(({ date }) => date);
  expect([datesIn(1), datesIn(2)]).toEqual([["2026-03-11"], ["2026-03-10", "2026-03-11"]]);
});

test("a percentile is the least bound that holds it", () => {
  expect(latencyWithin(sumOfDays([]).latency, 0.5)).toBeUndefined();
  for (const ms of [0, 50, 50.1, 9000]) recorder.suggestion(ms, ms === 0);
  expect([0.25, 0.5, 0.75, 0.95].map((share) => latencyWithin(totals().latency, share))).toEqual([
    10,
    50,
    75,
    Infinity,
  ]);
});

test.each([
  ["tooEarly", 5, 5, 0, 300],
  ["nothingToDraft", 100, 0, 0, 100],
  ["faster", 100, 5, 95, 120],
  ["slower", 100, 100, 0, 80],
  ["switchedOff", 100, 4, 96, 98],
  ["even", 100, 50, 50, 102],
])("speculation is judged %s", (kind, rounds, draftedRounds, declinedRounds, plainMs) => {
  expect(judgeSpeculation({ rounds, draftedRounds, declinedRounds, ms: 100, plainMs }).kind).toBe(kind);
});

test("characters that were inserted before a reset are not counted as kept after it", () => {
  const insertedAt = Date.now();
  vi.advanceTimersByTime(1);
  recorder.clear();
  recorder.acceptance("go", { checkedChars: 5 }, insertedAt);
  recorder.acceptance("go", { checkedChars: 7 }, Date.now());
  expect(totals().languages).toMatchObject([{ checkedChars: 7 }]);
});

test("speed is pooled by the minute, for the last few hours", () => {
  for (let i = 0; i < 1000; i++) {
    recorder.completion(answer, "keystroke", "m");
    vi.advanceTimersByTime(30_000);
  }
  expect(recorder.minutes.map(({ decodeTokens }) => decodeTokens)).toEqual(Array(240).fill(12));
});
