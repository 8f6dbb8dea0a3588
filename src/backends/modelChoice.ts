// Turns the names that the user gave into the files that the engine loads.
import { basename } from "node:path";
import { serverModel } from "../protocol/backend";
import type { GpuChoice, LoadOptions, ModelFile } from "../protocol/engine";
import { Problem } from "../protocol/problem";
import { catalogueEntry, draftFor } from "../storage/catalogue";
import type { ModelStore } from "../storage/modelStore";
import type { RemoteBackend } from "./remote/remoteBackend";

export interface ModelChoice {
  readonly model: string;
  /** "auto" is the catalogue's draft for `model`, if it has one. */
  readonly draftModel: string;
  readonly gpu: GpuChoice;
  readonly threads?: number;
}

export async function resolveModels(
  choice: ModelChoice,
  find: (name: string) => Promise<string>,
): Promise<LoadOptions> {
  const target = fileOf(choice.model, await find(choice.model));
  const draftName = draftNameOf(choice);
  const draft = draftName === undefined ? undefined : fileOf(draftName, await find(draftName));
  return { target, draft, gpu: choice.gpu, threads: choice.threads };
}

export interface StoredModels {
  readonly options: LoadOptions;
  /** Set when only the draft has been downloaded, which then takes the target's place. */
  readonly missingTarget?: string;
}

/** Downloads nothing. */
export async function locateModels(choice: ModelChoice, store: Pick<ModelStore, "locate">): Promise<StoredModels> {
  const find = async (name: string): Promise<string> =>
    (await store.locate(name)) ?? Promise.reject(notDownloaded(name));
  const draftName = draftNameOf(choice);
  if (draftName === undefined || (await store.locate(choice.model)) || !(await store.locate(draftName)))
    return { options: await resolveModels(choice, find) };
  const options = await resolveModels({ ...choice, model: draftName, draftModel: "none" }, find);
  return { options, missingTarget: basename(choice.model) };
}

export function notDownloaded(name: string): Problem {
  return new Problem(`${name} has not been downloaded.`, {
    code: "model-not-downloaded",
    remedy: `Run "Draftline: Set Up" or "draftline models add ${name}", or choose a GGUF file.`,
  });
}

export function draftNameOf({ model, draftModel }: Pick<ModelChoice, "model" | "draftModel">): string | undefined {
  if (draftModel === "auto") return draftFor(model);
  return draftModel === "none" || draftModel === "" ? undefined : draftModel;
}

/** "auto" is the target if the catalogue knows it for an instruct model. A chat template in the file proves nothing. */
export function instructNameOf({ model, instructModel }: { model: string; instructModel: string }): string | undefined {
  if (instructModel === "auto") return catalogueEntry(model)?.instruct ? model : undefined;
  return instructModel === "none" || instructModel === "" ? undefined : instructModel;
}

/** The instruct model for the palette's commands; undefined if the target is to be prompted as a base model. */
export async function modelForCommands(
  choice: { model: string; instructModel: string },
  server: Pick<RemoteBackend, "connect"> | undefined,
  obtain: (name: string) => Promise<ModelFile>,
): Promise<ModelFile | undefined> {
  if (server && choice.instructModel === "auto") {
    // A server tells nothing of its model but the name.
    const name = basename((await server.connect()).model);
    return /instruct|chat|-it\b/i.test(name) ? serverModel(name) : undefined;
  }
  const name = instructNameOf(choice);
  return name === undefined ? undefined : obtain(name);
}

/** What runs here when a server has the target: the draft, or the model itself if it has none. */
export function besideServer(choice: ModelChoice): ModelChoice | undefined {
  if (choice.draftModel === "none" || choice.draftModel === "") return undefined;
  return { ...choice, model: draftNameOf(choice) ?? choice.model, draftModel: "none" };
}

export function fileOf(name: string, path: string): ModelFile {
  return { name: basename(name), path };
}
