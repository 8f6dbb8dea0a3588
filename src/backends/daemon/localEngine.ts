// A window's view of the shared engine: finds the chosen models, keeps the link up and follows the engine's state.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { version } from "../../../package.json";
import type {
  Backend,
  Completion,
  CompletionRequest,
  GenerationRequest,
  OnProgress,
  WarmRequest,
} from "../../protocol/backend";
import type { EngineInfo, LoadOptions, PerfReport } from "../../protocol/engine";
import { toProblemData } from "../../protocol/problem";
import { notRunning, type EngineState, type Intent, type StateNotification } from "../../protocol/supervisor";
import type { ModelStore } from "../../storage/modelStore";
import { BackOff } from "../../protocol/backOff";
import { locateModels, type ModelChoice, type StoredModels } from "../modelChoice";
import type { Link, LinkSettings } from "./link";
import { PATIENCE_MS } from "./watchdog";

export interface EnginePlan extends ModelChoice {
  /** How long the models stay loaded with no request; 0 or absent is for ever. */
  readonly idleMs?: number;
}

export class LocalEngine extends EventEmitter<{ state: [EngineState, shouldTell: boolean] }> implements Backend {
  state: EngineState = { kind: "off" };
  /** Only the window that the user is looking at should tell of a failure. */
  hasFocus = (): boolean => true;
  private readonly settings: LinkSettings;
  private readonly backOff: BackOff;
  private link: Link | undefined;
  private models: StoredModels | undefined;
  private plan: EnginePlan | undefined;
  private runningOptions: LoadOptions | undefined;
  private starting = new AbortController();
  private retry: NodeJS.Timeout | undefined;
  private owner = randomUUID();

  constructor(
    distFolder: string,
    private readonly store: Pick<ModelStore, "locate">,
    overrides?: Partial<LinkSettings>,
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
      ...overrides,
    };
    this.backOff = new BackOff(this.settings.retryDelaysMs);
  }

  get enginePath(): string {
    return this.settings.enginePath;
  }

  /** Also true while the draft stands in for a target that is not here yet. */
  get needsDownload(): boolean {
    const { state, models } = this;
    return state.kind === "failed"
      ? state.problem.code === "model-not-downloaded"
      : models?.missingTarget !== undefined;
  }

  /** How this window's engine differs from what its settings would lead one to expect. */
  get remarks(): string[] {
    const { runsOtherModels, link } = this;
    const { missingTarget } = this.models ?? {};
    return [
      missingTarget && `${missingTarget} has not been downloaded, so its draft answers alone.`,
      runsOtherModels && `Another window chose these models. "Restart Engine" loads this window's for both.`,
      link?.unshared && `This window has an engine of its own: ${link.unshared}.`,
    ].filter((remark) => typeof remark === "string");
  }

  /** Resolves once the engine has been asked. What comes of it shows in `state`. */
  start(plan: EnginePlan, intent: Intent = "change"): Promise<void> {
    this.backOff.reset();
    return this.connect(plan, intent);
  }

  stop(): void {
    this.dispose();
    this.enter({ kind: "off" });
  }

  /** Loads the models again if they were unloaded. They may have been deleted since, so they are looked for first. */
  wake(): void {
    if (this.state.kind === "asleep" && this.plan) void this.connect(this.plan, "wake");
  }

  /** Rejects if the engine is off or has failed. */
  async whenReady(signal?: AbortSignal): Promise<EngineInfo> {
    this.wake();
    while (this.state.kind === "loading" || this.state.kind === "asleep") await once(this, "state", { signal });
    if (this.state.kind !== "ready") throw notRunning(this.state);
    return this.state.info;
  }

  /** No later prompt will hold anything that the engine kept of this window's earlier ones. */
  forgetPrompts(): void {
    this.owner = randomUUID();
  }

  dispose(): void {
    clearTimeout(this.retry);
    this.starting.abort();
    const { link } = this;
    this.link = this.models = undefined;
    link?.stop("this window left it");
  }

  async complete(request: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    this.backOff.noteWorking();
    return this.linked().complete({ ...request, owner: this.owner }, signal, onProgress);
  }

  async generate(request: GenerationRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    await this.whenReady(signal);
    return this.linked().generate(request, signal, onProgress);
  }

  async warm(request: WarmRequest, signal: AbortSignal): Promise<void> {
    await this.linked().warm({ ...request, owner: this.owner }, signal);
  }

  async perf(): Promise<PerfReport> {
    return this.linked().perf();
  }

  private async connect(plan: EnginePlan, asked: Intent): Promise<void> {
    clearTimeout(this.retry);
    this.starting.abort();
    // A restart is also another try at sharing.
    if (asked === "restart" && this.link?.unshared) this.dispose();
    const { signal } = (this.starting = new AbortController());
    this.plan = plan;
    // Looking again for models that are missing should not make the status flicker.
    if (!this.link && !(this.needsDownload && asked === "join")) this.enter({ kind: "loading", draftAnswers: false });
    try {
      const models = await locateModels(plan, this.store);
      // Loaded on demand, to keep activation short.
      const { Link } = await import("./link");
      signal.throwIfAborted();
      const link = this.link ?? this.adopt(await Link.open(this.settings, signal), signal);
      const endsStandIn = this.models?.missingTarget && !models.missingTarget && !this.runsOtherModels;
      const intent = asked === "join" && endsStandIn ? "change" : asked;
      this.models = models;
      await link.use({
        options: models.options,
        idleMs: plan.idleMs ?? 0,
        intent,
        hasFocus: this.hasFocus(),
      });
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  private adopt(link: Link, signal: AbortSignal): Link {
    if (signal.aborted) link.stop();
    signal.throwIfAborted();
    link.onState((notification) => link === this.link && this.follow(notification));
    void link.ended.then((problem) => link === this.link && this.fail(problem));
    return (this.link = link);
  }

  private follow({ state, options, shouldTell }: StateNotification): void {
    const isNew = JSON.stringify(options) !== JSON.stringify(this.runningOptions);
    this.runningOptions = options;
    this.backOff.noteWorking();
    // Another window may have finished the download that this one is waiting for.
    if (this.plan && this.models?.missingTarget && isNew && this.runsOtherModels) void this.connect(this.plan, "join");
    this.enter(state, shouldTell);
  }

  private get runsOtherModels(): boolean {
    return this.models !== undefined && JSON.stringify(this.runningOptions) !== JSON.stringify(this.models.options);
  }

  private fail(error: unknown): void {
    const { plan } = this;
    this.dispose();
    const problem = toProblemData(error);
    const delayMs = problem.code === "engine-stopped" ? this.backOff.nextDelayMs() : undefined;
    if (plan && delayMs !== undefined) this.retry = setTimeout(() => void this.connect(plan, "join"), delayMs);
    this.enter({ kind: "failed", problem, willRetry: delayMs !== undefined }, this.hasFocus());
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
