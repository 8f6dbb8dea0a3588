// Draftline's chords against the editor's own keys, which follow the system that the browser names.
import { expect, onTestFinished } from "vitest";
import manifest from "../../package.json";
import { scenario } from "./harness/scenario";
import { Workbench } from "./harness/workbench";

scenario.runIf(process.platform === "linux" && process.env.DRAFTLINE_EDITOR !== "desktop").for(
  [
    ["X11; Linux x86_64", "key"],
    ["Windows NT 10.0", "key"],
    ["Macintosh; Intel Mac OS X 10_15_7", "mac"],
  ].slice(0, process.env.DRAFTLINE_KEYS ? undefined : 1),
)("no chord is a default key on %s", async ([system, field], { workbench }) => {
  const userAgent = `Mozilla/5.0 (${system}) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36`;
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await workbench.page.context().browser().newPage({ userAgent, permissions });
  onTestFinished(() => page.goto("about:blank").then(() => page.close()));
  await page.goto(workbench.page.url());
  const window = new Workbench(page, workbench.profile);
  await window.waitForActivation();
  await window.command("Preferences: Open Default Keyboard Shortcuts (JSON)");
  await window.waitForEditor();
  for (const title of ["Select All", "Copy"]) await window.command(title);
  const listing = await page.evaluate(() => navigator.clipboard.readText());
  const bindings = Array.from(listing.matchAll(/"key": "([^"]+)", +"command": "([^"]+)"/g), (match) => match.slice(1));
  expect(bindings.length).toBeGreaterThan(500);
  const chords = manifest.contributes.keybindings.filter(({ key }) => key.includes(" "));
  const ours = chords.map((chord) => [chord[field], chord.command]);
  expect(bindings.filter(([key]) => ours.some(([own]) => own === key)).sort()).toEqual(ours.sort());
});
