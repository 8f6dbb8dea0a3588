// The manifest, the code's defaults and the settings page say the same.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { SETTINGS_PAGE, settingsPage } from "../scripts/settingsPage";
import { DEFAULT_OPTIONS } from "../src/features/completion/answer";
import { DEFAULT_SAMPLING } from "../src/features/commands/sampling";
import { DEFAULT_MODEL } from "../src/storage/catalogue";

test("the settings page is up to date; `npx tsx scripts/settingsPage.ts` rewrites it", async () => {
  expect(readFileSync(SETTINGS_PAGE, "utf8").replaceAll("\r", "")).toBe(await settingsPage());
});

test("the editor and the command line have the same defaults", () => {
  const defaultOf = (name) => manifest.contributes.configuration.properties[`draftline.${name}`].default;
  expect(defaultOf("model")).toBe(DEFAULT_MODEL);
  for (const name of ["speculation", "answerFrom", "latencyBudgetMs", "minConfidence"])
    expect(defaultOf(name)).toBe(DEFAULT_OPTIONS[name]);
  for (const [name, value] of Object.entries(DEFAULT_SAMPLING)) expect(defaultOf(`sampling.${name}`)).toBe(value);
});

test("a key is ours only in our preview, or while Draftline has said so", () => {
  for (const { when } of manifest.contributes.keybindings)
    expect(when).toMatch(/^(?:resourceScheme == 'draftline-preview'|draftline\.\w+) &&/);
});
