// The commands that show, export and reset the statistics.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { localDate } from "../../../metrics/dailyTotals";
import type { PerfReport } from "../../../protocol/engine";
import { messageOf } from "../../../protocol/problem";
import type { StatisticsStore } from "../../../storage/statisticsStore";
import { plainNotice } from "../notice";
import { StatisticsPanel } from "./panel";

export function offerStatistics(
  extensionUri: vscode.Uri,
  store: StatisticsStore,
  perf: () => Promise<PerfReport>,
): vscode.Disposable {
  const panel = new StatisticsPanel(extensionUri, () => store.view(), perf);
  return vscode.Disposable.from(
    vscode.commands.registerCommand("draftline.showStatistics", () => panel.show()),
    vscode.commands.registerCommand("draftline.exportStatistics", () => exportAll(store).catch(announce("exported"))),
    vscode.commands.registerCommand("draftline.resetStatistics", async () => {
      if (!(await confirmReset())) return;
      await store.reset().catch(announce("reset"));
      panel.refresh();
    }),
    panel,
  );
}

async function exportAll(store: StatisticsStore): Promise<void> {
  const name = `draftline-statistics-${localDate(new Date())}.json`;
  const destination = await vscode.window.showSaveDialog({
    title: "Export Statistics",
    defaultUri: vscode.Uri.joinPath(vscode.Uri.file(homedir()), name),
    filters: { JSON: ["json"] },
  });
  if (!destination) return;
  const { formatExport } = await import("../../../storage/statisticsFormat");
  await vscode.workspace.fs.writeFile(destination, Buffer.from(formatExport(await store.days(), new Date())));
  void vscode.window.showInformationMessage("The statistics were exported.", "Open").then((choice) => {
    if (choice) void vscode.window.showTextDocument(destination);
  });
}

async function confirmReset(): Promise<boolean> {
  const detail = "This deletes the totals of every day, for all windows. It cannot be undone.";
  return !!(await vscode.window.showWarningMessage("Reset Draftline's statistics?", { modal: true, detail }, "Reset"));
}

function announce(done: string): (error: unknown) => void {
  return (error) =>
    void vscode.window.showErrorMessage(plainNotice(`The statistics could not be ${done}. ${messageOf(error)}`));
}
