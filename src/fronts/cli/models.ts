// `draftline models`: lists, adds and removes the models that the editor and the command line share.
import { Command } from "commander";
import { formatBytes } from "../../metrics/bytes";
import { print } from "./output";
import { MODEL_NAMES, withSession } from "./session";

export function modelsCommand(): Command {
  const models = new Command("models").description("list, add and remove models");
  models
    .command("list", { isDefault: true })
    .description("show the models and the disk space that they use")
    .action(list);
  models
    .command("add")
    .description("download a model, or put a local GGUF file on the list")
    .argument("<model>", MODEL_NAMES)
    .action(add);
  models
    .command("remove")
    .description("delete a downloaded model; a local file is only taken off the list")
    .argument("<model>")
    .action(remove);
  return models;
}

async function list(): Promise<void> {
  const { models, storedBytes, directory } = await withSession({}, (session) => session.models.list());
  const rows = models.map(({ name, status, bytes, downloadBytes }) => {
    const size = status === "available" ? downloadBytes : bytes;
    return `${status.padEnd(9)} ${(size ? formatBytes(size) : "").padStart(8)}  ${name}\n`;
  });
  print(`${rows.join("")}\n${formatBytes(storedBytes)} in ${directory}\n`);
}

async function add(name: string): Promise<void> {
  print(`${(await withSession({}, (session) => session.models.add(name)))?.path}\n`);
}

async function remove(name: string): Promise<void> {
  const model = await withSession({}, (session) => session.models.remove(name));
  if (model?.status === "local") print(`Took ${model.name} off the list. The file is still there.\n`);
  else if (model?.status === "missing") print(`Took ${model.name} off the list.\n`);
  else if (model) print(`Deleted ${model.name} (${formatBytes(model.bytes)}).\n`);
}
