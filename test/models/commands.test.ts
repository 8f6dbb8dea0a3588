// Each palette command on the real starter pair, prompted as an instruct model and as a base model.
import { beforeAll, describe, expect, test } from "vitest";
import { digestDiff } from "../../src/commands/diffDigest";
import { planCommand } from "../../src/commands/plan";
import { TASKS } from "../../src/commands/tasks";
import { ModelStore } from "../../src/storage/modelStore";
import { engineStarter } from "../fixtures/engine";
import { withOutline } from "../fixtures/outline";
import { NEVER } from "../fixtures/toy";

const start = engineStarter({ gpu: "off" });
const CODE = "def average(xs):\n    total = sum(xs)\n    return total / len(xs)";
const DIFF =
  "diff --git a/stats.py b/stats.py\n@@ -1,2 +1,4 @@\n def average(xs):\n+    if not xs:\n+        return 0\n     return sum(xs) / len(xs)\n";
let engine, target, draft;

beforeAll(async () => {
  const store = new ModelStore();
  target = await store.obtain("smollm2-360m");
  draft = await store.obtain("smollm2-135m");
  ({ engine } = await start(target, draft));
});

async function run(task, input, selection, options) {
  const place = {
    path: "stats.py",
    languageId: "python",
    before: "",
    text: CODE,
    after: "\n",
    eol: "\n",
    ...selection,
  };
  const job = planCommand(TASKS[task], input, await withOutline(place), { speculation: "auto", ...options });
  return job.textOf(await engine.generate({ ...job.request, maxTokens: 90 }, NEVER));
}

const { text: digest } = await digestDiff(DIFF, async () => false);

describe.each(["instruct", "base"])("as %s", (kind) => {
  test.each([
    [
      "generate",
      "a function that returns the largest of xs",
      { before: `${CODE}\n\n\n`, text: "" },
      /def \w+\(xs\):[^]*max\(xs\)/,
    ],
    ["edit", "rename xs to values", {}, /def \w+\(values\):[^]*len\(values\)/],
    [
      "fix",
      '"totl" is not defined',
      { text: CODE.replace("return total", "return totl") },
      /^(?![^]*totl)[^]*def average\(xs\):[^]*\/ len\(xs\)/,
    ],
    ["document", "", {}, /^def average\(xs\):\n {4}"""[^]*(average|mean)[^]*"""\n {4}total = sum\(xs\)\n/i],
    ["tests", "", {}, /assert[^]*average\(/],
    ["commit", "", { languageId: "diff", text: digest, after: "" }, /^\w[^\n]{8,}$/],
  ])("%s", async (task, input, selection, expected) => {
    const text = await run(task, input, selection, {
      model: kind === "instruct" ? { name: "target", path: target } : undefined,
    });
    expect(text).toMatch(expected);
    expect(text).not.toContain("```");
  });
});

test("another instruct model is loaded on demand", async () => {
  expect(await run("edit", "rename xs to values", {}, { model: { name: "small", path: draft } })).toContain("def ");
  expect((await engine.request("perf", {})).models.at(-1)).toMatchObject({ role: "instruct model", name: "small" });
});
