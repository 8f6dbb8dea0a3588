// The reported gain of speculation, against plain decoding of the same text on a simulated clock.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { lookupDrafter } from "../../src/decoding/lookupDrafter";
import { modelDrafter } from "../../src/decoding/modelDrafter";
import { Scorer } from "../../src/decoding/scorer";
import { judgeSpeculation } from "../../src/metrics/figures";
import { decodeToy, scriptedModel, toyRules, toySlot, UNHURRIED } from "../fixtures/toy";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => vi.useRealTimers());

const PROMPT = [...Buffer.from("abcdefgh-abcdefgh-")];
const writing = (text) => scriptedModel(PROMPT.length, [...Buffer.from(text.repeat(40))]);
const rules = toyRules(PROMPT);

/** On this clock a batch takes `firstMs` for its first token and `extraMs` for each other, whatever is estimated. */
function clocked(model, firstMs, extraMs) {
  const slot = toySlot(model, firstMs, extraMs);
  const append = slot.cache.append.bind(slot.cache);
  slot.cache.append = (tokens, rowCount) => {
    vi.advanceTimersByTime(firstMs + (tokens.length - 1) * extraMs);
    return append(tokens, rowCount);
  };
  return slot;
}
const target = () => clocked(writing("abcdefgh-"), 30, 4);
const draft = (text, firstMs) => modelDrafter(new Scorer(clocked(writing(text), firstMs, 1), 0, UNHURRIED), rules);

/** In place of the tuner, so that the rounds can be counted by hand. */
const threeEachRound = {
  plan: ([offer], { maxTokens }) => (maxTokens > 0 ? { offer, tokens: Math.min(3, maxTokens) } : undefined),
  record() {},
};

// The 18 tokens of the prompt take the target 30 + 17 × 4 = 98 ms, and the other 39 of 40 tokens 30 ms each.
const PLAIN_MS = 1268;

test("plain decoding takes one batch for each token", async () => {
  expect((await decodeToy(target(), rules)).summary.generationTimeMs).toBe(PLAIN_MS);
});

test.each([
  // Ten rounds of four tokens: the prompt and three drafts in 110 ms, then 9 × 42.
  ["lookup", () => lookupDrafter(rules), { ms: 488, rounds: 10, draftedTokens: 30, acceptedTokens: 30 }],
  // The same 488 ms, and the draft model's 20 + 3 + 3 in the first round and 4 + 3 + 3 in each of the other nine.
  ["model", () => draft("abcdefgh-", 3), { ms: 604, rounds: 10, draftedTokens: 30, acceptedTokens: 30 }],
  // 37 × 3 + 2 + 1 wasted drafts add 4 ms each for the target and 20 for the draft model, whose prompt adds 17.
  ["model", () => draft("z", 20), { ms: 4021, rounds: 40, draftedTokens: 114, acceptedTokens: 0 }],
])("three drafts a round from %s are reported as worked out by hand (%#)", async (name, drafter, expected) => {
  const { ms, rounds, draftedTokens, acceptedTokens } = expected;
  const { speculation, summary } = await decodeToy(target(), rules, { drafters: [drafter()], tuner: threeEachRound });
  expect(summary.generationTimeMs).toBe(ms);
  expect(speculation).toMatchObject({
    ms,
    plainMs: PLAIN_MS,
    rounds,
    drafters: [{ name, draftedTokens, acceptedTokens }],
  });
});

test.each([
  ["lookup", () => lookupDrafter(rules), 1],
  ["model", () => draft("abcdefgh-", 3), 1],
  ["model", () => draft("z", 20), -1],
])("the time that %s saved or lost is what a plain run shows (%#)", async (name, drafter, sign) => {
  const plain = await decodeToy(target(), rules);
  const { speculation, summary } = await decodeToy(target(), rules, { drafters: [drafter()] });
  const savedMs = PLAIN_MS - summary.generationTimeMs;
  expect(Math.sign(savedMs)).toBe(sign);
  expect(speculation.plainMs - speculation.ms).toBeCloseTo(savedMs);
  expect(speculation.drafters).toMatchObject([
    { name, draftedTokens: summary.draftedTokens, acceptedTokens: summary.acceptedDraftTokens },
  ]);
  expect(judgeSpeculation(plain.speculation)).toEqual({ kind: "unused" });
});

test("a draft model that costs too much is reported as switched off", async () => {
  const { speculation } = await decodeToy(target(), rules, { drafters: [draft("z", 40)], mustDraft: false });
  expect(judgeSpeculation(speculation)).toEqual({ kind: "switchedOff", speedUp: 1 });
  expect(speculation.drafters).toMatchObject([{ name: "model", offeredRounds: 39, draftedRounds: 0 }]);
});
