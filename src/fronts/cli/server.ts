// The flags that put the target on a team's server.
import { Option, type Command } from "commander";
import { badInput } from "../../protocol/problem";
import { isUnprotected, parseServerAddress, SERVER_LAYOUTS, type ServerLayout } from "../../backends/remote/address";
import { RemoteBackend } from "../../backends/remote/remoteBackend";

export interface ServerFlags {
  readonly server?: string;
  readonly serverModel?: string;
  readonly serverLayout: ServerLayout;
  readonly allowHttp?: boolean;
}

export function withServerFlags(command: Command): Command {
  return command
    .option("--server <url>", "run the target on this llama-server or vLLM; a key goes in DRAFTLINE_SERVER_KEY")
    .option("--server-model <name>", "needed if the server has several")
    .addOption(
      new Option("--server-layout <layout>", "the server model's prompt layout")
        .choices(SERVER_LAYOUTS)
        .default("auto"),
    )
    .option("--allow-http", "send code unencrypted to another computer");
}

/** Undefined without `--server`. */
export function serverOf({
  server,
  serverModel = "",
  serverLayout,
  allowHttp,
}: ServerFlags): RemoteBackend | undefined {
  if (server === undefined && (serverModel !== "" || serverLayout !== "auto"))
    throw badInput("--server-model and --server-layout need --server.", "Give the server's address too.");
  if (server === undefined) return undefined;
  const address = parseServerAddress(server);
  if (isUnprotected(address) && !allowHttp)
    throw badInput(
      `Your code would go to ${address.host} unencrypted.`,
      "Use an https:// address, or pass --allow-http.",
    );
  return new RemoteBackend({
    address,
    model: serverModel,
    layout: serverLayout,
    key: process.env.DRAFTLINE_SERVER_KEY,
  });
}
