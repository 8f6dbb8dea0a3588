// Speculation changes the speed and never the output.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { softmax } from "../../src/decoding/distribution";
import { lookupDrafter } from "../../src/decoding/lookupDrafter";
import { modelDrafter } from "../../src/decoding/modelDrafter";
import { seededRandom } from "../../src/decoding/random";
import { applyChain, samplerChain } from "../../src/decoding/sampler";
import { Scorer } from "../../src/decoding/scorer";
import { decodeToy, randomModel, rowOf, toyRules, toySlot, UNHURRIED } from "../fixtures/toy";

const PROMPT = [..."abcabdaefab"].map((letter) => letter.charCodeAt(0));
const viaModel = (model) => (rules) => modelDrafter(new Scorer(toySlot(model, 1, 0), 0, UNHURRIED), rules);
const sharpened = (model) => (context) => model(context).map(({ token, logit }) => ({ token, logit: logit * 4 }));
const drafters = (seed) => ({
  "the target's twin": viaModel(randomModel(seed)),
  "an overconfident model": viaModel(sharpened(randomModel(seed))),
  "an unrelated model": viaModel(sharpened(randomModel(seed + 1))),
  lookup: lookupDrafter,
});

describe.each(Object.keys(drafters(0)))("drafts from %s", (name) => {
  test("leave greedy output as it is", async () => {
    const property = fc.asyncProperty(fc.nat(1000), fc.integer({ min: 2, max: 40 }), async (seed, maxTokens) => {
      const rules = toyRules(PROMPT);
      const plain = await decodeToy(randomModel(seed), rules, { limits: { maxTokens } });
      const drafted = await decodeToy(randomModel(seed), rules, {
        limits: { maxTokens },
        drafters: [drafters(seed)[name](rules)],
      });
      expect(drafted.text).toBe(plain.text);
      expect(drafted.summary).toMatchObject({ tokenCount: maxTokens, finishReason: "length" });
      expect(drafted.summary.draftedTokens).toBeGreaterThan(0);
      expect(plain.summary.draftedTokens).toBe(0);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("keep the target's distribution over whole outputs", async () => {
    const target = randomModel(5);
    const chain = samplerChain({ temperature: 0.9, topK: 4, topP: 1, minP: 0, repetitionPenalty: 1.2, seed: 0 });
    const rules = toyRules(PROMPT, { chain, random: seededRandom(3) });
    const drafter = drafters(5)[name](rules);
    const trials = 6000;
    const counts = new Map();
    for (let i = 0; i < trials; i++) {
      const { text } = await decodeToy(target, rules, { limits: { maxTokens: 3 }, drafters: [drafter] });
      counts.set(text, (counts.get(text) ?? 0) + 1);
    }
    const probabilityOf = (text) =>
      [...Buffer.from(text)].reduce((p, token, i, tokens) => {
        const context = [...PROMPT, ...tokens.slice(0, i)];
        return p * (softmax(applyChain(chain, target(context), context)).get(token) ?? 0);
      }, 1);
    // Pearson's statistic over the 64 possible outputs: chance takes it past 110 once in 4,000 tries.
    const statistic = [...counts].reduce((sum, [text, n]) => sum + n ** 2 / (trials * probabilityOf(text)), -trials);
    expect(statistic).toBeLessThan(110);
  });
});

test("a draft that is all right earns a bonus token, in one batch of the target", async () => {
  const certain = (context) => rowOf([[97 + (context.length % 5), 1]]);
  const rules = toyRules(PROMPT);
  const slot = toySlot(certain, 100, 0);
  const { summary } = await decodeToy(slot, rules, {
    limits: { maxTokens: 6 },
    drafters: [viaModel(certain)(rules)],
  });
  expect(summary).toMatchObject({ tokenCount: 6, draftedTokens: 5, acceptedDraftTokens: 5 });
  expect(slot.cache.batches).toEqual([PROMPT.length + 5]);
});

test("the draft model stops at its first unsure token, and reports the row that each token came from", async () => {
  const model = (context) =>
    rowOf(
      context.length < 3
        ? [
            [97, 0.9],
            [98, 0.1],
          ]
        : [
            [97, 0.5],
            [98, 0.5],
          ],
    );
  const chain = samplerChain({ temperature: 1, topK: 0, topP: 1, minP: 0, repetitionPenalty: 1, seed: 0 });
  const proposal = await viaModel(model)(toyRules([1], { chain, random: () => 0 }))
    .offer([1])
    .propose(10);
  expect(proposal.map(({ drawnFrom }) => drawnFrom.get(97).toFixed(1))).toEqual(["0.9", "0.9", "0.5"]);
});

test("lookup copies what followed the longest match, in the prompt or the output", async () => {
  const context = [...Buffer.from("xab1 yab2 b3 xab")];
  const proposal = await lookupDrafter(toyRules(context.slice(0, 2)))
    .offer(context)
    .propose(3);
  expect(String.fromCharCode(...proposal.map(({ token }) => token))).toBe("1 y");
  expect(lookupDrafter(toyRules([1])).offer([1, 2, 3])).toBeUndefined();
});

test("a seed gives the same sampled text with lookup as without", async () => {
  const sample = (makeDrafters) => {
    const chain = samplerChain({ temperature: 0.6, topK: 0, topP: 1, minP: 0, repetitionPenalty: 1, seed: 0 });
    const rules = toyRules(PROMPT, { chain, random: seededRandom(9) });
    return decodeToy(randomModel(2), rules, { drafters: makeDrafters(rules) });
  };
  expect((await sample((rules) => [lookupDrafter(rules)])).text).toBe((await sample(() => [])).text);
});
