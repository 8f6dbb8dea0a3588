// The engine process: answers its parent's requests, and ends when the parent goes.
import {
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
  ResponseError,
  type CancellationToken,
} from "vscode-jsonrpc/node";
import type { OnProgress } from "../protocol/backend";
import { PROGRESS_NOTIFICATION, type EngineRequests, type ProgressNotification } from "../protocol/engine";
import { toProblemData } from "../protocol/problem";
import { Engine } from "./engine";

const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
let loaded: Engine | undefined;

serve("load", async (options) => {
  loaded = await Engine.load(options);
  return loaded.info;
});
serve("complete", ({ request, streamId }, signal) => engine().complete(request, signal, streamTo(streamId)));
serve("generate", ({ request, streamId }, signal) => engine().generate(request, signal, streamTo(streamId)));
serve("warm", async (request, signal) => {
  await engine().warm(request, signal);
  return null;
});
serve("perf", () => engine().perf());

// Ctrl+C reaches every process in the terminal, and it is the parent's to handle.
process.on("SIGINT", () => undefined);
// An orderly exit would wait for the batch or the load in flight, and there is nothing to save.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
connection.listen();

function serve<Method extends keyof EngineRequests>(
  method: Method,
  handle: (params: EngineRequests[Method]["params"], signal: AbortSignal) => Promise<EngineRequests[Method]["result"]>,
): void {
  connection.onRequest(method, async (params: EngineRequests[Method]["params"], token: CancellationToken) => {
    const abort = new AbortController();
    if (token.isCancellationRequested) abort.abort();
    token.onCancellationRequested(() => abort.abort());
    try {
      return await handle(params, abort.signal);
    } catch (error) {
      const problem = toProblemData(error);
      return new ResponseError(1, problem.message, problem);
    }
  });
}

function engine(): Engine {
  if (!loaded) throw new Error("No model is loaded.");
  return loaded;
}

function streamTo(streamId: number): OnProgress {
  return (progress) =>
    void connection.sendNotification(PROGRESS_NOTIFICATION, { streamId, progress } satisfies ProgressNotification);
}
