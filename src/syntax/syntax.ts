// The way into syntax trees: puts questions to the thread that holds them, one at a time.
import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Answers } from "./answers";

export type { ProjectText, Renamable } from "./answers";
export type { AddedParameter, Argument } from "./calls";
export { syntaxLanguageOf } from "./languages";

type Question = keyof Answers;
type AnswerTo<Name extends Question> = Awaited<ReturnType<Answers[Name]>>;

export class Syntax {
  private worker: Worker | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly distFolder: string) {}

  /** A question whose signal has fired by its turn is never asked. Rejects then, and if the thread fails. */
  ask<Name extends Question>(
    name: Name,
    args: Parameters<Answers[Name]>,
    signal?: AbortSignal,
  ): Promise<AnswerTo<Name>> {
    const turn = this.lastTurn.then(() => (signal?.throwIfAborted(), this.put(name, args)));
    this.lastTurn = turn.catch(() => undefined);
    return turn as Promise<AnswerTo<Name>>;
  }

  private async put(name: Question, args: unknown[]): Promise<unknown> {
    const folder = join(this.distFolder, "syntax");
    const worker = (this.worker ??= new Worker(join(folder, "worker.js"), { workerData: folder, execArgv: [] }));
    clearTimeout(this.idleTimer);
    worker.ref();
    worker.postMessage({ name, args });
    try {
      const [answer] = (await once(worker, "message", { signal: AbortSignal.timeout(HUNG_MS) })) as unknown[];
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      worker.unref();
      return answer;
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}

/** The sessions of one process share a thread, since each grammar takes long to load. */
export function syntaxIn(distFolder: string): Syntax {
  const syntax = shared.get(distFolder) ?? new Syntax(distFolder);
  shared.set(distFolder, syntax);
  return syntax;
}

const shared = new Map<string, Syntax>();

const HUNG_MS = 20_000;
/** WebAssembly's memory never shrinks, so only ending the thread gives it back. */
const IDLE_MS = 10 * 60_000;
