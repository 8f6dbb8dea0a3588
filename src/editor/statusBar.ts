// The status bar item: the engine's state, then its throughput and draft acceptance.
import * as vscode from "vscode";
import { describeDevice, describeModel, limitationsOf } from "../metrics/engineNotes";
import { describeAcceptance, type AcceptanceCounts } from "../metrics/sessionSummary";
import { formatSummary } from "../metrics/summary";
import type { Throughput } from "../metrics/throughput";
import { describeProblem } from "../protocol/problem";
import type { EngineState } from "../protocol/supervisor";
import type { EngineService } from "../service/engineService";
import type { Pause } from "./pause";

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  private isBusy = false;
  private busyTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly service: EngineService,
    private readonly pause: Pause,
    private readonly throughput: Throughput,
    private readonly acceptance: AcceptanceCounts,
  ) {
    this.item.name = "Draftline";
    this.item.command = "draftline.showMenu";
    service.on("state", () => this.update());
    pause.onDidChange(() => this.update());
    this.update();
    this.item.show();
  }

  update(): void {
    const { state } = this.service;
    this.item.text = this.text(state);
    const isFailed = state.kind === "failed" && !this.service.needsDownload;
    this.item.backgroundColor = isFailed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    const tooltip = new vscode.MarkdownString();
    for (const line of this.details(state)) tooltip.appendText(line).appendMarkdown("\n\n");
    this.item.tooltip = tooltip;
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
      case "ready": {
        if (this.pause.until !== undefined) return PAUSED;
        const { tokS, draftAcceptance } = this.throughput;
        const figures = [
          tokS !== undefined && `${tokS.toFixed(tokS < 10 ? 1 : 0)} tok/s`,
          draftAcceptance !== undefined && `${Math.round(draftAcceptance * 100)}% drafts`,
        ].filter(Boolean);
        const [icon, word] = this.isBusy ? ["loading~spin", "busy"] : ["zap", "ready"];
        return `$(${icon}) Draftline ${figures.join(" · ") || word}`;
      }
    }
  }

  private details(state: EngineState): string[] {
    switch (state.kind) {
      case "off":
        return ["Completions are off. Click to turn them on."];
      case "loading":
        return [state.draftAnswers ? "Loading the target. The draft is answering." : "Loading the models."];
      case "asleep":
        return ["The models are unloaded, to free memory. The next key brings them back."];
      case "failed":
        return [describeProblem(state.problem), ...(state.willRetry ? ["Draftline will restart it shortly."] : [])];
      case "ready": {
        const { info } = state;
        const { lastSummary } = this.throughput;
        const { until = Infinity } = this.pause;
        return [
          ...(until < Infinity
            ? [`Snoozed until ${new Date(until).toLocaleTimeString([], { timeStyle: "short" })}`]
            : []),
          `Target: ${describeModel(info.target)}`,
          `Draft: ${info.draft ? describeModel(info.draft) : "none"}`,
          `Device: ${describeDevice(info)}`,
          ...limitationsOf(info),
          ...this.service.remarks,
          ...describeAcceptance(this.acceptance, this.throughput),
          ...(lastSummary ? [formatSummary(lastSummary)] : []),
        ];
      }
    }
  }
}

const PAUSED = "$(debug-pause) Draftline paused";
