// Furnishes a new profile, so that scenarios touch neither the user's data nor the user's running engine.
import { copyFile, mkdir, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { catalogueEntry, pairOf, STARTER_MODEL } from "../../../src/storage/catalogue";
import { dataDirectory } from "../../../src/storage/dataDirectory";
import { StoreLayout } from "../../../src/storage/storeLayout";
import type { Profile } from "./launcher";

/** Gives the environment that points there. Only the starter models are shared with the user's store. */
export async function privateHome({ root }: Profile) {
  const home = path.join(root, "home");
  for (const name of pairOf(STARTER_MODEL)) {
    const [real, link] = [dataDirectory(), home].map((each) =>
      path.dirname(new StoreLayout(each).model(catalogueEntry(name))),
    );
    for (const folder of [real, path.dirname(link)]) await mkdir(folder, { recursive: true });
    await symlink(real, link, "junction");
  }
  return { DRAFTLINE_HOME: home, XDG_RUNTIME_DIR: root, OLLAMA_MODELS: path.join(root, "ollama") };
}

/** Another extension, which talks to Draftline's model through `vscode.lm` and writes down what it got. */
export function installChatClient(profile: Profile): Promise<void> {
  return install(profile, "chat-client", "chatClient.cjs", {
    commands: [{ command: "test.chat", title: "Test: Chat" }],
  });
}

/** Another extension, which keeps the extension host from doing anything else. */
export function installBusyNeighbour(profile: Profile): Promise<void> {
  return install(profile, "busy-neighbour", "busyNeighbour.cjs", {
    commands: [{ command: "test.beBusy", title: "Test: Be Busy" }],
    keybindings: [{ command: "test.beBusy", key: BUSY_KEY }],
  });
}

export const BUSY_KEY = "F10";

/** An extension with no code, under the id of another completion extension. */
export async function installStandInRival({ extensions }: Profile): Promise<void> {
  const folder = path.join(extensions, "continue.continue-0.0.0");
  const configuration = { properties: { "continue.enableTabAutocomplete": { type: "boolean", default: true } } };
  const manifest = { publisher: "Continue", name: "continue", version: "0.0.0", engines: { vscode: "^1.0.0" } };
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, "package.json"), JSON.stringify({ ...manifest, contributes: { configuration } }));
}

async function install({ extensions }: Profile, name: string, code: string, contributes: object): Promise<void> {
  const folder = path.join(extensions, `test.${name}-0.0.0`);
  const manifest = { publisher: "test", name, version: "0.0.0", engines: { vscode: "^1.104.0" } };
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, "package.json"), JSON.stringify({ ...manifest, main: "main.cjs", contributes }));
  await copyFile(path.join(import.meta.dirname, code), path.join(folder, "main.cjs"));
}
