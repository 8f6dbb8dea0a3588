// A measurement and not a check, so it runs only when asked for: the time from a key to ghost text on the screen.
import { expect } from "vitest";
import { percentile } from "../../bench/setup";
import { SAMPLE_TEXT } from "../../scripts/sample";
import { STARTER_MODEL } from "../../src/storage/catalogue";
import { scenario } from "./harness/scenario";

const TYPED = " values:\nraise KeyError(name)\nfor item in readings:\nprint(item, len(readings))";

scenario.runIf(process.env.DRAFTLINE_LATENCY === "1")("key to ghost text", async ({ workbench }) => {
  await workbench.configure({
    "draftline.enabled": true,
    "draftline.model": STARTER_MODEL,
    "draftline.answerFrom": "draft",
  });
  await workbench.waitUntilReady(STARTER_MODEL);
  await workbench.open("readings.py", SAMPLE_TEXT);
  await workbench.page.waitForTimeout(5000);
  const times = { cachedKey: [], engineKey: [], ofWhichEngine: [], ofWhichEditor: [] };
  for (const key of TYPED) {
    await workbench.press("Escape");
    await workbench.page.waitForTimeout(400);
    workbench.log.forget();
    const ms = await workbench.msToGhostText(key, 600);
    await workbench.page.waitForTimeout(200);
    const engineMs = Number(/Generated: .* (\d+)ms/.exec(workbench.log.text())?.[1]);
    if (ms === undefined) continue;
    times[Number.isNaN(engineMs) ? "cachedKey" : "engineKey"].push(ms);
    if (Number.isNaN(engineMs)) continue;
    times.ofWhichEngine.push(engineMs);
    times.ofWhichEditor.push(ms - engineMs);
  }
  for (const [name, values] of Object.entries(times)) {
    console.log(`${name}: p50 ${percentile(values, 0.5).toFixed(0)} ms over ${values.length} keys`);
    expect(values).not.toHaveLength(0);
  }
});
