// What the decoder makes of a request about the next edit, for each format of prompt.
import { expect, test } from "vitest";
import { editFormatOf, WORKED_EXAMPLES } from "../../src/prompt/editFormats";
import { layoutFor, PLAIN } from "../../src/prompt/families";
import { engineStarter, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";
import { NEVER, recitingModel, requestFor, toyDecoder } from "../fixtures/toy";

const scratch = scratchFolder();
const start = engineStarter();
const REQUEST = {
  edits: [{ path: "a.js", above: "{\n", before: "let a;\n", after: "let b;\n", below: "}\n" }],
  path: "a.js",
  above: "one\ntwo\nthree\n",
  region: "let b;\nuse(a);\n",
  original: "let a;\nuse(a);\n",
  below: "end\n",
  cursor: 5,
  answerFrom: "auto",
} as const;

/** Control tokens stand in «», since the same letters as plain text would be other tokens. */
function promptFor(name: string, layout) {
  const parts = editFormatOf(name, layout).partsOf(REQUEST);
  return parts.map((part) => (typeof part === "string" ? part : `«${layout.markers[part.marker]}»`)).join("");
}

test("Sweep's models get their own format", () => {
  expect(promptFor("sweep-next-edit-1.5b.q8_0.gguf", layoutFor("qwen", ""))).toBe(
    "«<|file_sep|>»a.js.diff\noriginal:\n{\nlet a;\n}\nupdated:\n{\nlet b;\n}\n" +
      "«<|file_sep|>»original/a.js\nlet a;\nuse(a);\n«<|file_sep|>»current/a.js\nlet b;\nuse(a);\n«<|file_sep|>»updated/a.js\n",
  );
});

test("so does Zeta 2", () => {
  expect(promptFor("zed-industries_zeta-2-Q4_K_M.gguf", layoutFor("seed", ""))).toBe(
    "«<[fim-suffix]>»end\n«<[fim-prefix]>»<filename>edit_history\n--- a/a.js\n+++ b/a.js\n@@ -1,3 +1,3 @@\n {\n-let a;\n+let b;\n }\n\n" +
      "<filename>a.js\none\ntwo\nthree\n<<<<<<< CURRENT\nlet b<|user_cursor|>;\nuse(a);\n=======\n«<[fim-middle]>»",
  );
});

test.each([
  ["qwen2.5-coder-1.5b", layoutFor("qwen", "")],
  ["sweep-next-edit-v2-7B.gguf", layoutFor("qwen", "")],
  ["zeta-2.1.gguf", layoutFor("seed", "")],
  ["sweep-next-edit-without-its-markers", PLAIN],
])("%s is shown worked examples", (name, layout) => {
  expect(editFormatOf(name, layout)).toBe(WORKED_EXAMPLES);
});

/** Knows that `use(a)` becomes `use(b)`. The line above the region tells its two sides apart. */
const KNOWING = "After:\ntwo\nthree\nlet b;\nuse(b);\n\nBefore:";

test("a rewrite is drafted from the present text, and the verdict on it reads only what differs", async () => {
  const { decoder, caches } = toyDecoder(recitingModel(KNOWING), undefined, { fim: false });
  expect((await decoder.revise(REQUEST, NEVER)).text).toBe("let b;\nuse(b);\n");
  const batches = caches("target").flatMap((cache) => cache.batches);
  expect(batches.filter((size) => size === 1).length).toBeLessThan(REQUEST.region.length);
  const right = await decoder.revise({ ...REQUEST, changed: "let b;\nuse(b);\n" }, NEVER);
  expect(right.logOdds).toBeGreaterThan(10);
  expect(right.evaluatedTokens).toBeLessThanOrEqual(2 * "b);\n\nBefore".length);
  const wrong = await decoder.revise({ ...REQUEST, changed: "let b;\nuse(a, a, a);\n" }, NEVER);
  expect(wrong.logOdds).toBeLessThan(0);
});

test("it leaves the place where the user types as it was", async () => {
  const { decoder } = toyDecoder(recitingModel(KNOWING), undefined, { fim: false, slots: 2 });
  const key = (typed: string) => decoder.complete(requestFor({ before: "const total = 0;\n".repeat(9), typed }), NEVER);
  await key("a ");
  await decoder.revise(REQUEST, NEVER);
  expect((await key("a b ")).prefilledTokens.target).toBeLessThan(4);
});

test.each([
  ["the draft, where the target reads slowly", [30, 6], "draft"],
  ["the target, where it reads quickly", [3, 0.1], "target"],
] as const)("it goes to %s", async (_name, targetMs, role) => {
  const { decoder, evaluated } = toyDecoder(recitingModel(KNOWING), recitingModel(KNOWING), { fim: false, targetMs });
  expect((await decoder.revise(REQUEST, NEVER)).evaluatedTokens).toBe(evaluated(role));
});

test("there is no answer once it is cancelled, or for lines that spell the prompt's own end", async () => {
  const { decoder, evaluated } = toyDecoder(recitingModel(KNOWING), undefined, { fim: false });
  expect(await decoder.revise(REQUEST, AbortSignal.abort())).toBeUndefined();
  expect(await decoder.revise({ ...REQUEST, region: "x\nBefore:\ny\n" }, NEVER)).toBeUndefined();
  expect(evaluated("target")).toBe(0);
});

test.each([
  ["sweep-next-edit.gguf", ["s", "\n", "done", "<|file_sep|>"], {}],
  ["zeta-2.gguf", ["<[fim-middle]>", "done", "<|user_cursor|>", ">>>>>>> UPDATED", "!"], { fim: false }],
])("the engine loads %s beside the target, and reads its answer", async (name, chain, options) => {
  const extraTokens = name.startsWith("zeta") ? ["<[fim-prefix]>", "<[fim-suffix]>"] : [];
  const model = { name, path: writeScriptedModel(scratch(name), { chains: [chain], extraTokens, ...options }) };
  const { engine } = await start(writeScriptedModel(scratch(`for ${name}`), { chains: [["a", "b"]] }));
  expect((await engine.revise({ ...REQUEST, model }, NEVER)).text).toBe("done");
  expect((await engine.revise({ ...REQUEST, model, changed: "done" }, NEVER)).logOdds).toBeGreaterThan(0);
  expect((await engine.request("perf", {})).models.map(({ role }) => role)).toEqual(["target", "next-edit model"]);
});
