// When the model or the engine fails, the user is told why and what to do, and can go on editing.
import path from "node:path";
import { expect } from "vitest";
import { enginePids } from "./harness/engineProcess";
import { scenario } from "./harness/scenario";
import { bringUpSum, useScriptedModel } from "./harness/scriptedModel";
import type { Workbench } from "./harness/workbench";

scenario("a missing model file is explained, and correcting the setting recovers", async ({ workbench }) => {
  const model = path.join(workbench.profile.root, "absent.gguf");
  await workbench.configure({ "draftline.enabled": true, "draftline.model": model });
  await expect.poll(() => workbench.status()).toContain("failed");
  const explanation = /absent\.gguf does not exist\. Correct the path/;
  expect(await workbench.tooltip()).toMatch(explanation);
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringMatching(explanation));
  await expectEditingToWork(workbench);

  await workbench.picture("failed");

  await useScriptedModel(workbench);
  await expect.poll(() => workbench.notifications()).toEqual([]);
  await bringUpSum(workbench);
});

scenario("a killed engine is explained, and comes back by itself", async ({ workbench }) => {
  await useScriptedModel(workbench);
  const pids = enginePids(workbench.profile);
  expect(pids).toHaveLength(1);
  process.kill(pids[0]!, "SIGKILL");
  await expect.poll(() => workbench.status()).toContain("failed");
  const how = process.platform === "win32" ? "exit code 1" : "signal SIGKILL";
  await expect.poll(() => workbench.log.text()).toContain(`The engine stopped (${how}). Restart it.`);
  await expectEditingToWork(workbench);

  await expect.poll(() => workbench.status()).toContain("ready");
  await bringUpSum(workbench);
});

async function expectEditingToWork(workbench: Workbench): Promise<void> {
  await workbench.open("notes.js", "");
  await workbench.type("let stillTyping");
  await expect.poll(() => workbench.text()).toBe("let stillTyping");
}
