// Keeps the engine in step with the settings, and tells the user when it cannot run.
import * as vscode from "vscode";
import { describeProblem, type ProblemData } from "../protocol/problem";
import type { EngineService } from "../service/engineService";
import { downloadLabel, plainNotice } from "./download";
import { isEnabledAnywhere, readModelChoice } from "./settings";

export class EngineControl {
  private borrowers = 0;
  private running: string | undefined;
  private readonly listener = vscode.workspace.onDidChangeConfiguration((change) => {
    // The engine's caches may hold text that is now ruled out.
    if (["exclude", "projectContext"].some((name) => change.affectsConfiguration(`draftline.${name}`))) this.restart();
    else if (change.affectsConfiguration("draftline")) this.follow();
  });

  constructor(private readonly service: EngineService) {
    service.on("state", (state) => {
      if (state.kind === "failed" && !state.willRetry) void announce(state.problem);
    });
    this.follow();
  }

  restart(): void {
    this.running = undefined;
    this.follow();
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

  private follow(): void {
    const choice = isEnabledAnywhere() || this.borrowers > 0 ? readModelChoice() : null;
    if (JSON.stringify(choice) === this.running) return;
    this.running = JSON.stringify(choice);
    if (choice) void this.service.start(choice);
    else this.service.stop();
  }
}

async function announce(problem: ProblemData): Promise<void> {
  const settings = { title: "Open Settings", command: "draftline.openSettings" };
  const action =
    problem.code === "model-not-downloaded"
      ? await vscode.window.showInformationMessage(
          plainNotice(`Draftline needs its models. ${problem.message}`),
          { title: downloadLabel(), command: "draftline.downloadModels" },
          settings,
        )
      : await vscode.window.showErrorMessage(plainNotice(`Draftline: ${describeProblem(problem)}`), settings, {
          title: "Restart Engine",
          command: "draftline.restartEngine",
        });
  if (action) await vscode.commands.executeCommand(action.command);
}
