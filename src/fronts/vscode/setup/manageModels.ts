// "Manage Models": one list to choose, add and delete models, with the disk space that they use.
import { homedir } from "node:os";
import { basename } from "node:path";
import * as vscode from "vscode";
import { formatBytes } from "../../../metrics/bytes";
import type { Model, ModelSetup } from "../../../models/setup";
import { plainLabel } from "../notice";

interface Entry extends vscode.QuickPickItem {
  run?(): Promise<unknown>;
}

export async function manageModels(models: ModelSetup): Promise<void> {
  async function offerActions({ name, status, bytes, isUsable, owned }: Model): Promise<void> {
    const uses = Object.entries(USES).map(([role, use]) => ({
      ...use,
      run: () => models.use(name, role as keyof typeof USES),
    }));
    const removal =
      status === "local" || status === "missing"
        ? { label: "Take off the List", detail: "Deletes no model." }
        : { label: "Delete", detail: `Frees ${formatBytes(bytes)}.` };
    await pick(name, [
      ...(isUsable ? uses : []),
      ...(status === "available" || owned.length === 0 ? [] : [{ ...removal, run: () => models.remove(name) }]),
    ]);
  }

  async function addLocal(): Promise<void> {
    const options = { title: "Add a Model", filters: { GGUF: ["gguf"] }, defaultUri: vscode.Uri.file(homedir()) };
    const [file] = (await vscode.window.showOpenDialog(options)) ?? [];
    const added = file && (await models.add(file.fsPath));
    if (added?.model) await offerActions(added.model);
  }

  async function addFromHub(): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: "Add a Model",
      placeHolder: "owner/repo:Q4_K_M, owner/repo/file.gguf, or the address of its page",
    });
    const added = typed?.trim() ? await models.addFromHub(typed) : undefined;
    if (added?.model) await offerActions(added.model);
  }

  const { models: all, storedBytes } = await models.list();
  const entries = (isHere: boolean): Entry[] =>
    all
      .filter(({ status }) => (status !== "available") === isHere)
      .map((model) => ({ ...describe(model), run: () => offerActions(model) }));
  const kind = vscode.QuickPickItemKind.Separator;
  await pick(`Models (${formatBytes(storedBytes)} on disk)`, [
    { label: "On this computer", kind },
    ...entries(true),
    { label: "To download", kind },
    ...entries(false),
    { label: "More", kind },
    { label: "$(file-add) Add a Local GGUF File…", run: addLocal },
    { label: "$(cloud-download) Add from Hugging Face…", run: addFromHub },
    {
      label: "$(circle-slash) Use No Small Model",
      description: "the main model answers alone",
      run: () => models.use("none", "draft"),
    },
  ]);
}

async function pick(title: string, entries: readonly Entry[]): Promise<void> {
  await (await vscode.window.showQuickPick(entries, { title, matchOnDescription: true }))?.run?.();
}

function describe({ name, status, bytes, downloadBytes = 0, licence, roles }: Model): vscode.QuickPickItem {
  const size = {
    stored: formatBytes(bytes),
    partial: `unfinished, ${formatBytes(bytes)} so far`,
    available: formatBytes(downloadBytes),
    local: `your own file, ${formatBytes(bytes)}`,
    ollama: `from Ollama, ${formatBytes(bytes)}`,
    lmstudio: `from LM Studio, ${formatBytes(bytes)}`,
    missing: "no longer there",
  }[status];
  const uses = roles.map((role) => IN_USE[role]);
  // LM Studio's long path would push all else out of the row.
  const label = plainLabel(status === "lmstudio" ? basename(name) : name);
  return { label, description: [size, licence ?? [], uses].flat().join(" · ") };
}

const IN_USE = { target: "the main model", draft: "the small model", instruct: "the model for commands" };
const USES = {
  target: { label: "Use as the Main Model", detail: "The larger model, whose answers count." },
  draft: { label: "Use as the Small Model", detail: "It answers at once, and speeds up a main model of its family." },
  instruct: { label: "Use for the Commands", detail: "An instruct model, for questions, generating and editing." },
};
