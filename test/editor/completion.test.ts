// A suggestion's way from a keystroke into the document, and the numbers it leaves behind.
import { expect } from "vitest";
import { qwenCoderVocabulary } from "../fixtures/realVocabulary";
import { enginePids } from "./harness/engineProcess";
import { scenario } from "./harness/scenario";
import { bringUpSum, SUM, useScriptedModel } from "./harness/scriptedModel";

scenario("typing brings ghost text from the installed engine, and Tab accepts it", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await bringUpSum(workbench);
  expect(await workbench.text()).not.toContain(SUM);
  expect(enginePids(workbench.profile)).toHaveLength(1);

  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe("function add(left, right) {\n  return left + right;\n}\n");
});

scenario(
  "with Qwen's vocabulary, a line is typed into, healed after its dot, and taken whole",
  async ({ workbench }) => {
    await useScriptedModel(workbench, {
      vocabulary: await qwenCoderVocabulary(),
      chains: [["<|fim_middle|>", " ", " signal", ".abort", "(reason", ");\n", "<|endoftext|>"]],
      twins: { ");\n": [");\n\n", ");\n\n\n"] },
    });
    await workbench.open("stop.js", "function stop(signal, reason) {\n ▮\n}\n");
    await workbench.type(" signal.abor");
    await expect.poll(() => workbench.ghostText()).toBe("t(reason);");
    await workbench.type("t(");
    await expect.poll(() => workbench.ghostText()).toMatch(/^reason/);
    await workbench.press("Tab");
    await expect.poll(() => workbench.text()).toBe("function stop(signal, reason) {\n  signal.abort(reason);\n}\n");
  },
);

scenario("typing the start of a suggestion keeps the rest", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await bringUpSum(workbench);
  await workbench.type(" le");
  await expect.poll(() => workbench.ghostText()).toBe("ft + right;");
});

scenario("a generation is reported in the status bar, its tooltip and the log", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await bringUpSum(workbench);

  const summary = /Generated: \d+ tokens, finish=stop, \d+ms, [\d.]+ tok\/s, drafted=[1-9]\d*, accepted=[1-9]/;
  await expect.poll(() => workbench.log.text()).toMatch(summary);
  await expect.poll(() => workbench.status()).toMatch(/^Draftline.*\d tokens\/s · you took \d+%/);
  const tooltip = await workbench.tooltip();
  expect(tooltip).toContain("CPU");
  expect(tooltip).toMatch(/that the model kept: [1-9]/);
});
