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
export async function installChatClient({ extensions }: Profile): Promise<void> {
  const folder = path.join(extensions, "test.chat-client-0.0.0");
  const contributes = { commands: [{ command: "test.chat", title: "Test: Chat" }] };
  const manifest = { publisher: "test", name: "chat-client", version: "0.0.0", engines: { vscode: "^1.104.0" } };
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, "package.json"), JSON.stringify({ ...manifest, main: "main.cjs", contributes }));
  await copyFile(path.join(import.meta.dirname, "chatClient.cjs"), path.join(folder, "main.cjs"));
}

/** An extension with no code, under the id of another completion extension. */
export async function installStandInRival({ extensions }: Profile): Promise<void> {
  const folder = path.join(extensions, "continue.continue-0.0.0");
  const configuration = { properties: { "continue.enableTabAutocomplete": { type: "boolean", default: true } } };
  const manifest = { publisher: "Continue", name: "continue", version: "0.0.0", engines: { vscode: "^1.0.0" } };
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, "package.json"), JSON.stringify({ ...manifest, contributes: { configuration } }));
}
