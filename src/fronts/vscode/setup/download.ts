// Downloads a model in the extension host, whose `fetch` knows the user's proxy, with a notification that can cancel.
import * as vscode from "vscode";
import { formatBytes } from "../../../metrics/bytes";
import { refuseUnusableSystem } from "../../../session/system";
import { catalogueEntry } from "../../../storage/catalogue";
import { ModelStore } from "../../../storage/modelStore";
import { plainNotice } from "../notice";
import { readDownloadMirror } from "../settings";

export function openStore(): ModelStore {
  return new ModelStore({ endpoint: readDownloadMirror() });
}

/** The model's path, or undefined if the user cancels. What has arrived is kept for the next try. */
export async function download(name: string): Promise<string | undefined> {
  const store = openStore();
  const stored = await store.locate(name);
  if (stored) return stored;
  refuseUnusableSystem();
  const options = { location: vscode.ProgressLocation.Notification, title: plainNotice(name), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    let shown = { phase: "", percent: 0 };
    try {
      return await store.obtain(name, {
        signal: abort.signal,
        onProgress({ phase, doneBytes, totalBytes }) {
          const percent = Math.floor((100 * doneBytes) / Math.max(1, totalBytes));
          if (phase === shown.phase && percent === shown.percent) return;
          const message = `${phase === "download" ? "downloading" : "converting"}, ${percent}% of ${formatBytes(totalBytes)}`;
          progress.report({ message, increment: phase === "download" ? percent - shown.percent : 0 });
          shown = { phase, percent };
        },
      });
    } catch (error) {
      if (abort.signal.aborted) return undefined;
      throw error;
    }
  });
}

/** The model's path, after asking if it has to be downloaded; undefined if the user says no or cancels. */
export async function downloadWithConsent(name: string): Promise<string | undefined> {
  return (await mayDownload([name])) ? download(name) : undefined;
}

/** Asks, unless all of them are here already. */
export async function mayDownload(names: readonly string[]): Promise<boolean> {
  const missing = await notStored(names);
  if (missing.length === 0) return true;
  refuseUnusableSystem();
  const question = plainNotice(`Download ${missing.join(" and ")}?`);
  const options = { modal: true, detail: termsOf(missing) };
  return (await vscode.window.showInformationMessage(question, options, "Download")) !== undefined;
}

export async function notStored(names: readonly string[]): Promise<string[]> {
  const paths = await Promise.all(names.map((name) => openStore().locate(name)));
  return names.filter((_, i) => paths[i] === undefined);
}

/** The size and licence, where the catalogue knows them. */
export function termsOf(names: readonly string[]): string {
  const entries = names.flatMap((name) => catalogueEntry(name) ?? []);
  if (entries.length < names.length) return "The repository's page gives its size and licence.";
  const bytes = entries.reduce((sum, { downloadBytes }) => sum + downloadBytes, 0);
  const licences = [...new Set(entries.map(({ licence }) => licence))].join(" and ");
  return `The download is ${formatBytes(bytes)}, under the ${licences} licence.`;
}
