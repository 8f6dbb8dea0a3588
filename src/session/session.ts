// One user's running Draftline. A front tells it what has happened, asks it for things, and draws its status.
import { EventEmitter } from "node:events";
import { LocalEngine, type LocalSettings } from "../backends/daemon/localEngine";
import { Router } from "../models/router";
import { AcceptanceTracker } from "../completion/acceptance";
import type { Exclusion } from "../workspace/privacy/exclusions";
import { Recorder } from "../metrics/recorder";
import { describeAcceptance } from "../metrics/sessionSummary";
import { Throughput } from "../metrics/throughput";
import type { EngineInfo, PerfReport } from "../protocol/engine";
import { describeProblem, toProblemData } from "../protocol/problem";
import type { Intent } from "../protocol/supervisor";
import { ModelStore } from "../storage/modelStore";
import { StatisticsStore } from "../storage/statisticsStore";
import { Commands } from "../commands/commands";
import type { Finding } from "../models/diagnostics";
import { Downloads } from "../models/downloads";
import type { SearchParts } from "../nextEdit/editSearch";
import { ModelExit } from "../models/exit";
import { Gate } from "../completion/gate";
import type { Caret, Document, Edit, Host } from "../workspace/host";
import { InstructModel } from "../models/instructModel";
import { ModelSetup } from "../models/setup";
import { NextEditModel } from "../models/nextEditModel";
import { NextEdits } from "../nextEdit/nextEdits";
import { Privacy } from "../workspace/privacy/privacy";
import { Questions } from "../ask/questions";
import { Reporter } from "./reporter";
import { ServerAccess } from "../models/serverAccess";
import { Settings } from "../workspace/settings";
import { statusOf, type Status } from "./status";
import { Suggestions, type SuggestionParts } from "../completion/suggestions";

export { EXPLANATIONS } from "../completion/reasons";

export interface SessionOptions {
  readonly tuning?: SuggestionParts["tuning"] & SearchParts["tuning"];
  /** For one command: it loads nothing unasked, has an engine of its own, and keeps no statistics. */
  readonly isBrief?: boolean;
  readonly dataDirectory?: string;
  readonly engine?: Partial<LocalSettings>;
}

export class Session extends EventEmitter<{ status: [] }> {
  readonly settings: Settings;
  readonly statistics: StatisticsStore;
  readonly acceptance: AcceptanceTracker;
  readonly suggestions: Suggestions;
  readonly nextEdits: NextEdits;
  readonly commands: Commands;
  readonly questions: Questions;
  readonly models: ModelSetup;
  readonly privacy: Privacy;
  private readonly gate: Gate;
  readonly server: ServerAccess;
  private readonly router: Router;
  private readonly downloads: Downloads;
  private readonly nextEditModel: NextEditModel;
  private readonly reporter: Reporter;
  private readonly throughput = new Throughput();
  private exclusion: { readonly of?: Document; readonly is?: Exclusion } = {};
  private isBusy = false;
  private loadedModels = "";
  private readonly timers: Partial<Record<"busy" | "pause" | "downloads", NodeJS.Timeout>> = {};

  constructor(
    private readonly host: Host,
    private readonly options: SessionOptions = {},
  ) {
    super();
    const { isBrief, dataDirectory, engine, tuning } = options;
    const changed = (): void => void this.emit("status");
    const store = new ModelStore({ directory: dataDirectory });
    const local = new LocalEngine(host.distFolder, store, {
      ...(isBrief && { isPrivate: true, retryDelaysMs: [] }),
      ...engine,
    });
    local.hasFocus = () => host.hasFocus();
    const router = (this.router = new Router(local));
    const settings = (this.settings = new Settings(host.settings));
    const privacy = (this.privacy = new Privacy(host.workspace));
    const exit = new ModelExit(router, privacy);
    const gate = (this.gate = new Gate(privacy, settings, router));
    this.statistics = new StatisticsStore(dataDirectory);
    const recorder = isBrief ? new Recorder() : this.statistics.recorder;
    const acceptance = (this.acceptance = new AcceptanceTracker(changed, recorder.acceptance.bind(recorder)));
    this.suggestions = new Suggestions({ host, settings, gate, privacy, router, exit, acceptance, recorder, tuning });
    this.downloads = new Downloads(host, settings, store, () => void this.followDownloads().then(changed));
    const model = (this.nextEditModel = new NextEditModel(host, this.downloads));
    this.nextEdits = new NextEdits({ host, settings, gate, privacy, exit, model, tuning });
    const instruct = new InstructModel(settings, router, exit, this.downloads);
    this.commands = new Commands(host, privacy, instruct);
    this.questions = new Questions(instruct, this.commands, exit, router);
    this.models = new ModelSetup(host, settings, router, this.downloads);
    this.server = new ServerAccess(host, settings);
    this.reporter = new Reporter(host, router);

    this.nextEdits.on("count", (source, outcome) => {
      recorder.nextEdit(source, outcome);
      changed();
    });
    router.on("change", (shouldTell) => this.followRouter(shouldTell));
    router.on("busy", (isBusy) => this.followBusy(isBusy));
    router.on("answer", (completion, purpose, { name, isRemote }) => {
      this.reporter.completion(completion, purpose);
      this.throughput.record(completion, purpose, isRemote);
      recorder.completion(completion, purpose, name);
      changed();
    });
    this.timers.downloads = setInterval(() => void this.followDownloads(), local.settings.lookAgainMs).unref();
    this.reconnect();
    this.useModels();
  }

  get status(): Status {
    const { router, settings, isBusy, throughput } = this;
    const document = this.suggestions.caret?.document;
    const exclusion = this.exclusion.of === document ? this.exclusion.is : undefined;
    const facts = {
      pausedUntil: this.gate.pausedUntil,
      download: this.downloads.progress,
      acceptance: this.acceptance.counts,
      nextEdits: this.nextEdits.counts,
    };
    return statusOf({ router, settings, document, exclusion, isBusy, throughput, ...facts });
  }

  /** Whether any document can get a suggestion. */
  get isOffering(): boolean {
    return !this.isPaused && this.settings.isEnabledAnywhere;
  }

  get canAnswer(): boolean {
    return this.router.availability.canAnswer;
  }

  get isPaused(): boolean {
    return this.gate.pausedUntil !== undefined;
  }

  /** `isByKey` tells typing from taking a word of a suggestion. No model starts on a key that `isOvertaken`. */
  caretMoved(caret: Caret | undefined, isByKey = false, isOvertaken = false): void {
    const isElsewhere = caret?.document !== this.suggestions.caret?.document;
    if (caret) this.acceptance.cursorMoved(caret.document.uri, caret.offset, isByKey);
    this.suggestions.moved(caret);
    this.nextEdits.moved(caret);
    if (isByKey && !isOvertaken) void this.suggestions.anticipate();
    if (isElsewhere) void this.followDocument();
  }

  edited(document: Document, edits: readonly Edit[]): void {
    this.suggestions.noteEdits(document, edits);
    this.nextEdits.edited(document, edits);
    this.commands.noteEdits(document, edits);
    this.questions.noteEdits(document, edits);
  }

  /** `affects` says whether a setting, or a group such as "server", is among those that changed. */
  settingsChanged(affects: (name: string) => boolean = () => true): void {
    this.settings.forget();
    const rulesOut = ["exclude", "projectContext"].some(affects);
    if (rulesOut) this.privacy.rulesChanged();
    this.nextEdits.forget(rulesOut);
    if (affects("server")) this.reconnect();
    else if (this.staysReady) this.router.server?.connect().catch(() => undefined);
    this.useModels();
    this.languageChanged();
  }

  /** That of the active document. */
  languageChanged(): void {
    this.suggestions.forget();
    void this.followDocument();
  }

  focusChanged(): void {
    // Another window may have asked for the user's consent.
    if (this.host.hasFocus() && this.router.serverState?.kind === "failed" && !this.router.server) this.reconnect();
    this.suggestions.moved(this.suggestions.caret);
  }

  /** Empty unless the user has to choose among them. A failure shows in the status. */
  async serverModels(): Promise<string[]> {
    const asked = this.router.whenServerSet().then((server) => server?.modelNames());
    const names = (await asked.catch(() => undefined)) ?? [];
    return names.length > 1 || ![...names, ""].includes(this.settings.of()["server.model"]) ? names : [];
  }

  secretsChanged(): void {
    this.reporter.retractAll();
    this.reconnect();
  }

  /** Zero minutes resume. */
  pause(minutes = Infinity): void {
    clearTimeout(this.timers.pause);
    this.gate.pausedUntil = minutes > 0 ? Date.now() + minutes * 60_000 : undefined;
    if (minutes > 0 && minutes < Infinity) this.timers.pause = setTimeout(() => this.pause(0), minutes * 60_000);
    this.suggestions.forget();
    this.nextEdits.forget();
    this.emit("status");
  }

  /** The switch that counts where the user is: that of the document's language, if it has one of its own. */
  get switch(): { readonly isOn: boolean; readonly languageId?: string; flip(): Promise<void> } {
    const document = this.suggestions.caret?.document;
    const isOn = this.settings.of(document).enabled;
    const languageId = this.host.settings.languagesOverriding("enabled").find((id) => id === document?.languageId);
    return { isOn, languageId, flip: () => this.settings.write("enabled", !isOn, document) };
  }

  restart(): void {
    this.reporter.retractAll();
    this.nextEditModel.forget();
    this.reconnect(true);
    this.useModels("restart");
  }

  async whyNoSuggestion(): Promise<string> {
    const reasons = [await this.gate.explain(this.suggestions.caret), await this.nextEdits.explain()];
    return reasons.filter(Boolean).join(" ");
  }

  /** For a brief session: downloads the models of this computer, and keeps them loaded while `use` runs. */
  async withModels<T>(use: (engine: EngineInfo | undefined) => Promise<T>): Promise<T> {
    const { router, settings } = this;
    const names = Object.values(settings.localNames()).filter(Boolean);
    const server = await router.whenServerSet();
    for (const name of [...names, settings.instructName]) if (name) await this.downloads.fetch(name);
    if (names.length === 0 && !settings.instructName) await server?.connect();
    return router.borrow(async () => use(names.length > 0 ? await router.local.whenReady() : undefined));
  }

  /** Downloads nothing, and never rejects. */
  async diagnose(): Promise<Finding[]> {
    const { diagnose } = await import("../models/diagnostics");
    return diagnose(this.router, this.settings, this.downloads.store);
  }

  perf(): Promise<PerfReport> {
    return this.router.local.perf();
  }

  async logPerf(): Promise<void> {
    await this.perf().then(
      (report) => this.reporter.perf(report),
      (error: unknown) => this.host.log("error", describeProblem(toProblemData(error))),
    );
  }

  logSummary(): void {
    this.host.log(
      "info",
      ["Session summary:", ...describeAcceptance(this.acceptance.counts, this.nextEdits.counts, this.throughput)].join(
        "\n",
      ),
    );
  }

  /** Resolves once the statistics are saved. */
  close(): Promise<void> {
    this.removeAllListeners();
    Object.values(this.timers).forEach(clearTimeout);
    this.router.removeAllListeners().dispose();
    this.suggestions.stop();
    this.nextEdits.forget();
    this.acceptance.dispose();
    return this.statistics.close();
  }

  private useModels(intent?: Intent): void {
    const { gpu, layout, unloadAfterMinutes } = this.settings.of();
    // Node's timers hold about 24 days.
    const idleMs = Math.min(unloadAfterMinutes, 30_000) * 60_000;
    const names = { ...this.settings.localNames(), instruct: this.settings.instructName };
    this.router.useModels({ ...names, gpu, layout, idleMs }, this.staysReady, intent);
  }

  private reconnect(asksAgain = false): void {
    const isSet = this.settings.of()["server.url"] !== "";
    this.router.useServer(isSet ? () => this.server.open(asksAgain) : undefined, this.staysReady);
  }

  private get staysReady(): boolean {
    return !this.options.isBrief && this.settings.isEnabledAnywhere;
  }

  private followRouter(shouldTell: boolean): void {
    const { local, server } = this.router;
    const loadedModels = JSON.stringify([local.running, server?.settings.address]);
    if (loadedModels !== this.loadedModels) {
      this.loadedModels = loadedModels;
      for (const figures of [this.throughput.local, this.throughput.remote]) figures.forgetSpeed();
      this.suggestions.forget();
    }
    this.reporter.follow(shouldTell);
    this.suggestions.followAvailability();
    if (this.staysReady && this.models.lacksDownloads)
      void this.followDownloads().then(() => this.models.offerIfNeeded());
    this.emit("status");
  }

  /** Most answers take less time than a spinner needs to be anything but a flicker. */
  private followBusy(isBusy: boolean): void {
    const show = (): void => {
      this.isBusy = isBusy;
      this.emit("status");
    };
    clearTimeout(this.timers.busy);
    if (isBusy) this.timers.busy = setTimeout(show, 250);
    else if (this.isBusy) show();
  }

  private async followDownloads(): Promise<void> {
    const isElsewhere = this.models.lacksDownloads && (await this.downloads.store.isDownloading());
    this.router.noteDownloading(isElsewhere || this.downloads.progress !== undefined);
  }

  private async followDocument(): Promise<void> {
    const document = this.suggestions.caret?.document;
    const exclusion = document && (await this.privacy.exclusionOf(document));
    if (document === this.suggestions.caret?.document) this.exclusion = { of: document, is: exclusion };
    this.emit("status");
  }
}
