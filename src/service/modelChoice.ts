// Turns the names that the user gave into the files that the engine loads.
import { basename } from "node:path";
import type { GpuChoice, LoadOptions, ModelFile } from "../protocol/engine";
import { draftFor } from "../storage/catalogue";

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
  const fileOf = async (name: string): Promise<ModelFile> => ({ name: basename(name), path: await find(name) });
  const target = await fileOf(choice.model);
  const draftName = draftNameOf(choice);
  const draft = draftName === undefined ? undefined : await fileOf(draftName);
  return { target, draft, gpu: choice.gpu, threads: choice.threads };
}

export function draftNameOf({ model, draftModel }: Pick<ModelChoice, "model" | "draftModel">): string | undefined {
  if (draftModel === "auto") return draftFor(model);
  return draftModel === "none" || draftModel === "" ? undefined : draftModel;
}
