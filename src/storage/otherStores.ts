// The models that Ollama and LM Studio have downloaded. Their files are only ever read.
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, sep } from "node:path";
import * as v from "valibot";
import { absolutePath } from "./modelName";
import { modelMissing } from "./problems";
import { readRecord } from "./records";

interface OtherModel {
  readonly name: string;
  readonly status: "ollama" | "lmstudio";
  readonly bytes: number;
}

export async function modelsOfOtherPrograms(): Promise<OtherModel[]> {
  const files = [
    ...[...(await ollamaModels())].map(([name, path]) => ({ name: `ollama:${name}`, status: "ollama" as const, path })),
    ...(await lmStudioFiles()).map((path) => ({ name: path, status: "lmstudio" as const, path })),
  ];
  const found = await Promise.all(
    files.map(async ({ path, ...model }) => {
      const stats = await stat(path).catch(() => undefined);
      return stats?.isFile() && !NOT_FOR_TEXT.test(basename(model.name)) ? [{ ...model, bytes: stats.size }] : [];
    }),
  );
  return found.flat();
}

/** Looked up anew each time, since `ollama pull` moves a name to another file. */
export async function ollamaPath(name: string): Promise<string> {
  const models = await ollamaModels();
  const path = models.get(name) ?? models.get(`${name}:latest`);
  if (path) return path;
  const remedy = `Run "ollama pull ${name}", or set OLLAMA_MODELS to its folder. "draftline models list" shows those that were found.`;
  throw modelMissing(`Ollama has no GGUF model named "${name}" on this computer.`, remedy);
}

/** Maps each name that Ollama shows to its weights file. Each model has a manifest at HOST/NAMESPACE/MODEL/TAG. */
async function ollamaModels(): Promise<Map<string, string>> {
  const { OLLAMA_MODELS } = process.env;
  const stores = OLLAMA_MODELS ? [OLLAMA_MODELS] : ["~/.ollama/models", "/usr/share/ollama/.ollama/models"];
  const models = new Map<string, string>();
  for (const store of stores.map(absolutePath)) {
    for (const path of await pathsUnder(join(store, "manifests"), 4)) {
      const [host, namespace, model, tag] = path.split(sep).slice(-4);
      const name = `${host}/${namespace}/${model}:${tag}`.replace(/^registry\.ollama\.ai\/(?:library\/)?/, "");
      const { layers = [] } = (await readRecord(path, MANIFEST)) ?? {};
      const weights = layers.find(({ mediaType }) => mediaType === "application/vnd.ollama.image.model");
      if (weights && !models.has(name)) models.set(name, join(store, "blobs", weights.digest.replace(":", "-")));
    }
  }
  return models;
}

/** LM Studio keeps its models at PUBLISHER/MODEL/FILE. */
async function lmStudioFiles(): Promise<string[]> {
  const homes = [join(homedir(), ".lmstudio"), join(homedir(), ".cache", "lm-studio")];
  const files = homes.map(async (home) => {
    const moved = (await readRecord(join(home, "settings.json"), LM_STUDIO_SETTINGS))?.downloadsFolder;
    return pathsUnder(moved ? absolutePath(moved) : join(home, "models"), 3);
  });
  return [...new Set((await Promise.all(files)).flat())].filter((path) => /\.gguf$/i.test(path));
}

async function pathsUnder(folder: string, depth: number): Promise<string[]> {
  const paths = (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
  return depth === 1 ? paths : (await Promise.all(paths.map((path) => pathsUnder(path, depth - 1)))).flat();
}

/** Image encoders, embedding models, and the later parts of a split model. */
const NOT_FOR_TEXT = /mmproj|embed|-(?!00001)\d{5}-of-\d{5}\.gguf$/i;
const MANIFEST = v.object({
  layers: v.array(v.object({ mediaType: v.string(), digest: v.pipe(v.string(), v.regex(/^sha256:[0-9a-f]+$/)) })),
});
const LM_STUDIO_SETTINGS = v.object({ downloadsFolder: v.optional(v.string()) });
