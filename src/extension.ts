// Wires the extension's parts together.
import * as vscode from "vscode";
import { Completer } from "./completion/completer";
import { downloadModels } from "./editor/download";
import { EngineControl } from "./editor/engineControl";
import { Log } from "./editor/log";
import { showMenu } from "./editor/menu";
import { offerCompletions, showLateAnswer } from "./editor/provider";
import { isEnabled, updateSetting } from "./editor/settings";
import { StatusBar } from "./editor/statusBar";
import { Throughput } from "./metrics/throughput";
import { toProblemData } from "./protocol/problem";
import { EngineService } from "./service/engineService";
import { ModelStore } from "./storage/modelStore";

export function activate(context: vscode.ExtensionContext): void {
  const log = new Log();
  const store = new ModelStore();
  const service = new EngineService(context.asAbsolutePath("dist/engine/dist/main.mjs"), store);
  const throughput = new Throughput();
  const statusBar = new StatusBar(service, throughput);
  const completer = new Completer(service, {
    onCompletion(completion, purpose) {
      log.completion(completion, purpose);
      throughput.record(completion, purpose === "keystroke");
      statusBar.update();
    },
    onLateAnswer: showLateAnswer,
    onIdleProblem: ({ message }) => log.debug(`Idle work ended: ${message}`),
  });
  service.on("state", (state) => {
    log.engineState(state);
    completer.forget();
    if (state.kind === "loading") throughput.reset();
  });
  const control = new EngineControl(service);

  const commands = {
    showMenu: () => showMenu(service.state),
    toggle: () => updateSetting("enabled", !isEnabled()),
    showLog: () => log.show(),
    restartEngine: () => control.restart(),
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
    async downloadModels(): Promise<void> {
      if (await downloadModels(store)) control.restart();
    },
    async printPerformanceData(): Promise<void> {
      await service.perf().then(
        (report) => log.perf(report),
        (error: unknown) => log.problem(toProblemData(error)),
      );
      log.show();
    },
  };

  context.subscriptions.push(
    offerCompletions(completer, service),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("draftline")) completer.forget();
    }),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`draftline.${name}`, run)),
    control,
    new vscode.Disposable(() => completer.stop()),
    service,
    statusBar,
    log,
  );
}
