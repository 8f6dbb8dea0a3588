// Wires the extension's parts together.
import * as vscode from "vscode";
import { AcceptanceTracker } from "./features/completion/acceptance";
import { reportingBusy } from "./fronts/vscode/busy";
import { EngineControl } from "./fronts/vscode/engineControl";
import { Gate } from "./fronts/vscode/gate";
import { offerCompletions } from "./fronts/vscode/inlineCompletions";
import { Log } from "./fronts/vscode/log";
import { showMenu } from "./fronts/vscode/menu";
import { offerPaletteCommands } from "./fronts/vscode/palette/commands";
import { Generator } from "./fronts/vscode/palette/generator";
import { Pause } from "./fronts/vscode/pause";
import { ServerControl } from "./fronts/vscode/server/serverControl";
import { isEnabled, updateSetting } from "./fronts/vscode/settings";
import { offerSetup } from "./fronts/vscode/setup/commands";
import { offerStatistics } from "./fronts/vscode/statistics/commands";
import { answeringModel } from "./fronts/vscode/statistics/answeringModel";
import { StatusBar } from "./fronts/vscode/statusBar";
import { describeAcceptance } from "./metrics/sessionSummary";
import { Throughput } from "./metrics/throughput";
import type { Completion, CompletionRequest } from "./protocol/backend";
import { toProblemData } from "./protocol/problem";
import { LocalEngine } from "./backends/daemon/localEngine";
import { ModelStore } from "./storage/modelStore";
import { StatisticsStore } from "./storage/statisticsStore";

let statistics: StatisticsStore | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = new Log();
  const service = new LocalEngine(context.asAbsolutePath("dist"), new ModelStore());
  const servers = new ServerControl(context, service);
  const pause = new Pause();
  const gate = new Gate(service, servers, pause);
  const throughput = new Throughput();
  const { recorder } = (statistics = new StatisticsStore());
  const acceptance = new AcceptanceTracker(() => statusBar.update(), recorder.acceptance.bind(recorder));
  const statusBar: StatusBar = new StatusBar(service, servers, pause, throughput, acceptance.counts);
  const backend = reportingBusy(
    () => servers.backend,
    (isBusy) => statusBar.noteBusy(isBusy),
  );
  service.on("state", (state) => {
    log.engineState(state, service.remarks);
    if (state.kind === "loading") throughput.reset();
  });
  servers.onDidChange(() => log.serverState(servers.state, servers.server?.settings.address));
  function record(completion: Completion, purpose: CompletionRequest["purpose"] | "palette"): void {
    log.completion(completion, purpose);
    throughput.record(completion, purpose === "keystroke" || purpose === "palette");
    const model = answeringModel(service.state, servers.state, completion.answeredBy, purpose === "palette");
    recorder.completion(completion, purpose, model);
    statusBar.update();
  }
  const completions = offerCompletions({
    backend,
    service,
    servers,
    gate,
    pause,
    acceptance,
    recorder,
    onCompletion: record,
    onIdleProblem: ({ message }) => log.debug(`Idle work ended: ${message}`),
  });
  const control = new EngineControl(service);
  const palette = offerPaletteCommands(new Generator(backend, control, servers, (answer) => record(answer, "palette")));
  const logSessionSummary = (): void => log.sessionSummary(describeAcceptance(acceptance.counts, throughput));

  const commands = {
    showMenu: () => showMenu(service.needsDownload, pause),
    toggle: () => updateSetting("enabled", !isEnabled()),
    pause: () => pause.start(),
    snooze: () => pause.snooze(),
    resume: () => pause.resume(),
    whyNoSuggestion: async () => void vscode.window.showInformationMessage(await gate.explain()),
    showLog: () => log.show(),
    restartEngine(): void {
      control.refresh("restart");
      servers.restart(true);
    },
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
    printSessionSummary(): void {
      logSessionSummary();
      log.show();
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
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`draftline.${name}`, run)),
    offerStatistics(context.extensionUri, statistics, () => service.perf()),
    new vscode.Disposable(logSessionSummary),
    offerSetup(context, service, control, servers),
    ...[completions, palette, control, servers, service, acceptance, pause, statusBar, log],
  );
}

/** The editor waits for this, and not for what is in `subscriptions`. */
export async function deactivate(): Promise<void> {
  await statistics?.close();
}
