// Turns the names that the user gave into the files that the engine loads.
import { basename } from "node:path";
import type { GpuChoice, LoadOptions, ModelFile } from "../protocol/engine";
import { catalogueEntry, draftFor } from "../storage/catalogue";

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

export function draftNameOf({ model, draftModel }: Pick<ModelChoice, "model" | "draftModel">): string | undefined {
  if (draftModel === "auto") return draftFor(model);
  return draftModel === "none" || draftModel === "" ? undefined : draftModel;
}

/** "auto" is the target if the catalogue knows it for an instruct model. A chat template in the file proves nothing. */
export function instructNameOf({ model, instructModel }: { model: string; instructModel: string }): string | undefined {
  if (instructModel === "auto") return catalogueEntry(model)?.instruct ? model : undefined;
  return instructModel === "none" || instructModel === "" ? undefined : instructModel;
}

export function fileOf(name: string, path: string): ModelFile {
  return { name: basename(name), path };
}
