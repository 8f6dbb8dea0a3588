// `draftline models`: lists, adds and removes the models that the editor and the command line share.
import { Command } from "commander";
import { formatBytes } from "../../metrics/bytes";
import { catalogueEntry } from "../../storage/catalogue";
import { Inventory, storedBytes } from "../../storage/inventory";
import { ModelStore } from "../../storage/modelStore";
import { print } from "./output";
import { refuseFutileDownload } from "./privateEngine";
import { showProgress } from "./progress";

export function modelsCommand(): Command {
  const models = new Command("models").description("list, add and remove models");
  models
    .command("list", { isDefault: true })
    .description("show the models and the disk space that they use")
    .action(list);
  models
    .command("add")
    .description("download a model, or put a local GGUF file on the list")
    .argument("<model>", "a catalogue name, a GGUF path or hf:owner/repo[@revision][/file]")
    .action(add);
  models
    .command("remove")
    .description("delete a downloaded model; a local file is only taken off the list")
    .argument("<model>")
    .action(remove);
  return models;
}

async function list(): Promise<void> {
  const store = new ModelStore();
  const models = await new Inventory(store).list();
  const rows = models.map(({ name, status, bytes }) => {
    const size = status === "available" ? catalogueEntry(name)?.downloadBytes : bytes;
    return `${status.padEnd(9)} ${(size ? formatBytes(size) : "").padStart(8)}  ${name}\n`;
  });
  print(`${rows.join("")}\n${formatBytes(storedBytes(models))} in ${store.directory}\n`);
}

async function add(name: string): Promise<void> {
  const store = new ModelStore();
  await refuseFutileDownload(store, name);
  print(`${await new Inventory(store).add(name, { onProgress: showProgress() })}\n`);
}

async function remove(name: string): Promise<void> {
  const model = await new Inventory(new ModelStore()).remove(name);
  const message = {
    local: `Took ${model.name} off the list. The file is still there.`,
    missing: `Took ${model.name} off the list.`,
  }[model.status as string];
  print(`${message ?? `Deleted ${model.name} (${formatBytes(model.bytes)}).`}\n`);
}
