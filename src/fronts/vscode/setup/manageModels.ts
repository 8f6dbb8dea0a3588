// "Manage Models": one list to choose, add and delete models, with the disk space that they use.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { formatBytes } from "../../../metrics/bytes";
import { draftNameOf } from "../../../backends/modelChoice";
import { catalogueEntry } from "../../../storage/catalogue";
import { Inventory, storedBytes, type ListedModel } from "../../../storage/inventory";
import type { EngineControl } from "../engineControl";
import { plainLabel, plainNotice, showProblem } from "../notice";
import { readGenerationSettings, readModelChoice, updateSetting } from "../settings";
import { downloadWithConsent, openStore } from "./download";
import type { Setup } from "./setup";

interface Entry extends vscode.QuickPickItem {
  run?(): Promise<unknown>;
}

export async function manageModels(setup: Setup, control: EngineControl): Promise<void> {
  const inventory = new Inventory(openStore());

  async function offerActions({ name, status, bytes }: ListedModel): Promise<void> {
    const useAs = (setting: string) => async () => {
      if (await downloadWithConsent(name)) await updateSetting(setting, name);
    };
    const isUsable = status !== "missing" && !name.startsWith("unfinished-");
    const uses: Entry[] = [
      { label: "Use as the Target", detail: "The larger model, whose answers count.", run: () => setup.choose(name) },
      { label: "Use as the Draft", detail: "The smaller model, of the target's family.", run: useAs("draftModel") },
      {
        label: "Use for the Commands",
        detail: "An instruct model, for generating and editing.",
        run: useAs("instructModel"),
      },
    ];
    const removal: Entry =
      status === "local" || status === "missing"
        ? { label: "Take off the List", detail: "Deletes no model.", run: () => inventory.remove(name) }
        : { label: "Delete", detail: `Frees ${formatBytes(bytes)}.`, run: () => confirmDelete(name) };
    await pick(name, [...(isUsable ? uses : []), ...(status === "available" ? [] : [removal])]);
  }

  async function confirmDelete(name: string): Promise<void> {
    const detail = rolesOf(name).length > 0 ? "Your settings use this model." : "It can be downloaded again.";
    if (!(await vscode.window.showWarningMessage(plainNotice(`Delete ${name}?`), { modal: true, detail }, "Delete")))
      return;
    await inventory.remove(name);
    control.refresh();
  }

  async function addLocal(): Promise<void> {
    const defaultUri = vscode.Uri.file(homedir());
    const [uri] =
      (await vscode.window.showOpenDialog({ title: "Add a Model", filters: { GGUF: ["gguf"] }, defaultUri })) ?? [];
    if (uri) await offerActionsOn(await inventory.add(uri.fsPath));
  }

  async function addFromHub(): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: "Add a Model",
      placeHolder: "owner/repo[@revision][/file.gguf]",
    });
    if (!typed?.trim()) return;
    const name = `hf:${typed.trim().replace(/^hf:/, "")}`;
    if (await downloadWithConsent(name)) await offerActionsOn(name);
  }

  async function offerActionsOn(name: string): Promise<void> {
    const model = await inventory.find(name);
    if (model) await offerActions(model);
  }

  try {
    const models = await inventory.list();
    const entries = (isHere: boolean): Entry[] =>
      models
        .filter(({ status }) => (status !== "available") === isHere)
        .map((model) => ({ ...describe(model), run: () => offerActions(model) }));
    const kind = vscode.QuickPickItemKind.Separator;
    await pick(`Models (${formatBytes(storedBytes(models))} on disk)`, [
      { label: "On this computer", kind },
      ...entries(true),
      { label: "To download", kind },
      ...entries(false),
      { label: "Add", kind },
      { label: "$(file-add) Add a Local GGUF File…", run: addLocal },
      { label: "$(cloud-download) Add from Hugging Face…", run: addFromHub },
    ]);
  } catch (error) {
    await showProblem(error);
  }
}

async function pick(title: string, entries: readonly Entry[]): Promise<void> {
  await (await vscode.window.showQuickPick(entries, { title, matchOnDescription: true }))?.run?.();
}

function describe({ name, status, bytes }: ListedModel): vscode.QuickPickItem {
  const entry = catalogueEntry(name);
  const size = {
    stored: formatBytes(bytes),
    partial: `unfinished, ${formatBytes(bytes)} so far`,
    available: formatBytes(entry?.downloadBytes ?? 0),
    local: `your own file, ${formatBytes(bytes)}`,
    missing: "no longer there",
  }[status];
  return { label: plainLabel(name), description: [size, entry?.licence ?? [], rolesOf(name)].flat().join(" · ") };
}

function rolesOf(name: string): string[] {
  const choice = readModelChoice();
  const roles = {
    target: choice.model,
    draft: draftNameOf(choice),
    "model for commands": readGenerationSettings().instructModel,
  };
  return Object.entries(roles).flatMap(([role, chosen]) => (chosen === name ? `the ${role}` : []));
}
