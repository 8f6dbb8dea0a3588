// Keeps the engine in step with the settings, and tells the user when it cannot run.
import * as vscode from "vscode";
import { problemFrom } from "../../protocol/problem";
import type { EngineState, Intent } from "../../protocol/supervisor";
import type { LocalEngine } from "../../backends/daemon/localEngine";
import { OPEN_SETTINGS, RUN_DIAGNOSTICS, showProblem, showWarning } from "./notice";
import { isEnabledAnywhere, readIdleMs, readLocalChoice } from "./settings";

export class EngineControl {
  private borrowers = 0;
  private running: { readonly choice: string; readonly idleMs: number } | undefined;
  private toldFallback: string | undefined;
  private readonly listener = vscode.workspace.onDidChangeConfiguration((change) => {
    // The engine's caches may hold text that is now ruled out.
    if (["exclude", "projectContext"].some((name) => change.affectsConfiguration(`draftline.${name}`)))
      this.service.forgetPrompts();
    if (change.affectsConfiguration("draftline")) this.follow();
  });

  constructor(private readonly service: LocalEngine) {
    service.hasFocus = () => vscode.window.state.focused;
    service.on("state", (state, shouldTell) => this.tell(state, shouldTell));
    this.follow();
  }

  /** Looks for the models again, as after a download. */
  refresh(intent: Intent = "change"): void {
    this.follow(intent);
  }

  /** The palette's commands need the engine even while inline completions are off. */
  async withEngine<T>(use: () => Promise<T>): Promise<T> {
    this.borrowers++;
    this.follow();
    try {
      return await use();
    } finally {
      this.borrowers--;
      this.follow();
    }
  }

  dispose(): void {
    this.listener.dispose();
  }

  private follow(forced?: Intent): void {
    const { running, service } = this;
    const [choice, idleMs] = [readLocalChoice(), readIdleMs()];
    if (!choice || (!isEnabledAnywhere() && this.borrowers === 0)) {
      this.running = undefined;
      return running && service.stop();
    }
    this.running = { choice: JSON.stringify(choice), idleMs };
    const isChanged = running !== undefined && running.choice !== this.running.choice;
    if (forced || isChanged || running?.idleMs !== idleMs)
      void service.start({ ...choice, idleMs }, forced ?? (isChanged ? "change" : "join"));
  }

  private tell(state: EngineState, shouldTell: boolean): void {
    if (state.kind === "ready" && state.info.fallback !== this.toldFallback) {
      this.toldFallback = state.info.fallback;
      if (shouldTell && this.toldFallback) void showWarning(this.toldFallback, RUN_DIAGNOSTICS);
    }
    if (!shouldTell || state.kind !== "failed" || state.willRetry || this.service.needsDownload) return;
    const { problem } = state;
    const reload = { title: "Reload Window", command: "workbench.action.reloadWindow" };
    const restart = { title: "Restart Engine", command: "draftline.restartEngine" };
    const actions = problem.code === "outdated" ? [reload] : [OPEN_SETTINGS, restart, RUN_DIAGNOSTICS];
    void showProblem(problemFrom(problem), ...actions);
  }
}
