// Several windows, idle time, and what a window costs.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { processesWith } from "../fixtures/processes";
import { enginePids } from "./harness/engineProcess";
import { scenario } from "./harness/scenario";
import { bringUpSum, ONE_KEY_FROM_SUM, SUM, UNFINISHED_ADD, useScriptedModel } from "./harness/scriptedModel";
import type { Workbench } from "./harness/workbench";

const isCodeServer = process.platform === "linux" && process.env.DRAFTLINE_EDITOR !== "desktop";

scenario.runIf(isCodeServer)(
  "a second window uses the first one's engine, and loads no native code",
  async ({ workbench }) => {
    await useScriptedModel(workbench);
    const pids = enginePids(workbench.profile);
    await using second = await workbench.newWindow();
    await second.waitForActivation();
    await expect.poll(() => second.status()).toContain("ready");
    await bringUpSum(second);
    expect(enginePids(workbench.profile)).toEqual(pids);

    const hosts = extensionHosts(workbench);
    expect(hosts.length).toBeGreaterThanOrEqual(2);
    const hasLlama = (pid) => /llama-addon|libggml/.test(readFileSync(`/proc/${pid}/maps`, "utf8"));
    expect(pids.filter(hasLlama)).toHaveLength(1);
    expect(hosts.filter(({ pid }) => hasLlama(pid))).toEqual([]);
  },
);

scenario("idle models are unloaded, and the key that brings them back is answered", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await workbench.open("idle.js", ONE_KEY_FROM_SUM);
  await workbench.configure({ "draftline.unloadAfterMinutes": 0.05 });
  await expect.poll(() => workbench.status()).toContain("idle");
  await expect.poll(() => enginePids(workbench.profile)).toEqual([]);
  await workbench.type("n");
  await expect.poll(() => workbench.ghostText()).toBe(SUM);
});

scenario("in manual mode a key leaves idle models alone, and a request brings them back", async ({ workbench }) => {
  await useScriptedModel(workbench, { settings: { "draftline.trigger": "manual" } });
  await workbench.open("manual.js", ONE_KEY_FROM_SUM);
  await workbench.configure({ "draftline.unloadAfterMinutes": 0.05 });
  await expect.poll(() => workbench.status()).toContain("idle");
  await workbench.type("n");
  expect(await workbench.tooltip()).toContain("The models are unloaded");
  await workbench.command("Trigger Inline Suggestion");
  await expect.poll(() => workbench.ghostText()).toBe(SUM);
});

// Benchmarks, not tests: DRAFTLINE_FOOTPRINT=1 runs them. See docs/performance.md.
const benchmark = scenario.runIf(isCodeServer && process.env.DRAFTLINE_FOOTPRINT);

benchmark("the memory that a further window adds", async ({ workbench }) => {
  await useScriptedModel(workbench);
  const engineMb = () =>
    processesWith(workbench.profile.extensions, ".mjs").reduce((sum, each) => sum + each.residentMb, 0);
  for (const hasDraftline of [false, true, false, true]) {
    const known = extensionHosts(workbench).map(({ pid }) => pid);
    const engineBefore = engineMb();
    await using window = await workbench.newWindow(hasDraftline ? [] : [["disableExtensions", "true"]]);
    await window.page.waitForTimeout(12_000);
    await window.open(`footprint-${Date.now()}.txt`, UNFINISHED_ADD);
    await window.type(" return");
    await expect.poll(() => window.ghostText()).toBe(hasDraftline ? SUM : "");
    await window.page.waitForTimeout(5000);
    const [host] = extensionHosts(workbench).filter(({ pid }) => !known.includes(pid));
    console.log({ hasDraftline, hostMb: host.residentMb, engineGrowthMb: engineMb() - engineBefore });
  }
});

// A window that is starting keeps both cores busy, so the extension is enabled once it has gone quiet.
benchmark("the time that activation takes", async ({ workbench }) => {
  await useScriptedModel(workbench);
  for (let i = 0; i < 5; i++) {
    await workbench.command("Extensions: Disable All Installed Extensions for this Workspace");
    await workbench.command("Developer: Reload Window");
    await workbench.page.waitForTimeout(15_000);
    await workbench.command("Extensions: Enable All Extensions for this Workspace");
    await workbench.page.waitForTimeout(4000);
    await workbench.command("Developer: Show Running Extensions");
    const row = workbench.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Draftline" });
    console.log(/Activation: \d+ms/.exec(await row.innerText())?.[0]);
    await workbench.command("View: Revert and Close Editor");
  }
});

function extensionHosts({ profile }: Workbench) {
  const servers = processesWith(profile.userData).map(({ pid }) => pid);
  const children = processesWith().filter(({ parent }) => servers.includes(parent));
  const ours = [...servers, ...children.map(({ pid }) => pid)];
  return processesWith("--type=extensionHost").filter(({ parent }) => ours.includes(parent));
}
