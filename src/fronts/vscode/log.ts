// The output channel. It is kept on disk, so none of the user's text goes into it.
import * as vscode from "vscode";
import { describeDevice, describeModel, limitationsOf } from "../../metrics/engineNotes";
import { formatPerf } from "../../metrics/perf";
import { formatSummary } from "../../metrics/summary";
import type { Completion, CompletionRequest } from "../../protocol/backend";
import type { PerfReport } from "../../protocol/engine";
import { describeProblem, type ProblemData } from "../../protocol/problem";
import type { EngineState } from "../../protocol/supervisor";
import { describeServer } from "../../backends/remote/address";
import type { ServerState } from "../../backends/remote/remoteBackend";

export class Log {
  private readonly channel = vscode.window.createOutputChannel("Draftline", { log: true });
  private lastServerLine: string | undefined;

  show(): void {
    this.channel.show(true);
  }

  engineState(state: EngineState, remarks: readonly string[]): void {
    if (state.kind === "failed") this.problem(state.problem);
    if (state.kind === "asleep") this.channel.info("The models were unloaded after the idle time.");
    if (state.kind !== "ready") return;
    const { info } = state;
    this.channel.info(`Device: ${describeDevice(info)}`);
    this.channel.info(`Target: ${describeModel(info.target)}`);
    if (info.draft) this.channel.info(`Draft: ${describeModel(info.draft)}`);
    for (const limitation of [...limitationsOf(info), ...remarks]) this.channel.warn(limitation);
  }

  /** A server that stays down is tried again and again, which is logged only once. */
  serverState(state: ServerState | undefined, address: URL | undefined): void {
    const line =
      state?.kind === "failed"
        ? describeProblem(state.problem)
        : state?.kind === "ready" && address && `Server: ${describeServer(state.info, address)}`;
    if (line && line !== this.lastServerLine) this.channel[state?.kind === "failed" ? "warn" : "info"](line);
    this.lastServerLine = line || undefined;
  }

  completion(completion: Completion, purpose: CompletionRequest["purpose"] | "palette"): void {
    const { summary, answeredBy, prefilledTokens, promptTokens, passages, problem } = completion;
    const neverBegan = summary.finishReason === "cancel" && summary.tokenCount === 0;
    if (purpose === "check" && summary.draftedTokens > 0) {
      this.channel.info(
        `The target checked the draft: ${summary.acceptedDraftTokens} of ${summary.draftedTokens} tokens agree`,
      );
    }
    const level = purpose === "palette" || (purpose === "keystroke" && !neverBegan) ? "info" : "debug";
    // A server need not say how much of the prompt it had cached.
    const read = promptTokens > 0 ? `, ${prefilledTokens[answeredBy]} of ${promptTokens} prompt tokens read` : "";
    const context = passages > 0 ? `, passages of other files: ${passages}` : "";
    this.channel[level](`${VERBS[purpose]} by the ${answeredBy}${read}${context}`);
    this.channel[level](formatSummary(summary));
    if (problem) this.problem(problem);
  }

  perf({ models }: PerfReport): void {
    for (const { role, name, data } of models)
      this.channel.info(`Perf data of the ${role}, ${name}:\n${formatPerf(data)}`);
  }

  sessionSummary(lines: readonly string[]): void {
    this.channel.info(["Session summary:", ...lines].join("\n"));
  }

  problem(problem: ProblemData): void {
    this.channel.error(describeProblem(problem));
  }

  debug(message: string): void {
    this.channel.debug(message);
  }

  dispose(): void {
    this.channel.dispose();
  }
}

const VERBS = { keystroke: "Answered", palette: "Command answered", check: "Checked", lookAhead: "Looked ahead" };
