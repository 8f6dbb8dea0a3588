// Works out what a model's name stands for: a catalogue entry, a file in a hub repository, or a local path.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { badInput } from "../protocol/problem";
import { CATALOGUE, catalogueEntry, type CatalogueEntry } from "./catalogue";
import { modelMissing } from "./problems";

export function parseModelName(text: string): ModelName {
  const name = text.trim();
  const entry = catalogueEntry(name.toLowerCase());
  if (entry) return { kind: "catalogue", entry };
  if (name.startsWith("hf:")) return parseHubName(name);
  const looksLikePath = /[/\\]|\.(gguf|safetensors|bin)$/i.test(name);
  if (name !== "" && !/^https?:/.test(name) && (looksLikePath || existsSync(absolutePath(name)))) {
    return { kind: "local", path: absolutePath(name) };
  }
  const names = CATALOGUE.map(({ name }) => name).join(", ");
  const remedy = `Use the path of a GGUF file, ${HUB_FORM}, or one of: ${names}.`;
  throw modelMissing(`There is no model named "${name}".`, remedy);
}

type ModelName =
  | { readonly kind: "catalogue"; readonly entry: CatalogueEntry }
  | { readonly kind: "local"; readonly path: string }
  | HubName;

export interface HubName {
  readonly kind: "hub";
  readonly repository: string;
  readonly revision: string;
  readonly file?: string;
}

/** No shell has expanded `~` in a path that comes from a setting. */
export function absolutePath(path: string): string {
  return resolve(/^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path);
}

const HUB_FORM = "hf:owner/repo[@revision][/file]";
const HUB_NAME = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[^/]*))?(?:\/(.+)?)?$/;

function parseHubName(name: string): ModelName {
  const [, repository, revision, file] = HUB_NAME.exec(name) ?? [];
  if (repository === undefined) throw badInput(`"${name}" does not name a hub model.`, `Write it as ${HUB_FORM}.`);
  const entry = CATALOGUE.find(
    (entry) =>
      entry.repository.toLowerCase() === repository.toLowerCase() &&
      // Only the pinned checkpoint can be converted, so it also stands for its repository's main branch.
      (revision === undefined || revision === entry.revision || (revision === "main" && entry.companions.length > 0)) &&
      (file === undefined ? entry.companions.length > 0 : file === entry.weights.path),
  );
  return entry ? { kind: "catalogue", entry } : { kind: "hub", repository, revision: revision ?? "main", file };
}
