// A client's view of the engine on this computer: finds the chosen models, keeps the link up and follows its state.
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { version } from "../../../package.json";
import type { Backend } from "../../protocol/backend";
import { BackOff } from "../../protocol/backOff";
import type { EngineInfo, LoadOptions, PerfReport } from "../../protocol/engine";
import { problemFrom, toProblemData } from "../../protocol/problem";
import type { EngineBackend, Reviser } from "../../protocol/revision";
import { notRunning, type EngineState, type Intent, type StateNotification } from "../../protocol/supervisor";
import type { ModelStore } from "../../storage/modelStore";
import { findModels, type EnginePlan, type FoundModels, type Unloadable } from "../modelChoice";
import type { Link, LinkSettings } from "./link";
import { PATIENCE_MS } from "./watchdog";

export interface LocalSettings extends LinkSettings {
  /** How often to look at the model files, which other windows, the command line and the file manager all change. */
  readonly lookAgainMs: number;
  openLink(settings: LinkSettings, signal: AbortSignal): Promise<Link>;
}

export class LocalEngine extends EventEmitter<{ state: [EngineState, shouldTell: boolean] }> implements EngineBackend {
  state: EngineState = { kind: "off" };
  found: FoundModels = { missing: [] };
  /** What the engine has loaded, which may be another window's choice. */
  running: LoadOptions | undefined;
  /** Only the window that the user is looking at should tell of a failure. */
  hasFocus = (): boolean => true;
  readonly settings: LocalSettings;
  private readonly backOff: BackOff;
  private link: Link | undefined;
  private plan: EnginePlan | undefined;
  private unloadable: Unloadable | undefined;
  private starting = new AbortController();
  private retry: NodeJS.Timeout | undefined;
  private looking: NodeJS.Timeout | undefined;

  constructor(
    distFolder: string,
    private readonly store: Pick<ModelStore, "locate">,
    overrides?: Partial<LocalSettings>,
  ) {
    super();
    this.setMaxListeners(0);
    this.settings = {
      enginePath: join(distFolder, "engine/dist/main.mjs"),
      supervisorPath: join(distFolder, "supervisor.mjs"),
      version,
      retryDelaysMs: [2000, 5000, 20_000],
      lingerMs: 10_000,
      patienceMs: PATIENCE_MS,
      lookAgainMs: 2000,
      openLink: async (settings, signal) => (await import("./link")).Link.open(settings, signal),
      ...overrides,
    };
    this.backOff = new BackOff(this.settings.retryDelaysMs);
  }

  /** How the engine differs from what the settings would lead one to expect. */
  get remarks(): string[] {
    const { runsOtherModels, link } = this;
    return [
      runsOtherModels && `Another window chose these models. "Restart Engine" loads this window's for both.`,
      link?.unshared && `This window has an engine of its own: ${link.unshared}.`,
    ].filter((remark) => typeof remark === "string");
  }

  /** Resolves once the engine has been asked to load. The outcome shows in `state`. */
  start(plan: EnginePlan, intent: Intent = "change"): Promise<void> {
    this.backOff.reset();
    if (intent !== "join") this.unloadable = undefined;
    this.looking ??= setInterval(() => void this.lookAgain(), this.settings.lookAgainMs).unref();
    return this.connect(plan, intent);
  }

  stop(): void {
    this.dispose();
    this.enter({ kind: "off" });
  }

  /** Loads the models again if they were unloaded. */
  wake(): void {
    if (this.state.kind === "asleep" && this.plan) void this.connect(this.plan, "wake");
  }

  /** Looks at the model files, and loads anew if any has appeared, gone or changed. */
  async lookAgain(): Promise<void> {
    const { plan, found } = this;
    const now = plan && (await findModels(plan, this.store, this.unloadable));
    if (!plan || plan !== this.plan || found !== this.found || isDeepStrictEqual(now, found)) return;
    await this.connect(plan, this.link && !this.runsOtherModels ? "change" : "join");
  }

  /** Rejects if the engine is off or has failed. */
  async whenReady(signal?: AbortSignal): Promise<EngineInfo> {
    this.wake();
    while (this.state.kind === "loading" || this.state.kind === "asleep") await once(this, "state", { signal });
    if (this.state.kind !== "ready") throw notRunning(this.state);
    return this.state.info;
  }

  dispose(): void {
    clearInterval(this.looking);
    this.looking = this.plan = undefined;
    this.found = { missing: [] };
    this.leave();
  }

  complete: Backend["complete"] = async (request, signal, onProgress) => {
    this.backOff.noteWorking();
    return this.linked().complete(request, signal, onProgress);
  };

  generate: Backend["generate"] = async (request, signal, onProgress) => {
    await this.whenReady(signal);
    return this.linked().generate(request, signal, onProgress);
  };

  revise: Reviser["revise"] = async (request, signal) => this.linked().revise(request, signal);

  countTokens: EngineBackend["countTokens"] = async (request) => {
    await this.whenReady();
    return this.linked().countTokens(request);
  };

  warm: Backend["warm"] = async (request, signal) => {
    await this.linked().warm(request, signal);
  };

  async perf(): Promise<PerfReport> {
    return this.linked().perf();
  }

  private async connect(plan: EnginePlan, intent: Intent): Promise<void> {
    clearTimeout(this.retry);
    this.starting.abort();
    // A restart is also another try at sharing.
    if (intent === "restart" && this.link?.unshared) this.leave();
    this.starting = new AbortController();
    const { signal } = this.starting;
    this.plan = plan;
    if (!this.link) this.enter({ kind: "loading", draftAnswers: false });
    try {
      const found = await findModels(plan, this.store, this.unloadable);
      signal.throwIfAborted();
      this.found = found;
      const { options, missing } = found;
      if (!options) throw missing[0] ? problemFrom(missing[0].problem) : notRunning({ kind: "off" });
      const link = this.link ?? this.adopt(await this.settings.openLink(this.settings, signal), signal);
      const isForCommands = found.leader === "instruct";
      await link.use({ options, idleMs: plan.idleMs ?? 0, intent, hasFocus: this.hasFocus(), isForCommands });
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  private adopt(link: Link, signal: AbortSignal): Link {
    if (signal.aborted) link.stop();
    signal.throwIfAborted();
    link.onState((notification) => link === this.link && this.follow(notification));
    void link.ended.then((problem) => link === this.link && this.fail(problem));
    this.link = link;
    return link;
  }

  private follow({ state, options, shouldTell }: StateNotification): void {
    this.running = options;
    this.backOff.noteWorking();
    // If the target fails to load, the draft carries on alone. A private engine serves one command-line run, which
    // should fail instead if the model that it named cannot be loaded.
    const mayGoOn = this.plan && options?.draft && !this.runsOtherModels && !this.settings.isPrivate;
    if (!mayGoOn || state.kind !== "failed" || state.problem.code !== "load-failed")
      return this.enter(state, shouldTell);
    this.unloadable = { file: options.target, problem: state.problem };
    void this.lookAgain();
  }

  private get runsOtherModels(): boolean {
    return this.running !== undefined && JSON.stringify(this.running) !== JSON.stringify(this.found.options);
  }

  private fail(error: unknown): void {
    const { plan } = this;
    this.leave();
    const problem = toProblemData(error);
    const delayMs = problem.code === "engine-stopped" ? this.backOff.nextDelayMs() : undefined;
    if (plan && delayMs !== undefined) this.retry = setTimeout(() => void this.connect(plan, "join"), delayMs);
    this.enter({ kind: "failed", problem, willRetry: delayMs !== undefined }, this.hasFocus());
  }

  private leave(): void {
    clearTimeout(this.retry);
    this.starting.abort();
    const { link } = this;
    this.link = this.running = undefined;
    link?.stop("this window left it");
  }

  private linked(): Link {
    if (this.link) return this.link;
    throw notRunning(this.state);
  }

  private enter(state: EngineState, shouldTell = false): void {
    this.state = state;
    this.emit("state", state, shouldTell);
  }
}
