// Shows notifications whose text stays text, with buttons that run commands.
import * as vscode from "vscode";
import { describeProblem, toProblemData } from "../../protocol/problem";

export interface Action {
  readonly title: string;
  readonly command: string;
}

/** A notification turns `[text](target)` into a link, and a file's name could spell one. */
export function plainNotice(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A label turns `$(name)` into an icon. */
export function plainLabel(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export async function showProblem(error: unknown, ...actions: Action[]): Promise<void> {
  const text = plainNotice(`Draftline: ${describeProblem(toProblemData(error))}`);
  await run(await vscode.window.showErrorMessage(text, ...actions));
}

export async function showWarning(text: string, ...actions: Action[]): Promise<void> {
  await run(await vscode.window.showWarningMessage(plainNotice(`Draftline: ${text}`), ...actions));
}

export const RUN_DIAGNOSTICS: Action = { title: "Run Diagnostics", command: "draftline.runDiagnostics" };
export const OPEN_SETTINGS: Action = { title: "Open Settings", command: "draftline.openSettings" };

async function run(action: Action | undefined): Promise<void> {
  if (action) await vscode.commands.executeCommand(action.command);
}
