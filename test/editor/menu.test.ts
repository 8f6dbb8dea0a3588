// The status bar's menu, a pause and a snooze, with the keys that come right after them.
import { expect } from "vitest";
import { scenario } from "./harness/scenario";
import { useScriptedModel } from "./harness/scriptedModel";

scenario("after a choice in the menu the next key reaches the editor", async ({ workbench }) => {
  await useScriptedModel(workbench);
  await workbench.open("menu.txt", "");
  for (const [i, entry] of [/Try Harder/, /Pause/, /Resume/].entries()) {
    await workbench.openMenu();
    await workbench.choose(entry);
    await workbench.glance();
    await workbench.type(`${i}`);
  }
  expect(await workbench.text()).toBe("012");
});

scenario("Try Harder says why it cannot, and a snooze outlasts a reload", async ({ workbench }) => {
  await useScriptedModel(workbench);
  const refusal = async () => {
    await workbench.chord("h");
    await expect.poll(() => workbench.notifications()).toHaveLength(1);
    const [text] = await workbench.notifications();
    await workbench.command("Notifications: Clear All Notifications");
    return text;
  };
  await workbench.open(".env", "KEY=");
  expect(await refusal()).toContain("holds secrets");
  await workbench.open("plain.js", "let a");
  await workbench.command("Draftline: Snooze Completions…");
  await workbench.choose("15 minutes");
  await expect.poll(() => workbench.status()).toContain("paused");
  await workbench.waitForEditor();
  expect(await refusal()).toContain("paused");

  await workbench.reload();
  await expect.poll(() => workbench.status()).toContain("paused");
  expect(await workbench.tooltip()).toContain("Snoozed until");
  await workbench.command("Draftline: Resume Completions");
  await expect.poll(() => workbench.status()).not.toContain("paused");
});
