// The sampler stages: numbers in, numbers out.
import { expect, test } from "vitest";
import { softmax } from "../../src/decoding/distribution";
import { seededRandom } from "../../src/decoding/random";
import {
  GreedySelect,
  minP,
  repetitionPenalty,
  samplerChain,
  temperature,
  topK,
  topP,
} from "../../src/decoding/sampler";

const row = (...logits) => logits.map((logit, token) => ({ token, logit }));
const odds = row(...[0.1, 0.5, 0.15, 0.25].map(Math.log));

test.each([
  ["greedy takes the first maximum", GreedySelect, row(1, 3, 3), [1]],
  ["greedy skips NaN", GreedySelect, row(NaN, -2, NaN, -5), [1]],
  ["greedy gives nothing when nothing is possible", GreedySelect, row(NaN, -Infinity), []],
  ["top-k keeps exactly k", topK(2), row(1, NaN, 2, 2, 2), [2, 3]],
  ["top-k is off at 0", topK(0), row(1, 2), [0, 1]],
  ["top-p keeps the smallest set that reaches p", topP(0.7), odds, [1, 3]],
  ["top-p always keeps one", topP(0), odds, [1]],
  ["min-p is relative to the best", minP(0.25), odds, [1, 2, 3]],
  ["min-p is off at 0", minP(0), odds, [0, 1, 2, 3]],
])("%s", (_name, stage, candidates, tokens) => {
  expect(stage.apply(candidates, []).map(({ token }) => token)).toEqual(tokens);
});

test("the repetition penalty applies once to each token in its window, whatever the sign", () => {
  expect(repetitionPenalty(2, 3).apply(row(4, -4, 4, 4), [3, 0, 0, 1])).toEqual(row(2, -8, 4, 4));
});

test("temperature 0.5 squares the odds", () => {
  expect(softmax(temperature(0.5).apply(row(Math.log(1), Math.log(3)), [])).get(1)).toBeCloseTo(0.9);
});

test("the chain has llama.cpp's order, and ends in greedy at temperature 0", () => {
  const sampling = { temperature: 0.7, topK: 40, topP: 0.9, minP: 0, repetitionPenalty: 1.1, seed: 1 };
  const names = (chain) => chain.map(({ name }) => name);
  expect(names(samplerChain(sampling))).toEqual(["repetition-penalty", "top-k", "top-p", "min-p", "temperature"]);
  expect(names(samplerChain({ ...sampling, temperature: 0 }))).toEqual(["repetition-penalty", "greedy"]);
});

test("a seed repeats its draws, and they differ from one another", () => {
  const draws = (seed) => Array.from({ length: 5 }, seededRandom(seed));
  expect(draws(7)).toEqual(draws(7));
  expect(new Set([...draws(7), ...draws(8)]).size).toBe(10);
});
