// "Run Diagnostics": the shared checks on this window's engine, and what only the editor can know.
import * as vscode from "vscode";
import { diagnose, formatFindings, type Finding } from "../../../session/diagnostics";
import type { LocalEngine } from "../../../backends/daemon/localEngine";
import type { EngineControl } from "../engineControl";
import type { ServerControl } from "../server/serverControl";
import { readGenerationSettings, readLocalChoice } from "../settings";
import { enabledRivals } from "./rivals";
import { openStore } from "./download";

export async function runDiagnostics(
  service: LocalEngine,
  control: EngineControl,
  servers: ServerControl,
): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Notification, title: "Running Draftline's diagnostics" };
  const findings = await vscode.window.withProgress(progress, () =>
    diagnose({
      choice: readLocalChoice(),
      server: () => servers.whenSet(),
      speculation: readGenerationSettings().speculation,
      store: openStore(),
      enginePath: service.enginePath,
      // A second engine would put the models into memory twice.
      withEngine: (use) =>
        control.withEngine(async () => [
          ...(await use(service, await service.whenReady())),
          ...service.remarks.map((text) => warning("Engine", text)),
        ]),
    }),
  );
  const { appName, remoteName } = vscode.env;
  const host = `${appName} ${vscode.version}${remoteName ? " (remote)" : ""}`;
  const content = formatFindings([...findings, ...checkEditor()], host);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: "plaintext" }));
}

function checkEditor(): Finding[] {
  const isOff = vscode.workspace.getConfiguration("editor").get("inlineSuggest.enabled") === false;
  return [
    ...(isOff ? [warning("Editor", "editor.inlineSuggest.enabled is off, so no suggestion can show.")] : []),
    ...enabledRivals().map(({ name }) => warning("Editor", `${name} also offers inline suggestions.`)),
  ];
}

function warning(check: string, text: string): Finding {
  return { check, level: "warn", text };
}
