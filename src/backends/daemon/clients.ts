// The supervisor's side of its clients, one for each window: serves requests, and settles whose models are loaded.
import { isDeepStrictEqual } from "node:util";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { PULSE_NOTIFICATION } from "../../protocol/engine";
import { RequestServer } from "../../protocol/serve";
import {
  STATE_NOTIFICATION,
  type StateNotification,
  type SupervisorRequests,
  type SupervisorSettings,
  type UseRequest,
} from "../../protocol/supervisor";
import { Supervisor } from "./supervisor";

type Client = RequestServer<SupervisorRequests>;

export class Clients {
  private readonly supervisor: Supervisor;
  private readonly clients = new Map<Client, UseRequest | undefined>();
  private lastUsed: Client | undefined;
  private readonly heartbeat: NodeJS.Timeout;
  private lingering: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: SupervisorSettings,
    private readonly onAbandoned: () => void,
  ) {
    this.supervisor = new Supervisor(settings);
    this.supervisor.on("state", () => {
      const [first] = this.clients.keys();
      const teller = this.lastUsed && this.clients.has(this.lastUsed) ? this.lastUsed : first;
      for (const client of this.clients.keys()) this.report(client, client === teller);
    });
    this.heartbeat = setInterval(() => {
      for (const client of this.clients.keys()) if (client.isBusy) client.notify(PULSE_NOTIFICATION, {});
    }, settings.patienceMs / 4);
    this.lingerIfEmpty();
  }

  admit(connection: MessageConnection): void {
    const client: Client = new RequestServer(connection, () => {
      this.lastUsed = client;
      return this.supervisor;
    });
    client.on("use", (request) => this.use(request, client));
    client.on("perf", () => this.supervisor.perf());
    this.clients.set(client, undefined);
    clearTimeout(this.lingering);
    connection.onDispose(() => {
      this.clients.delete(client);
      const [heir, request] = [...this.clients].find(([, each]) => each && !each.isForCommands) ?? [];
      if (heir && request && !this.isWanted && this.supervisor.state.kind !== "asleep")
        this.use({ ...request, intent: "join", hasFocus: false }, heir);
      this.lingerIfEmpty();
    });
  }

  private use(request: UseRequest, client: Client): void {
    const { options, idleMs, intent, hasFocus } = request;
    this.clients.set(client, request);
    const { supervisor } = this;
    const { state } = supervisor;
    const isStopped = state.kind === "off" || (state.kind === "failed" && !state.willRetry);
    const mayReplace = intent === "change" || !this.isWanted || state.kind === "asleep";
    const differs = !isDeepStrictEqual(options, supervisor.options);
    if (hasFocus) this.lastUsed = client;
    supervisor.unloadAfter(idleMs);
    const [fullest] = [...this.clients.values()]
      .flatMap((each) => each?.install ?? [])
      .sort((a, b) => b.backEnds.length - a.backEnds.length);
    const lacksBackEnd = fullest !== undefined && fullest.backEnds.length > supervisor.install.backEnds.length;
    if (intent === "restart" || isStopped || (mayReplace && differs)) supervisor.run(options, fullest);
    else if (lacksBackEnd) supervisor.run(supervisor.options ?? options, fullest);
    else if (intent === "wake" && state.kind === "asleep") supervisor.wake();
    else this.report(client, false);
  }

  /** Whether any window has chosen the models that are loaded. */
  private get isWanted(): boolean {
    const { options } = this.supervisor;
    return [...this.clients.values()].some((each) => !each?.isForCommands && isDeepStrictEqual(each?.options, options));
  }

  private report(client: Client, shouldTell: boolean): void {
    const { state, options } = this.supervisor;
    client.notify(STATE_NOTIFICATION, { state, options, shouldTell } satisfies StateNotification);
  }

  private lingerIfEmpty(): void {
    if (this.clients.size > 0) return;
    this.lingering = setTimeout(() => {
      clearInterval(this.heartbeat);
      this.supervisor.dispose();
      this.onAbandoned();
    }, this.settings.lingerMs);
  }
}
