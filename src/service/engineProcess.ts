// One engine process and the connection to it. Every request settles, even if the process dies.
import { fork, type ChildProcess } from "node:child_process";
import {
  CancellationTokenSource,
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  ResponseError,
  type MessageConnection,
} from "vscode-jsonrpc/node";
import type {
  Backend,
  Completion,
  CompletionRequest,
  GenerationRequest,
  OnProgress,
  WarmRequest,
} from "../protocol/backend";
import { PROGRESS_NOTIFICATION, type EngineRequests, type ProgressNotification } from "../protocol/engine";
import { Problem, type ProblemData } from "../protocol/problem";

export class EngineProcess implements Backend {
  /** Says why the process ended, whoever ended it. */
  readonly ended: Promise<Problem>;
  private readonly child: ChildProcess;
  private readonly connection: MessageConnection;
  private readonly streams = new Map<number, OnProgress>();
  private nextStreamId = 0;

  constructor(enginePath: string) {
    this.child = fork(enginePath, [], {
      execArgv: [],
      // In the editor, the running program is Electron.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.connection = createMessageConnection(new IPCMessageReader(this.child), new IPCMessageWriter(this.child));
    this.connection.onNotification(PROGRESS_NOTIFICATION, ({ streamId, progress }: ProgressNotification) => {
      this.streams.get(streamId)?.(progress);
    });
    this.connection.listen();
    this.ended = whenEnded(this.child).finally(() => this.connection.dispose());
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  complete(request: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    return this.streaming(onProgress, (streamId) => this.request("complete", { streamId, request }, signal));
  }

  generate(request: GenerationRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    return this.streaming(onProgress, (streamId) => this.request("generate", { streamId, request }, signal));
  }

  async warm(request: WarmRequest, signal: AbortSignal): Promise<void> {
    await this.request("warm", request, signal);
  }

  async request<Method extends keyof EngineRequests>(
    method: Method,
    params: EngineRequests[Method]["params"],
    signal?: AbortSignal,
  ): Promise<EngineRequests[Method]["result"]> {
    const source = new CancellationTokenSource();
    // A dead process has nothing to cancel, and the attempt to tell it would fail.
    const cancel = (): void => (this.child.connected ? source.cancel() : undefined);
    signal?.addEventListener("abort", cancel);
    try {
      if (!this.child.connected) throw new Error("The engine is gone.");
      const reply = this.connection.sendRequest<EngineRequests[Method]["result"]>(method, params, source.token);
      if (signal?.aborted) cancel();
      return await reply;
    } catch (error) {
      const problem = error instanceof ResponseError ? (error.data as ProblemData | undefined) : undefined;
      if (problem) throw new Problem(problem.message, problem);
      this.stop();
      throw await this.ended;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  stop(): void {
    this.child.kill("SIGKILL");
  }

  private async streaming<T>(onProgress: OnProgress | undefined, send: (streamId: number) => Promise<T>): Promise<T> {
    const streamId = this.nextStreamId++;
    if (onProgress) this.streams.set(streamId, onProgress);
    try {
      return await send(streamId);
    } finally {
      this.streams.delete(streamId);
    }
  }
}

function whenEnded(child: ChildProcess): Promise<Problem> {
  let lastOutput = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (lastOutput = (lastOutput + text).slice(-4000)));
  return new Promise((resolve) => {
    const end = (how: string): void => {
      const clue = /^.*(?:GGML_ASSERT|Error\b|fatal).*$/m.exec(lastOutput)?.[0].trim().slice(0, 200);
      const remedy = "Restart it. If this keeps happening, choose a smaller model or turn the GPU off.";
      resolve(
        new Problem(`The engine stopped (${how}${clue ? `: ${clue}` : ""}).`, { code: "engine-stopped", remedy }),
      );
    };
    child.on("error", (error) => (child.pid === undefined ? end(error.message) : undefined));
    child.on("close", (code, signal) => end(signal ? `signal ${signal}` : `exit code ${String(code)}`));
  });
}
