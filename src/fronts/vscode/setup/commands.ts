// Wires up the first ten minutes: the walkthrough, set-up, the model list and diagnostics.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { LocalEngine } from "../../../backends/daemon/localEngine";
import type { EngineControl } from "../engineControl";
import type { ServerControl } from "../server/serverControl";
import { readModelChoice } from "../settings";
import { mentionRivalOnce } from "./rivals";
import { Setup } from "./setup";

export function offerSetup(
  context: vscode.ExtensionContext,
  service: LocalEngine,
  control: EngineControl,
  servers: ServerControl,
): vscode.Disposable {
  const setup = new Setup(service, control);
  service.on("state", ({ kind }) => {
    if (kind !== "ready") return;
    // The walkthrough ticks its first step on this, and not on the click, since a download can still fail.
    void vscode.commands.executeCommand("setContext", "draftline.isSetUp", true);
    if (vscode.window.state.focused) void mentionRivalOnce(context.globalState);
  });
  const commands = {
    "draftline.getStarted": () => openWalkthrough(context.extension.id),
    "draftline.setUp": () => setup.propose({ modal: true }),
    "draftline.downloadModels": () => setup.install(readModelChoice().model),
    // Loaded on demand, to keep activation short.
    "draftline.manageModels": async () => (await import("./manageModels")).manageModels(setup, control),
    "draftline.runDiagnostics": async () => (await import("./diagnostics")).runDiagnostics(service, control, servers),
    "_draftline.openSample": openSample,
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      // Another window, or the command line, may have downloaded the models meanwhile.
      if (focused && service.needsDownload) control.refresh("join");
    }),
  );
}

async function openWalkthrough(extensionId: string): Promise<void> {
  const id = `${extensionId}#start`;
  // The editor reads extensions' walkthroughs only after its first use of any, and shows its own until it has. So it is
  // first asked about a step that does not exist.
  await vscode.commands.executeCommand("welcome.markStepIncomplete", `${id}#none`).then(
    () => sleep(400),
    () => undefined,
  );
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id, false);
}

async function openSample(): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: "python", content: SAMPLE });
  const end = document.positionAt(SAMPLE.length);
  await vscode.window.showTextDocument(document, {
    viewColumn: vscode.ViewColumn.Beside,
    selection: new vscode.Range(end, end),
  });
}

const SAMPLE = `def area(width, height):
    return width * height


# Type "return" below, and press Tab to accept the grey text.
def perimeter(width, height):
    `;
