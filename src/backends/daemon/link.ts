// A window's connection to the supervisor, which it starts if there is none.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Duplex, PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { PerfReport } from "../../protocol/engine";
import { messageOf, Problem } from "../../protocol/problem";
import {
  PROTOCOL_VERSION,
  STATE_NOTIFICATION,
  type Install,
  type StateNotification,
  type SupervisorRequests,
  type SupervisorSettings,
  type UseRequest,
} from "../../protocol/supervisor";
import { EngineClient } from "./engineClient";
import { nodeEnvironment } from "./engineProcess";
import { connectionOver, greet, RETIRE_NOTIFICATION } from "./greeting";
import { Rendezvous } from "./rendezvous";
import { Clients } from "./clients";

export interface LinkSettings extends SupervisorSettings {
  readonly supervisorPath: string;
  readonly version: string;
  /** Where windows meet; by default a folder for the user. */
  readonly folder?: string;
  /** For an engine that ends with this process. */
  readonly isPrivate?: boolean;
}

export class Link extends EngineClient<SupervisorRequests> {
  /** Why this window has an engine of its own. */
  unshared: string | undefined;
  private install: Install | undefined;

  static async open(settings: LinkSettings, signal: AbortSignal): Promise<Link> {
    if (settings.isPrivate) return inThisProcess(settings);
    try {
      return await joinShared(settings, signal);
    } catch (error) {
      if (error instanceof Problem || signal.aborted) throw error;
      return Object.assign(inThisProcess(settings), { unshared: messageOf(error) });
    }
  }

  use(request: UseRequest): Promise<void> {
    return this.request("use", { ...request, install: this.install });
  }

  perf(): Promise<PerfReport> {
    return this.request("perf", {});
  }

  onState(listener: (notification: StateNotification) => void): void {
    this.peer.connection.onNotification(STATE_NOTIFICATION, listener);
  }
}

async function joinShared(settings: LinkSettings, signal: AbortSignal): Promise<Link> {
  const rendezvous = await Rendezvous.open(settings.folder);
  let candidate: ChildProcess | undefined;
  const deadline = performance.now() + START_MS;
  for (let starts = 0; starts <= MAX_STARTS && performance.now() < deadline;) {
    const socket = await rendezvous.connect();
    const link = socket && (await linkOver(socket, rendezvous, settings));
    if (link) return link;
    if (!socket && (!candidate || candidate.exitCode !== null || candidate.signalCode !== null)) {
      candidate = await startSupervisor({ ...settings, folder: rendezvous.folder });
      starts++;
    }
    await sleep(POLL_MS, undefined, { signal });
  }
  throw new Error("the shared engine did not answer");
}

/** Undefined if this supervisor is on its way out. */
async function linkOver(socket: Socket, { secret }: Rendezvous, settings: LinkSettings): Promise<Link | undefined> {
  const connection = connectionOver(socket);
  const gone = whenClosed(socket);
  const identity = await greet(socket, connection, secret);
  if (!identity) return undefined;
  const lead = settings.version.localeCompare(identity.version, "en", { numeric: true });
  if ((lead || PROTOCOL_VERSION - identity.protocol) > 0) {
    await connection.sendNotification(RETIRE_NOTIFICATION);
    await Promise.race([gone, sleep(START_MS, undefined, { ref: false })]);
    return void socket.destroy();
  }
  if (identity.protocol !== PROTOCOL_VERSION) {
    socket.destroy();
    const message = `Another window runs Draftline ${identity.version}, and this one still has ${settings.version}.`;
    throw new Problem(message, { code: "outdated", remedy: "Reload this window, or update Draftline in it." });
  }
  const close = (isHung: boolean): void => {
    // Left alive, a hung supervisor would keep its socket and its models. An open socket shows that the pid is its own.
    if (isHung && !socket.closed) process.kill(identity.pid, "SIGKILL");
    socket.destroy();
  };
  const link = new Link({ connection, gone, close }, settings.patienceMs);
  return Object.assign(link, lead === 0 && { install: await installOf(settings) });
}

async function installOf({ enginePath }: LinkSettings): Promise<Install> {
  return { enginePath, backEnds: await readdir(join(enginePath, "../../bins")).catch(() => []) };
}

async function startSupervisor(settings: LinkSettings): Promise<ChildProcess> {
  // The supervisor only passes messages on, and V8 would otherwise let tens of megabytes of them pile up.
  const smallHeap = "--max-semi-space-size=1";
  const child = spawn(process.execPath, [smallHeap, settings.supervisorPath, JSON.stringify(settings)], {
    // The supervisor outlives this window, so it must not keep the window's process group, streams or folder.
    detached: true,
    stdio: "ignore",
    cwd: settings.folder,
    env: nodeEnvironment(),
    windowsHide: true,
  });
  child.unref();
  await once(child, "spawn");
  return child;
}

function inThisProcess(settings: LinkSettings): Link {
  const up = new PassThrough();
  const down = new PassThrough();
  const ours = Duplex.from({ readable: down, writable: up });
  const theirs = Duplex.from({ readable: up, writable: down });
  new Clients({ ...settings, lingerMs: 0 }, () => undefined).admit(connectionOver(theirs));
  const close = (): void => [ours, theirs].forEach((end) => end.destroy());
  return new Link({ connection: connectionOver(ours), gone: whenClosed(ours), close }, settings.patienceMs);
}

function whenClosed(stream: Duplex): Promise<string> {
  return new Promise((resolve) => stream.on("close", () => resolve("its supervisor ended")));
}

const START_MS = 20_000;
const POLL_MS = 25;
const MAX_STARTS = 5;
