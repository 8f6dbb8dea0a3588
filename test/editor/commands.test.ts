// The palette commands and the status bar's menu.
import { expect } from "vitest";
import { enginePids } from "./harness/engineProcess";
import { scenario } from "./harness/scenario";
import { bringUpSum, useScriptedModel } from "./harness/scriptedModel";

scenario("the status bar's menu opens the log", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await bringUpSum(workbench);
  expect(await workbench.openMenu()).toContainEqual(expect.stringMatching(/restart/i));
  await workbench.choose(/show log/i);
  await expect.poll(() => workbench.outputPanel()).toContain("Generated: ");
});

scenario("Print Performance Data logs the timings of both models", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await bringUpSum(workbench);
  await workbench.command("Draftline: Print Performance Data");
  await expect.poll(() => workbench.log.text().match(/prompt eval time = .*tokens per second/g)).toHaveLength(2);
  expect(workbench.log.text()).not.toMatch(/NaN|Infinity/);
});

scenario("Toggle Completions switches Draftline off and on again", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await workbench.command("Draftline: Toggle Completions");
  await expect.poll(() => workbench.status()).toMatch(/off/);
  await workbench.command("Draftline: Toggle Completions");
  await expect.poll(() => workbench.status()).toContain("ready");
  await bringUpSum(workbench);
});

scenario("Restart Engine replaces the process", async ({ workbench }) => {
  await useScriptedModel(workbench);
  const [oldPid] = enginePids(workbench.profile);
  await workbench.command("Draftline: Restart Engine");
  await expect.poll(() => enginePids(workbench.profile)).toEqual([expect.toSatisfy((pid) => pid !== oldPid)]);
  await expect.poll(() => workbench.status()).toContain("ready");
  await bringUpSum(workbench);
});
