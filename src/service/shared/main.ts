// The supervisor process. It loads no native code, so it outlives whatever happens to the engine.
import { createServer } from "node:net";
import { PROTOCOL_VERSION } from "../../protocol/supervisor";
import { awaitGreeting, RETIRE_NOTIFICATION } from "./greeting";
import type { LinkSettings } from "./link";
import { Rendezvous } from "./rendezvous";
import { Windows } from "./windows";

const settings = JSON.parse(process.argv[2] ?? "") as LinkSettings;
const rendezvous = await Rendezvous.open(settings.folder);
const identity = { version: settings.version, protocol: PROTOCOL_VERSION, pid: process.pid };
// Nothing is loaded until a window asks, and none can reach a process that has lost the election.
const windows = new Windows(settings, exit);
const server = createServer((socket) =>
  awaitGreeting(socket, rendezvous.secret, identity, (connection) => {
    connection.onNotification(RETIRE_NOTIFICATION, exit);
    windows.admit(connection);
  }),
);
process.on("SIGTERM", exit);
if (!(await rendezvous.claim(server))) exit();

/** Closing removes the socket. The engine ends by itself when its parent has gone. */
function exit(): never {
  server.close();
  process.exit(0);
}
