// Downloads the chosen models, with a progress notification that can cancel.
import * as vscode from "vscode";
import { describeProblem, toProblemData } from "../protocol/problem";
import { draftNameOf } from "../service/modelChoice";
import { catalogueEntry, STARTER_MODEL } from "../storage/catalogue";
import type { ModelStore } from "../storage/modelStore";
import { readModelChoice, updateSetting } from "./settings";

/** Says whether the chosen models are now all there. */
export async function downloadModels(store: ModelStore): Promise<boolean> {
  const choice = readModelChoice();
  const abort = new AbortController();
  try {
    for (const name of [draftNameOf(choice), choice.model]) if (name) await download(store, name, abort);
    return true;
  } catch (error) {
    if (abort.signal.aborted) return false;
    const problem = toProblemData(error);
    const offersStarter = problem.code === "download-refused" && choice.model !== STARTER_MODEL;
    const actions = offersStarter ? ["Use the Starter Models"] : [];
    if (!(await vscode.window.showErrorMessage(plainNotice(describeProblem(problem)), ...actions))) return false;
    await updateSetting("draftModel", undefined);
    await updateSetting("model", STARTER_MODEL);
    return downloadModels(store);
  }
}

/** The model's path, after asking if it has to be downloaded; undefined if the user says no or cancels. */
export async function downloadWithConsent(store: ModelStore, name: string): Promise<string | undefined> {
  const stored = await store.locate(name);
  if (stored) return stored;
  const question = plainNotice(`${name} has not been downloaded.`);
  if (!(await vscode.window.showInformationMessage(question, { modal: true }, labelFor([name])))) return undefined;
  const abort = new AbortController();
  await download(store, name, abort).catch((error: unknown) => {
    if (!abort.signal.aborted) throw error;
  });
  return store.locate(name);
}

/** "Download", with the size where the catalogue knows it. */
export function downloadLabel(): string {
  const choice = readModelChoice();
  return labelFor([choice.model, draftNameOf(choice) ?? []].flat());
}

function labelFor(names: readonly string[]): string {
  const bytes = names.reduce((sum, name) => sum + (catalogueEntry(name)?.downloadBytes ?? NaN), 0);
  return Number.isNaN(bytes) ? "Download" : `Download (${(bytes / 1e9).toFixed(1)} GB)`;
}

/** A notification turns `[text](target)` into a link, and a file's name could spell one. */
export function plainNotice(text: string): string {
  return text.replaceAll("](", "] (");
}

async function download(store: ModelStore, name: string, abort: AbortController): Promise<void> {
  if (await store.locate(name)) return;
  const options = { location: vscode.ProgressLocation.Notification, title: plainNotice(name), cancellable: true };
  await vscode.window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(() => abort.abort());
    let shown = { phase: "", percent: 0 };
    return store.obtain(name, {
      signal: abort.signal,
      onProgress({ phase, doneBytes, totalBytes }) {
        const percent = Math.floor((100 * doneBytes) / Math.max(1, totalBytes));
        if (phase === shown.phase && percent === shown.percent) return;
        const message = `${phase === "download" ? "downloading" : "converting"}, ${percent}%`;
        progress.report({ message, increment: phase === "download" ? percent - shown.percent : 0 });
        shown = { phase, percent };
      },
    });
  });
}
