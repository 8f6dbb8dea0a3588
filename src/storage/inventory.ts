// What the model store holds and what it could: for listing, adding and deleting models.
import { readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, Problem } from "../protocol/problem";
import { CATALOGUE, type ModelSource } from "./catalogue";
import { sizeOf } from "./download";
import { exclusively } from "./exclusively";
import { parseModelName } from "./modelName";
import type { ModelStore, ObtainOptions } from "./modelStore";
import { explainWriteFailure } from "./problems";
import { writeRecord } from "./records";
import { StoreLayout } from "./storeLayout";

export interface ListedModel {
  /** What settings, flags and `remove` take. */
  readonly name: string;
  /** A "local" file is the user's own and lies outside the store; it is "missing" once it has been moved. */
  readonly status: "stored" | "partial" | "available" | "local" | "missing";
  readonly bytes: number;
  /** What removing it deletes. */
  readonly owned: readonly string[];
}

export class Inventory {
  private readonly layout: StoreLayout;

  constructor(private readonly store: ModelStore) {
    this.layout = new StoreLayout(store.directory);
  }

  async list(): Promise<ListedModel[]> {
    const { layout } = this;
    const fromHub = await recordsIn<ModelSource & { name: string }>(layout.folder("names"), "weights");
    const named = await Promise.all([
      ...CATALOGUE.map((entry) => this.describe(entry.name, entry, [])),
      ...fromHub.map(({ record, file }) => this.describe(record.name, record, [file])),
    ]);
    const known = new Set(named.flatMap(({ owned }) => owned));
    const local = await recordsIn<{ path: string }>(layout.folder("local"), "path");
    return [
      ...named,
      ...(await this.unnamed(known)),
      ...(await Promise.all(local.map(({ record, file }) => describeLocal(record.path, file)))),
    ];
  }

  /** Downloads a model, or checks a local file and remembers where it is. Gives its path. */
  async add(name: string, options?: ObtainOptions): Promise<string> {
    const path = await this.store.obtain(name, options);
    if (parseModelName(name).kind !== "local" || path.startsWith(this.layout.folder("files"))) return path;
    await writeRecord(this.layout.localRecord(path), JSON.stringify({ path })).catch((error: unknown) => {
      throw explainWriteFailure(error, this.store.directory);
    });
    return path;
  }

  async find(name: string): Promise<ListedModel | undefined> {
    const models = await this.list();
    return models.find((model) => model.name === name.trim()) ?? this.underAnotherName(name, models);
  }

  /** A local file is only taken off the list. Gives what was removed. */
  async remove(name: string): Promise<ListedModel> {
    const model = await this.find(name);
    if (!model || model.status === "available") {
      throw new Problem(`${name} is not among the stored models.`, {
        code: "model-missing",
        remedy: 'Take a name from "draftline models list".',
      });
    }
    for (const path of model.owned) await this.delete(path, name);
    return model;
  }

  private async describe(name: string, source: ModelSource, records: string[]): Promise<ListedModel> {
    const [folder, staging] = [dirname(this.layout.model(source)), this.layout.staging(source)];
    const bytes = (await bytesIn(folder)) + (await bytesIn(staging));
    const isStored = (await this.store.locate(name)) !== undefined;
    const status = isStored ? "stored" : bytes > 0 ? "partial" : records.length > 0 ? "missing" : "available";
    return { name, status, bytes, owned: [folder, staging, ...records] };
  }

  /** Files whose name record is gone, and downloads that never got as far as having one. */
  private async unnamed(known: ReadonlySet<string>): Promise<ListedModel[]> {
    const models: ListedModel[] = [];
    for (const kind of ["files", "staging"] as const) {
      for (const folder of await pathsIn(this.layout.folder(kind))) {
        const bytes = known.has(folder) ? 0 : await bytesIn(folder);
        if (bytes === 0) continue;
        const [file = folder] = await pathsIn(folder);
        if (kind === "files") models.push({ name: file, status: "stored", bytes, owned: [folder] });
        else
          models.push({
            name: `unfinished-${basename(folder).slice(0, 8)}`,
            status: "partial",
            bytes,
            owned: [folder],
          });
      }
    }
    return models;
  }

  private underAnotherName(name: string, models: readonly ListedModel[]): ListedModel | undefined {
    const parsed = parseModelName(name);
    if (parsed.kind === "hub") return models.find(({ owned }) => owned.includes(this.layout.nameRecord(parsed)));
    if (parsed.kind === "catalogue") return models.find((model) => model.name === parsed.entry.name);
    return models.find((model) => model.name === parsed.path || model.owned.includes(dirname(parsed.path)));
  }

  private async delete(path: string, name: string): Promise<void> {
    const erase = (): Promise<void> =>
      rm(path, { recursive: true, force: true }).catch((cause: unknown) => {
        const remedy = "If it is in use, choose another model or turn completions off first.";
        throw new Problem(`${name} could not be deleted (${messageOf(cause)}).`, { code: "bad-input", remedy, cause });
      });
    if (dirname(path) !== this.layout.folder("staging") || (await pathsIn(path)).length === 0) return erase();
    const busy = new Problem(`${name} is being downloaded.`, {
      code: "bad-input",
      remedy: "Cancel the download first.",
    });
    await exclusively(path, { onWait: () => Promise.reject(busy) }, erase);
  }
}

/** Two names for one file count once. */
export function storedBytes(models: readonly ListedModel[]): number {
  const inStore = models.filter(({ status }) => status === "stored" || status === "partial");
  return [...new Map(inStore.map(({ owned, bytes }) => [owned[0], bytes])).values()].reduce((a, b) => a + b, 0);
}

async function describeLocal(path: string, record: string): Promise<ListedModel> {
  const bytes = await sizeOf(path);
  return { name: path, status: bytes > 0 ? "local" : "missing", bytes, owned: [record] };
}

/** A damaged record is passed over. The file that it named is still listed, by its path. */
async function recordsIn<T extends object>(folder: string, needs: keyof T): Promise<{ record: T; file: string }[]> {
  const files = (await pathsIn(folder)).filter((file) => file.endsWith(".json"));
  const read = async (file: string): Promise<{ record: T; file: string }> => ({
    file,
    record: JSON.parse(await readFile(file, "utf8")) as T,
  });
  const results = await Promise.allSettled(files.map(read));
  return results.flatMap((result) =>
    result.status === "fulfilled" && result.value.record?.[needs] ? result.value : [],
  );
}

async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}

async function bytesIn(folder: string): Promise<number> {
  return (await Promise.all((await pathsIn(folder)).map(sizeOf))).reduce((a, b) => a + b, 0);
}
