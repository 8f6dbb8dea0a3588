// Runs one job on the engine.
import { planCommand } from "../../../features/commands/plan";
import type { Selection } from "../../../features/commands/placement";
import { forAttempt } from "../../../features/commands/sampling";
import type { Task } from "../../../features/commands/tasks";
import type { Backend, Completion, OnProgress } from "../../../protocol/backend";
import type { ModelFile } from "../../../protocol/engine";
import { Problem, problemFrom } from "../../../protocol/problem";
import { fileOf, instructNameOf, modelForCommands } from "../../../backends/modelChoice";
import type { EngineControl } from "../engineControl";
import type { ServerControl } from "../server/serverControl";
import { readGenerationSettings, readModelChoice } from "../settings";
import { downloadWithConsent } from "../setup/download";

export interface Order {
  readonly task: Task;
  readonly input: string;
  readonly selection: Selection;
  readonly attempt: number;
}

export interface Outcome {
  readonly text: string;
  readonly isCutOff: boolean;
}

export class Generator {
  constructor(
    private readonly backend: Backend,
    private readonly control: EngineControl,
    private readonly servers: ServerControl,
    private readonly onGeneration: (generation: Completion) => void,
  ) {}

  /** Undefined if it was cancelled. `onText` gets the answer so far, fitted to its place. */
  async run(
    { task, input, selection, attempt }: Order,
    abort: AbortController,
    onText: (text: string, tokS: number) => void,
  ): Promise<Outcome | undefined> {
    const { instructModel, speculation, sampling } = readGenerationSettings();
    const obtain = async (name: string): Promise<ModelFile> => {
      const path = await downloadWithConsent(name);
      if (path === undefined) abort.abort();
      return fileOf(name, path ?? "");
    };
    const namesOwnModel = instructNameOf({ model: "", instructModel }) !== undefined;
    const server = namesOwnModel ? undefined : await this.servers.whenSet();
    const model = await modelForCommands({ ...readModelChoice(), instructModel }, server, obtain);
    if (abort.signal.aborted) return undefined;
    const job = planCommand(task, input, selection, { model, speculation, sampling: forAttempt(sampling, attempt) });

    const onProgress: OnProgress = ({ text, tokS }) => onText(job.textOf({ text }), tokS);
    const generation = await this.control.withEngine(() =>
      this.backend.generate(job.request, abort.signal, onProgress),
    );
    this.onGeneration(generation);
    const { problem, summary } = generation;
    if (problem) throw problemFrom(problem);
    if (abort.signal.aborted) return undefined;
    const text = job.textOf(generation);
    if (text !== "") return { text, isCutOff: summary.finishReason === "length" };
    throw new Problem("The model's answer was empty.", {
      code: "decode-failed",
      remedy: "Try again, or reword the instruction.",
    });
  }
}
