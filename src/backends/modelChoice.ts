// Turns the names that the user gave into the files that the engine loads.
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { GpuChoice, LayoutChoice, LoadOptions, ModelFile } from "../protocol/engine";
import { Problem, toProblemData, type ProblemData } from "../protocol/problem";
import type { ModelStore } from "../storage/modelStore";

/** In order of preference. The instruct model leads only if neither the target nor the draft is usable. */
export const ROLES = ["target", "draft", "instruct"] as const;
export type ModelRole = (typeof ROLES)[number];
export type ModelNames = Partial<Record<ModelRole, string>>;

export interface EnginePlan extends ModelNames {
  readonly gpu: GpuChoice;
  readonly layout?: LayoutChoice;
  readonly threads?: number;
  /** How long the models stay loaded with no request; 0 or absent is for ever. */
  readonly idleMs?: number;
}

export interface FoundModels {
  /** Absent if no model of the plan is usable. */
  readonly options?: LoadOptions;
  /** The role of the model that the engine loads as its target. */
  readonly leader?: ModelRole;
  readonly missing: readonly { readonly role: ModelRole; readonly name: string; readonly problem: ProblemData }[];
}

/** A file that passed its check, but that the engine could not load. */
export interface Unloadable {
  readonly file: ModelFile;
  readonly problem: ProblemData;
}

/** Whatever is usable gets used. Downloads nothing, and never rejects. */
export async function findModels(
  plan: EnginePlan,
  store: Pick<ModelStore, "locate">,
  unloadable?: Unloadable,
): Promise<FoundModels> {
  const files: Partial<Record<ModelRole, ModelFile>> = {};
  const missing: FoundModels["missing"][number][] = [];
  for (const role of ROLES) {
    const name = plan[role];
    if (name === undefined || (role === "instruct" && (files.target ?? files.draft))) continue;
    const path = await store.locate(name).catch(toProblemData);
    const file = typeof path === "string" ? { ...fileOf(name, path), stamp: await stampOf(path) } : undefined;
    const problem = file
      ? isDeepStrictEqual(file, unloadable?.file) && unloadable?.problem
      : (path ?? toProblemData(notDownloaded(name)));
    if (typeof problem === "object") missing.push({ role, name, problem });
    else files[role] = file;
  }
  const leader = ROLES.find((role) => files[role]);
  const target = leader && files[leader];
  const draft = files.target && files.draft;
  return {
    options: target && { target, draft, gpu: plan.gpu, layout: plan.layout, threads: plan.threads },
    leader,
    missing,
  };
}

export function notDownloaded(name: string): Problem {
  return new Problem(`${name} has not been downloaded.`, {
    code: "model-not-downloaded",
    remedy: `Run "Draftline: Set Up" or "draftline models add ${name}", or choose a GGUF file.`,
  });
}

export function fileOf(name: string, path: string): ModelFile {
  return { name: name.startsWith("ollama:") ? name : basename(name), path };
}

async function stampOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return `${stats?.size} ${stats?.mtimeMs}`;
}
