// The reported gain of speculation, against plain decoding of the same text on a simulated clock.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { lookupDrafter } from "../../src/decoding/lookupDrafter";
import { modelDrafter } from "../../src/decoding/modelDrafter";
import { Scorer } from "../../src/decoding/scorer";
import { judgeSpeculation } from "../../src/metrics/figures";
import { decodeToy, scriptedModel, toyRules, toySequence, UNHURRIED } from "../fixtures/toy";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => vi.useRealTimers());

const PROMPT = [...Buffer.from("abcdefgh-abcdefgh-")];
const writing = (text) => scriptedModel(PROMPT.length, [...Buffer.from(text.repeat(40))]);
const rules = toyRules(PROMPT);

/** Each batch moves the clock on by just what the sequence's table says. */
function clocked(model, firstMs, extraMs) {
  const sequence = toySequence(model, firstMs, extraMs);
  const append = sequence.cache.append.bind(sequence.cache);
  sequence.cache.append = (tokens, rowCount) => {
    vi.advanceTimersByTime(sequence.costs.scoring.estimateMs(tokens.length));
    return append(tokens, rowCount);
  };
  return sequence;
}
const target = () => clocked(writing("abcdefgh-"), 30, 4);
const draft = (text, firstMs) => modelDrafter(new Scorer(clocked(writing(text), firstMs, 1), 0, UNHURRIED), rules);

test.each([
  ["lookup", () => lookupDrafter(rules), 1],
  ["model", () => draft("abcdefgh-", 3), 1],
  ["model", () => draft("z", 20), -1],
])("the time that %s saved or lost is what a plain run shows (%#)", async (name, drafter, sign) => {
  const plain = await decodeToy(target(), rules);
  const { speculation, summary } = await decodeToy(target(), rules, { drafters: [drafter()] });
  const savedMs = plain.summary.generationTimeMs - summary.generationTimeMs;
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
