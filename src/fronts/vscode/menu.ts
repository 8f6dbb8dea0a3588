// The menu behind a click on the status bar.
import * as vscode from "vscode";
import type { Pause } from "./pause";
import { isEnabled } from "./settings";

export async function showMenu(needsDownload: boolean, pause: Pause): Promise<void> {
  const entries = [
    ...(needsDownload ? [{ label: "$(cloud-download) Set Up", command: "setUp" }] : []),
    ...(pause.until === undefined
      ? [
          { label: "$(debug-pause) Pause", command: "pause" },
          { label: "$(bell-slash) Snooze…", command: "snooze" },
        ]
      : [{ label: "$(play) Resume", command: "resume" }]),
    { label: isEnabled() ? "$(circle-slash) Turn Completions Off" : "$(zap) Turn Completions On", command: "toggle" },
    { label: "$(question) Why No Suggestion?", command: "whyNoSuggestion" },
    { label: "$(database) Manage Models", command: "manageModels" },
    { label: "$(graph) Show Statistics", command: "showStatistics" },
    { label: "$(checklist) Print Session Summary", command: "printSessionSummary" },
    { label: "$(output) Show Log", command: "showLog" },
    { label: "$(dashboard) Print Performance Data", command: "printPerformanceData" },
    { label: "$(pulse) Run Diagnostics", command: "runDiagnostics" },
    { label: "$(debug-restart) Restart Engine", command: "restartEngine" },
    { label: "$(settings-gear) Open Settings", command: "openSettings" },
    { label: "$(rocket) Get Started", command: "getStarted" },
  ];
  const entry = await vscode.window.showQuickPick(entries, { title: "Draftline" });
  if (entry) await vscode.commands.executeCommand(`draftline.${entry.command}`);
}
