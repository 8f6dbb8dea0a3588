// The supervisor's side of its windows: serves their requests, and settles whose models are loaded.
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
import { Supervisor } from "../supervisor";

type Window = RequestServer<SupervisorRequests>;

export class Windows {
  private readonly supervisor: Supervisor;
  private readonly windows = new Set<Window>();
  private lastUsed: Window | undefined;
  private readonly heartbeat: NodeJS.Timeout;
  private lingering: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: SupervisorSettings,
    private readonly onAbandoned: () => void,
  ) {
    this.supervisor = new Supervisor(settings);
    this.supervisor.on("state", () => {
      const [first] = this.windows;
      const teller = this.lastUsed && this.windows.has(this.lastUsed) ? this.lastUsed : first;
      for (const window of this.windows) this.report(window, window === teller);
    });
    this.heartbeat = setInterval(() => {
      for (const window of this.windows) if (window.isBusy) window.notify(PULSE_NOTIFICATION, {});
    }, settings.patienceMs / 4);
    this.lingerIfEmpty();
  }

  admit(connection: MessageConnection): void {
    const window: Window = new RequestServer(connection, () => {
      this.lastUsed = window;
      return this.supervisor;
    });
    window.on("use", (request) => this.use(request, window));
    window.on("perf", () => this.supervisor.perf());
    this.windows.add(window);
    clearTimeout(this.lingering);
    connection.onDispose(() => {
      this.windows.delete(window);
      this.lingerIfEmpty();
    });
  }

  private use({ options, idleMs, intent, hasFocus }: UseRequest, window: Window): void {
    const { supervisor } = this;
    const { state } = supervisor;
    const isStopped = state.kind === "off" || (state.kind === "failed" && !state.willRetry);
    const mayReplace = intent === "change" || this.windows.size === 1 || state.kind === "asleep";
    const differs = !isDeepStrictEqual(options, supervisor.options);
    if (hasFocus) this.lastUsed = window;
    supervisor.unloadAfter(idleMs);
    if (intent === "restart" || isStopped || (mayReplace && differs)) supervisor.run(options);
    else if (intent === "wake" && state.kind === "asleep") supervisor.wake();
    else this.report(window, false);
  }

  private report(window: Window, shouldTell: boolean): void {
    const { state, options } = this.supervisor;
    window.notify(STATE_NOTIFICATION, { state, options, shouldTell } satisfies StateNotification);
  }

  private lingerIfEmpty(): void {
    if (this.windows.size > 0) return;
    this.lingering = setTimeout(() => {
      clearInterval(this.heartbeat);
      this.supervisor.dispose();
      this.onAbandoned();
    }, this.settings.lingerMs);
  }
}
