// Owns the engine's life in the editor: starts it on the chosen models, and starts it again if it dies.
import { EventEmitter, once } from "node:events";
import type {
  Backend,
  Completion,
  CompletionRequest,
  GenerationRequest,
  OnProgress,
  WarmRequest,
} from "../protocol/backend";
import type { EngineInfo, PerfReport } from "../protocol/engine";
import { Problem, toProblemData, type ProblemData } from "../protocol/problem";
import type { ModelStore } from "../storage/modelStore";
import { EngineProcess } from "./engineProcess";
import { resolveModels, type ModelChoice } from "./modelChoice";

export type EngineState =
  | { readonly kind: "off" }
  | { readonly kind: "loading" }
  | { readonly kind: "ready"; readonly info: EngineInfo }
  | { readonly kind: "failed"; readonly problem: ProblemData; readonly willRetry: boolean };

export class EngineService extends EventEmitter<{ state: [EngineState]; busy: [boolean] }> implements Backend {
  state: EngineState = { kind: "off" };
  private engine: EngineProcess | undefined;
  private life = new AbortController();
  private retry: NodeJS.Timeout | undefined;
  private awaitedRequests = 0;

  constructor(
    private readonly enginePath: string,
    private readonly store: ModelStore,
    private readonly retryDelaysMs: readonly number[] = [2000, 5000, 20_000],
  ) {
    super();
  }

  /** Replaces any engine that is running. A failure shows in `state`. */
  start(choice: ModelChoice): Promise<void> {
    return this.launch(choice, 0);
  }

  stop(): void {
    this.end();
    this.enter({ kind: "off" });
  }

  dispose(): void {
    this.end();
  }

  complete(request: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const run = async (): Promise<Completion> => this.ready().complete(request, signal, onProgress);
    return request.purpose === "keystroke" ? this.whileBusy(run) : run();
  }

  /** Unlike a keystroke, this waits for models that are still loading. */
  async generate(request: GenerationRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    while (this.state.kind === "loading") await once(this, "state", { signal });
    return this.whileBusy(async () => this.ready().generate(request, signal, onProgress));
  }

  async warm(request: WarmRequest, signal: AbortSignal): Promise<void> {
    await this.ready().warm(request, signal);
  }

  async perf(): Promise<PerfReport> {
    return this.ready().request("perf", {});
  }

  private async launch(choice: ModelChoice, recentCrashes: number): Promise<void> {
    this.end();
    const { signal } = (this.life = new AbortController());
    this.enter({ kind: "loading" });
    let readyAt = Infinity;
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      this.end();
      const problem = toProblemData(error);
      const crashes = performance.now() - readyAt > STABLE_AFTER_MS ? 0 : recentCrashes;
      const delayMs = problem.code === "engine-stopped" ? this.retryDelaysMs[crashes] : undefined;
      if (delayMs !== undefined) this.retry = setTimeout(() => void this.launch(choice, crashes + 1), delayMs);
      this.enter({ kind: "failed", problem, willRetry: delayMs !== undefined });
    };
    try {
      const options = await resolveModels(choice, (name) => this.locate(name));
      signal.throwIfAborted();
      const engine = (this.engine = new EngineProcess(this.enginePath));
      void engine.ended.then(fail);
      const info = await engine.request("load", options);
      signal.throwIfAborted();
      readyAt = performance.now();
      this.enter({ kind: "ready", info });
    } catch (error) {
      fail(error);
    }
  }

  private async locate(name: string): Promise<string> {
    const path = await this.store.locate(name);
    if (path !== undefined) return path;
    throw new Problem(`${name} has not been downloaded.`, {
      code: "model-not-downloaded",
      remedy: 'Run "Draftline: Download Models", or set draftline.model to a GGUF file.',
    });
  }

  private ready(): EngineProcess {
    if (this.state.kind === "ready" && this.engine) return this.engine;
    if (this.state.kind === "failed") throw new Problem(this.state.problem.message, this.state.problem);
    throw new Problem(`The engine is ${this.state.kind === "off" ? "off" : "still loading"}.`, {
      code: "engine-stopped",
      remedy: "Try again once the status bar shows that Draftline is ready.",
    });
  }

  private async whileBusy<T>(work: () => Promise<T>): Promise<T> {
    if (this.awaitedRequests++ === 0) this.emit("busy", true);
    try {
      return await work();
    } finally {
      if (--this.awaitedRequests === 0) this.emit("busy", false);
    }
  }

  private end(): void {
    clearTimeout(this.retry);
    this.life.abort();
    this.engine?.stop();
    this.engine = undefined;
  }

  private enter(state: EngineState): void {
    this.state = state;
    this.emit("state", state);
  }
}

/** A crash after this long is taken for a new one, not one more in a row. */
const STABLE_AFTER_MS = 60_000;
