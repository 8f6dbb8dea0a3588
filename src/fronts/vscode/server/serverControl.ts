// Keeps the team's server in step with the settings, the user's consent and the key, and routes requests when there is one.
import * as vscode from "vscode";
import type { Backend } from "../../../protocol/backend";
import { problemFrom, toProblemData } from "../../../protocol/problem";
import { canAnswer } from "../../../protocol/supervisor";
import type { LocalEngine } from "../../../backends/daemon/localEngine";
import { KEY_REMEDY, parseServerAddress } from "../../../backends/remote/address";
import type { RemoteBackend, ServerState } from "../../../backends/remote/remoteBackend";
import { OPEN_SETTINGS, showProblem } from "../notice";
import { isEnabledAnywhere, readServerChoice } from "../settings";
import { ServerTrust } from "./trust";

export class ServerControl {
  /** Undefined while no server is set. */
  state: ServerState | undefined;
  /** Present while text may be sent. */
  server: RemoteBackend | undefined;
  private relay: Backend | undefined;
  private readonly trust: ServerTrust;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private starting = Promise.resolve();
  private generation = 0;
  private told: string | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly service: LocalEngine,
  ) {
    this.trust = new ServerTrust(context);
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration((change) => {
        // What is kept of earlier prompts may hold text that is now ruled out.
        const names = ["server", "enabled", "exclude", "projectContext"];
        if (names.some((name) => change.affectsConfiguration(`draftline.${name}`))) this.restart();
      }),
      context.secrets.onDidChange(() => {
        this.told = undefined;
        this.restart();
      }),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        // Another window may have asked for the user's consent.
        if (focused && this.state?.kind === "failed" && !this.server) this.restart();
      }),
      vscode.commands.registerCommand("draftline.setServerKey", () => this.trust.askForKey().catch(showProblem)),
    );
    this.restart();
  }

  /** Where requests go at the moment. */
  get backend(): Backend {
    return this.relay ?? this.service;
  }

  /** The server once the settings have taken effect; undefined if none is set. Rejects if it may not be used. */
  async whenSet(): Promise<RemoteBackend | undefined> {
    await this.starting;
    if (!this.server && this.state?.kind === "failed") throw problemFrom(this.state.problem);
    return this.server;
  }

  /** `asksAgain` repeats a question that the user has turned down. */
  restart(asksAgain = false): void {
    this.end();
    if (asksAgain) this.told = undefined;
    const isSet = readServerChoice().url !== "";
    if (isSet || this.state) this.enter(isSet ? { kind: "connecting" } : undefined);
    if (isSet) this.starting = this.start(asksAgain);
  }

  dispose(): void {
    this.end();
    this.subscriptions.dispose();
    this.changed.dispose();
  }

  private async start(asksAgain: boolean): Promise<void> {
    const { generation, service } = this;
    try {
      const { url, model, layout } = readServerChoice();
      const address = parseServerAddress(url);
      await this.trust.requireConsent(address, asksAgain);
      const key = await this.trust.keyFor(address);
      // Loaded on demand, to keep activation short.
      const [{ RemoteBackend }, { Relay }] = await Promise.all([
        import("../../../backends/remote/remoteBackend"),
        import("../../../backends/relay"),
      ]);
      if (generation !== this.generation) return;
      const server = (this.server = new RemoteBackend({ address, model, layout, key }));
      this.relay = new Relay(server, service, (isWanted) => {
        if (isWanted) service.wake();
        return canAnswer(service.state);
      });
      server.on("state", (state) => this.enter(state));
      this.enter(server.state);
      if (isEnabledAnywhere()) server.connect().catch(() => undefined);
    } catch (error) {
      if (generation === this.generation) this.enter({ kind: "failed", problem: toProblemData(error) });
    }
  }

  private end(): void {
    this.generation++;
    this.server?.dispose();
    this.server = this.relay = undefined;
  }

  private enter(state: ServerState | undefined): void {
    this.state = state;
    this.changed.fire();
    // A server that is down or busy comes back by itself, so only a mistake is worth a pop-up.
    const problem = state?.kind === "failed" ? state.problem : undefined;
    if (!problem || !["server-refused", "bad-input"].includes(problem.code)) return;
    if (problem.message === this.told || !vscode.window.state.focused) return;
    this.told = problem.message;
    const setKey =
      problem.remedy === KEY_REMEDY ? [{ title: "Set Server Key", command: "draftline.setServerKey" }] : [];
    void showProblem(problemFrom(problem), ...setKey, OPEN_SETTINGS);
  }
}
