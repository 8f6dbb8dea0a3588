// `scenario` is Vitest's `test` with a `workbench`: one editor for the whole run, reset before each use.
import { once } from "node:events";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "vitest";
import { PROJECT_ROOT, VSIX_PATH } from "../../../scripts/vsix";
import { launchCodeServer } from "./codeServer";
import { launchDesktop } from "./desktop";
import type { Launcher, Profile } from "./launcher";
import { installBusyNeighbour, installChatClient, installStandInRival, privateHome } from "./profile";
import { writeKeybindings, writeSettings } from "./settings";
import { Workbench } from "./workbench";

export const scenario = test
  .extend("profile", { scope: "worker" }, async ({}, { onCleanup }): Promise<Profile> => {
    const root = await realpath(await mkdtemp(path.join(tmpdir(), "draftline-")));
    onCleanup(() => rm(root, { recursive: true, force: true, maxRetries: 5 }));
    const workspace = path.join(root, "project");
    await mkdir(workspace);
    return { root, workspace, userData: path.join(root, "data"), extensions: path.join(root, "extensions") };
  })
  // Stands in for the model hub, so that the editor can download nothing, whatever a scenario sets.
  .extend("refusingHub", { scope: "worker" }, async ({}, { onCleanup }) => {
    const server = createServer((_request, response) => response.writeHead(403).end()).listen(0, "127.0.0.1");
    onCleanup(() => void server.close());
    await once(server, "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  })
  .extend("sharedWorkbench", { scope: "worker" }, async ({ profile, refusingHub }, { onCleanup }) => {
    await writeSettings(profile, {});
    await writeKeybindings(profile);
    await installStandInRival(profile);
    await installChatClient(profile);
    await installBusyNeighbour(profile);
    const env = { ...process.env, ...(await privateHome(profile)), HF_ENDPOINT: refusingHub };
    const editor = await chosenLauncher()(profile, VSIX_PATH, env);
    onCleanup(() => editor.close());
    return new Workbench(editor.page, profile);
  })
  .extend("workbench", async ({ sharedWorkbench: workbench, task, onTestFailed }) => {
    onTestFailed(() => saveEvidence(workbench, task.name));
    await workbench.waitForActivation();
    await workbench.reset();
    return workbench;
  });

function chosenLauncher(): Launcher {
  const name = process.env.DRAFTLINE_EDITOR ?? (process.platform === "linux" ? "code-server" : "desktop");
  if (name === "code-server") return launchCodeServer;
  if (name === "desktop") return launchDesktop;
  throw new Error(`DRAFTLINE_EDITOR is "${name}"; it must be "code-server" or "desktop".`);
}

async function saveEvidence({ page, log }: Workbench, scenarioName: string): Promise<void> {
  const base = path.join(PROJECT_ROOT, ".vscode-test", scenarioName.replace(/\W+/g, "-"));
  await page.screenshot({ path: `${base}.png` });
  await writeFile(`${base}.log`, log.text());
  console.error(`The window and the log at the failure: ${base}.png and .log`);
}
