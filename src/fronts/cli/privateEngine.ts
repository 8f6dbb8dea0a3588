// The model flags that commands share, and an engine that lives for one command.
import { fileURLToPath } from "node:url";
import { Option, type Command } from "commander";
import { SPECULATION_MODES, type Speculation } from "../../protocol/backend";
import { GPU_CHOICES, type EngineInfo, type ModelFile } from "../../protocol/engine";
import { EngineProcess } from "../../backends/daemon/engineProcess";
import { loadWithFallback } from "../../backends/daemon/gpuFallback";
import { fileOf, resolveModels, type ModelChoice } from "../../backends/modelChoice";
import { refuseUnusableSystem } from "../../session/system";
import { DEFAULT_MODEL } from "../../storage/catalogue";
import { ModelStore } from "../../storage/modelStore";
import { showProgress } from "./progress";
import { withServerFlags, type ServerFlags } from "./server";

export interface ModelFlags extends ModelChoice, ServerFlags {
  readonly speculation: Speculation;
}

export function withModelFlags(command: Command): Command {
  command
    .option("--model <model>", "a catalogue name, a GGUF path or hf:owner/repo[@revision][/file]", DEFAULT_MODEL)
    .option("--draft-model <model>", 'likewise, or "none"; "auto" is the catalogue\'s draft for the model', "auto")
    .addOption(new Option("--speculation <mode>", "where drafts come from").choices(SPECULATION_MODES).default("auto"))
    .addOption(new Option("--gpu <back-end>", "which GPU back end to use").choices(GPU_CHOICES).default("auto"));
  return withServerFlags(command);
}

export async function obtainModel(name: string): Promise<ModelFile> {
  const store = new ModelStore();
  await refuseFutileDownload(store, name);
  return fileOf(name, await store.obtain(name, { onProgress: showProgress() }));
}

export async function refuseFutileDownload(store: ModelStore, name: string): Promise<void> {
  if ((await store.locate(name)) === undefined) refuseUnusableSystem();
}

export async function withEngine<T>(
  choice: ModelChoice,
  use: (engine: EngineProcess, info: EngineInfo) => Promise<T>,
): Promise<T> {
  const options = await resolveModels(choice, async (name) => (await obtainModel(name)).path);
  const { engine, info } = await loadWithFallback({ options }, () => new EngineProcess(ENGINE_PATH));
  try {
    if (info.fallback) process.stderr.write(`draftline: ${info.fallback}\n`);
    if (info.draftSetAside) process.stderr.write(`draftline: the draft model was set aside. ${info.draftSetAside}\n`);
    return await use(engine, info);
  } finally {
    engine.stop();
  }
}

export const ENGINE_PATH = fileURLToPath(new URL("engine/dist/main.mjs", import.meta.url));
