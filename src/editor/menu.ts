// The menu behind a click on the status bar.
import * as vscode from "vscode";
import type { EngineState } from "../service/engineService";
import type { Pause } from "./pause";
import { isEnabled } from "./settings";

export async function showMenu(state: EngineState, pause: Pause): Promise<void> {
  const needsModels = state.kind === "failed" && state.problem.code === "model-not-downloaded";
  const entries = [
    ...(needsModels ? [{ label: "$(cloud-download) Download Models", command: "downloadModels" }] : []),
    ...(pause.until === undefined
      ? [
          { label: "$(debug-pause) Pause", command: "pause" },
          { label: "$(bell-slash) Snooze…", command: "snooze" },
        ]
      : [{ label: "$(play) Resume", command: "resume" }]),
    { label: isEnabled() ? "$(circle-slash) Turn Completions Off" : "$(zap) Turn Completions On", command: "toggle" },
    { label: "$(question) Why No Suggestion?", command: "whyNoSuggestion" },
    { label: "$(checklist) Print Session Summary", command: "printSessionSummary" },
    { label: "$(output) Show Log", command: "showLog" },
    { label: "$(dashboard) Print Performance Data", command: "printPerformanceData" },
    { label: "$(debug-restart) Restart Engine", command: "restartEngine" },
    { label: "$(settings-gear) Open Settings", command: "openSettings" },
  ];
  const entry = await vscode.window.showQuickPick(entries, { title: "Draftline" });
  if (entry) await vscode.commands.executeCommand(`draftline.${entry.command}`);
}
