// Our side of a replay: the completer and the engine that the editor uses.
import { fileURLToPath } from "node:url";
import { snapshotOf, type Snapshot } from "../src/features/completion/anchor";
import { REST_MS, type CompleterOptions } from "../src/features/completion/answer";
import { Completer, type CompleterHooks } from "../src/features/completion/completer";
import type { Backend } from "../src/protocol/backend";
import type { EngineInfo, LoadOptions } from "../src/protocol/engine";
import { problemFrom } from "../src/protocol/problem";
import { EngineProcess } from "../src/backends/daemon/engineProcess";
import type { State } from "./keystrokes";
import type { Side } from "./typists";

export type Engine = EngineProcess & Disposable & { readonly info: EngineInfo };

export async function startEngine(options: LoadOptions): Promise<Engine> {
  const engine = new EngineProcess(fileURLToPath(new URL("../dist/engine/dist/main.mjs", import.meta.url)));
  const info = await engine.request("load", options);
  return Object.assign(engine, { info, [Symbol.dispose]: () => engine.stop() });
}

export function draftlineSide(
  engine: EngineProcess,
  options: CompleterOptions,
  hooks?: CompleterHooks,
  backend: Backend = engine,
): Side {
  const completer = new Completer(backend, hooks);
  let resting: NodeJS.Timeout | undefined;
  function rest(state: State): void {
    clearTimeout(resting);
    resting = setTimeout(() => completer.rest(snapshotAt(state), options), REST_MS);
  }
  return {
    rest,
    async ask(state) {
      rest(state);
      const answer = await completer.suggest(snapshotAt(state), options);
      const { suggestion, completion, problem } = answer;
      if (problem) throw problemFrom(problem);
      if (!answer.suggestion && answer.reason === "superseded") return undefined;
      return {
        text: suggestion?.text ?? "",
        reachedEngine: completion !== undefined || answer.answeredBy === undefined,
        evaluatedTokens: completion?.evaluatedTokens ?? 0,
        promptTokensRead: completion?.prefilledTokens.target,
        gaveUp: completion?.implausible,
        byDraft: answer.answeredBy === "draft",
      };
    },
    async settle() {
      clearTimeout(resting);
      completer.stop();
      await engine.request("perf", {});
    },
    usage: () => engine.request("perf", {}),
  };
}

export function snapshotAt({ site: { file }, text, cursor }: State): Snapshot {
  return snapshotOf({ uri: file.path, path: file.path, languageId: file.languageId }, text, cursor);
}
