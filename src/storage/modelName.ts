// Works out what a model's name stands for: a catalogue entry, a file on the hub, a model of Ollama's or a local path.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { badInput } from "../protocol/problem";
import { CATALOGUE, catalogueEntry, type CatalogueEntry } from "./catalogue";
import { modelMissing } from "./problems";

export function parseModelName(text: string): ModelName {
  const name = text.trim();
  const entry = catalogueEntry(name.toLowerCase());
  if (entry) return { kind: "catalogue", entry };
  if (HUB_START.test(name)) return parseHubName(name);
  if (name.startsWith("ollama:")) return { kind: "ollama", name: name.slice("ollama:".length) };
  const looksLikePath = /[/\\]|\.(gguf|safetensors|bin)$/i.test(name);
  if (name !== "" && !/^https?:/.test(name) && (looksLikePath || existsSync(absolutePath(name)))) {
    return { kind: "local", path: absolutePath(name) };
  }
  const names = CATALOGUE.map(({ name }) => name).join(", ");
  const remedy = `Use the path of a GGUF file, ${HUB_FORM}, a model page's address, ollama:NAME, or one of: ${names}.`;
  throw modelMissing(`There is no model named "${name}".`, remedy);
}

type ModelName =
  | { readonly kind: "catalogue"; readonly entry: CatalogueEntry }
  | { readonly kind: "local"; readonly path: string }
  | { readonly kind: "ollama"; readonly name: string }
  | HubName;

export interface HubName {
  readonly kind: "hub";
  readonly repository: string;
  readonly revision: string;
  readonly file?: string;
  /** As "Q4_K_M", in place of a file. */
  readonly quantisation?: string;
}

/** No shell has expanded `~` in a path that comes from a setting. */
export function absolutePath(path: string): string {
  return resolve(/^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path);
}

/** For a name that is typed where only the hub can be meant. */
export function asHubName(text: string): string {
  return HUB_START.test(text.trim()) || /^https?:/.test(text.trim()) ? text.trim() : `hf:${text.trim()}`;
}

const HUB_FORM = "hf:owner/repo[@revision][/file or :quantisation]";
const HUB_START = /^hf:|^(?:https?:\/\/)?(?:www\.)?(?:huggingface|hf)\.co\//i;
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[^/:]*))?(?::([\w.-]+)|\/(.+)?)?$/;

/** A model page's address, a file's page or its download link, as what follows "hf:". */
function fromAddress(address: string): string {
  const { pathname, searchParams } = new URL(`https://hub/${address}`);
  const [owner, repository, view, revision, ...path] = pathname
    .slice(1)
    .split("/")
    .map((part) => unescape(part));
  const file = view === "tree" || path.length === 0 ? searchParams.get("show_file_info") : path.join("/");
  const isFileView = ["tree", "blob", "resolve"].includes(view ?? "") && revision;
  return `${owner}/${repository ?? ""}${isFileView ? `@${revision}` : ""}${file ? `/${file}` : ""}`;
}

function parseHubName(name: string): ModelName {
  const rest = name.replace(HUB_START, "");
  const spelled = /^hf:/i.test(name) ? rest.replace(/^\/\//, "") : fromAddress(rest);
  const [, repository, revision, quantisation, named] = HUB_NAME.exec(spelled) ?? [];
  if (repository === undefined) throw badInput(`"${name}" does not name a hub model.`, `Write it as ${HUB_FORM}.`);
  if (quantisation && !/^latest$|\.gguf$/i.test(quantisation))
    return { kind: "hub", repository, revision: revision ?? "main", quantisation: quantisation.toUpperCase() };
  const file = quantisation?.endsWith(".gguf") ? quantisation : named;
  const entry = CATALOGUE.find(
    (entry) =>
      entry.repository.toLowerCase() === repository.toLowerCase() &&
      // Only the pinned checkpoint can be converted, so it also stands for its repository's main branch.
      (revision === undefined || revision === entry.revision || (revision === "main" && entry.companions.length > 0)) &&
      (file === undefined ? entry.companions.length > 0 : file === entry.weights.path),
  );
  return entry ? { kind: "catalogue", entry } : { kind: "hub", repository, revision: revision ?? "main", file };
}
