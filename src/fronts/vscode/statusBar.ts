// The status bar item: the engine's state, whether code leaves the computer, then throughput and draft acceptance.
import * as vscode from "vscode";
import { describeDevice, describeModel, limitationsOf } from "../../metrics/engineNotes";
import { describeAcceptance, type AcceptanceCounts } from "../../metrics/sessionSummary";
import { formatSummary } from "../../metrics/summary";
import type { Throughput } from "../../metrics/throughput";
import { describeProblem } from "../../protocol/problem";
import { canAnswer, type EngineState } from "../../protocol/supervisor";
import type { LocalEngine } from "../../backends/daemon/localEngine";
import { describeServer } from "../../backends/remote/address";
import type { ServerState } from "../../backends/remote/remoteBackend";
import type { Pause } from "./pause";
import type { ServerControl } from "./server/serverControl";
import { isEnabledAnywhere } from "./settings";

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  private isBusy = false;
  private busyTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly service: LocalEngine,
    private readonly servers: ServerControl,
    private readonly pause: Pause,
    private readonly throughput: Throughput,
    private readonly acceptance: AcceptanceCounts,
  ) {
    this.item.name = "Draftline";
    this.item.command = "draftline.showMenu";
    service.on("state", () => this.update());
    servers.onDidChange(() => this.update());
    pause.onDidChange(() => this.update());
    this.update();
    this.item.show();
  }

  update(): void {
    const { state } = this.service;
    // A command sends code there even while completions are off.
    const server = isEnabledAnywhere() || this.isBusy ? this.servers.state : undefined;
    this.item.text = server ? this.textWith(server) : this.text(state);
    const isFailed = server ? server.kind === "failed" : state.kind === "failed" && !this.service.needsDownload;
    const colour = `statusBarItem.${server && canAnswer(state) ? "warning" : "error"}Background`;
    this.item.backgroundColor = isFailed ? new vscode.ThemeColor(colour) : undefined;
    const lines = [
      ...this.snooze(),
      ...(server ? this.serverDetails(server) : []),
      ...(server && state.kind === "off" ? ["Draft: none"] : this.engineDetails(state, server !== undefined)),
      ...(state.kind === "ready" || server ? this.figures() : []),
    ];
    const tooltip = new vscode.MarkdownString();
    for (const line of lines) tooltip.appendText(line).appendMarkdown("\n\n");
    // `appendText` makes every space a non-breaking one, and a long line would then break inside a word.
    this.item.tooltip = new vscode.MarkdownString(tooltip.value.replaceAll("&nbsp;", " "));
  }

  noteBusy(isBusy: boolean): void {
    // Most answers take less time than a spinner needs to be anything but a flicker.
    clearTimeout(this.busyTimer);
    if (isBusy) this.busyTimer = setTimeout(() => this.showBusy(true), 250);
    else if (this.isBusy) this.showBusy(false);
  }

  dispose(): void {
    clearTimeout(this.busyTimer);
    this.item.dispose();
  }

  private showBusy(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.update();
  }

  private text(state: EngineState): string {
    switch (state.kind) {
      case "off":
        return "$(circle-slash) Draftline off";
      case "loading":
        return "$(loading~spin) Draftline loading";
      case "failed":
        return this.service.needsDownload ? "$(cloud-download) Set up Draftline" : "$(error) Draftline failed";
      case "asleep":
        return this.pause.until === undefined ? "$(zap) Draftline idle" : PAUSED;
      case "ready":
        return this.pause.until === undefined
          ? `$(${this.isBusy ? "loading~spin" : "zap"}) Draftline ${this.speed()}`
          : PAUSED;
    }
  }

  private textWith(server: ServerState): string {
    if (this.pause.until !== undefined && !this.isBusy) return PAUSED;
    switch (server.kind) {
      case "connecting":
        return "$(loading~spin) Draftline connecting to server";
      case "failed":
        return canAnswer(this.service.state) ? "$(warning) Draftline draft only" : "$(error) Draftline server failed";
      case "ready":
        return `$(${this.isBusy ? "loading~spin" : "cloud-upload"}) Draftline on server · ${this.speed()}`;
    }
  }

  private speed(): string {
    const { tokS, draftAcceptance } = this.throughput;
    const figures = [
      tokS !== undefined && `${tokS.toFixed(tokS < 10 ? 1 : 0)} tok/s`,
      draftAcceptance !== undefined && `${Math.round(draftAcceptance * 100)}% drafts`,
    ].filter(Boolean);
    return figures.join(" · ") || (this.isBusy ? "busy" : "ready");
  }

  private snooze(): string[] {
    const { until = Infinity } = this.pause;
    return until < Infinity ? [`Snoozed until ${new Date(until).toLocaleTimeString([], { timeStyle: "short" })}`] : [];
  }

  private serverDetails(state: ServerState): string[] {
    const address = this.servers.server?.settings.address;
    if (state.kind === "failed")
      return [describeProblem(state.problem), ...(address ? ["Draftline keeps trying it."] : [])];
    if (state.kind === "connecting" || !address) return ["Connecting to the server."];
    return [`Your code is sent to ${address.host}.`, `Target: ${describeServer(state.info, address)}`];
  }

  private engineDetails(state: EngineState, isDraftOnly: boolean): string[] {
    switch (state.kind) {
      case "off":
        return ["Completions are off. Click to turn them on."];
      case "loading":
        return [state.draftAnswers ? "Loading the target. The draft is answering." : "Loading the models."];
      case "asleep":
        return ["The models are unloaded, to free memory. The next key that needs them brings them back."];
      case "failed":
        return [describeProblem(state.problem), ...(state.willRetry ? ["Draftline will restart it shortly."] : [])];
      case "ready": {
        const { info } = state;
        const draft = isDraftOnly ? info.target : info.draft;
        return [
          ...(isDraftOnly ? [] : [`Target: ${describeModel(info.target)}`]),
          `Draft: ${draft ? describeModel(draft) : "none"}`,
          `Device: ${describeDevice(info)}`,
          ...limitationsOf(info),
          ...this.service.remarks,
        ];
      }
    }
  }

  private figures(): string[] {
    const { lastSummary } = this.throughput;
    return [
      ...describeAcceptance(this.acceptance, this.throughput),
      ...(lastSummary ? [formatSummary(lastSummary)] : []),
    ];
  }
}

const PAUSED = "$(debug-pause) Draftline paused";
