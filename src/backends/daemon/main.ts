// The supervisor process. It loads no native code, so it outlives whatever happens to the engine.
import { createServer } from "node:net";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { PROTOCOL_VERSION } from "../../protocol/supervisor";
import { awaitGreeting, RETIRE_NOTIFICATION } from "./greeting";
import type { LinkSettings } from "./link";
import { Rendezvous, secretIn } from "./rendezvous";
import { Clients } from "./clients";

const settings = JSON.parse(process.argv[2] ?? "") as LinkSettings;
const rendezvous = await Rendezvous.open(settings.folder);
const identity = { version: settings.version, protocol: PROTOCOL_VERSION, pid: process.pid };
// Nothing is loaded until a window asks, and none can reach a process that has lost the election.
const clients = new Clients(settings, exit);
const server = createServer((socket) => {
  socket.on("error", () => socket.destroy());
  // Read anew each time, since a window that finds the file lost writes another secret.
  secretIn(rendezvous.folder).then((secret) => awaitGreeting(socket, secret, identity, admit), exit);
});
process.on("SIGTERM", exit);
if (!(await rendezvous.claim(server))) exit();
// If a cleaner has emptied the folder, the next window would start a second supervisor. This process exits instead,
// so that all windows share the new supervisor.
setInterval(() => void rendezvous.isStillClaimed().then((isOurs) => isOurs || exit()), settings.lingerMs / 4);

function admit(connection: MessageConnection): void {
  connection.onNotification(RETIRE_NOTIFICATION, exit);
  clients.admit(connection);
}

/** Closing removes the socket. The engine ends by itself when its parent has gone. */
function exit(): never {
  server.close();
  process.exit(0);
}
