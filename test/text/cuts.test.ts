// Text cut out of real files and handed back as the model's answer restores them, or is a harmless start.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { count, cutFolder, describeOutcome, judge } from "./cuts";
import { pairsOf } from "./pairs";

const SEED = 7;

// prettier-ignore
test.each([
  // folder, cuts per file, least cuts in all, most wrong, most shorter
  ["node_modules/ajv/lib", 10, 1200, 1, 20],
  ["node_modules/eslint/lib/rules", 5, 1400, 0, 13],
  ["node_modules/node-llama-cpp/llama/addon", 40, 1300, 1, 13],
  ["node_modules/node-llama-cpp/llama/cmake", 30, 200, 0, 5],
  ["node_modules/undici/docs", 15, 600, 0, 7],
  ["node_modules/@azure/msal-common/src", 12, 1500, 0, 16],
])("%s", (folder, cutsPerFile, leastCuts, mostWrong, mostShorter) => {
  const outcomes = [...cutFolder(fileURLToPath(new URL(`../../${folder}`, import.meta.url)), SEED, cutsPerFile)];
  const { shorter, wrong } = count(outcomes);
  const examples = outcomes.filter(({ verdict }) => verdict === "wrong").map(describeOutcome);
  expect(outcomes.length).toBeGreaterThanOrEqual(leastCuts);
  expect(wrong, examples.join("\n")).toBeLessThanOrEqual(mostWrong);
  expect(shorter).toBeLessThanOrEqual(mostShorter);
});

// prettier-ignore
test.each([
  ["the original", "f(«a, b»)\n", "a, b", "whole"],
  ["no suggestion", "f(«a, b»)\n", null, "shorter"],
  ["fewer arguments", "f(«a, b»)\n", "a", "shorter"],
  ["fewer lines", "«a\nb»\n", "a", "shorter"],
  ["half a word", "f(«ab, c»)\n", "a", "wrong"],
  ["a dropped space", "[ «-f a »]\n", "-f a", "wrong"],
  ["a doubled quote", 'a="«b"»\n', 'b""', "wrong"],
  ["an open string", '«a="b\nc"»\n', 'a="b', "wrong"],
  ["an open here-document", "«cat << END\na\nEND»\n", "cat << END", "wrong"],
  ["an open block", "f() {\n  «a\n}»\n", "a", "wrong"],
  ["a bracket for another", "f(«a).g(»\n  b)\n", "a", "wrong"],
  ["other indentation", "«a\n\tb»\n", "a\n  b", "wrong"],
])("the judge of %s", (_name, marked, filled, verdict) => {
  const text = marked.replaceAll(/[«»]/g, "");
  const cut = { text, start: marked.indexOf("«"), end: marked.indexOf("»") - 1, closed: [] };
  expect(judge(cut, filled, pairsOf(text, "shellscript"))).toBe(verdict);
});
