// The user's models: proposes a pair that fits, fetches the draft first, and chooses, lists and deletes models.
import type { ModelRole } from "../backends/modelChoice";
import type { Router } from "./router";
import { describeProblem, toProblemData } from "../protocol/problem";
import { catalogueEntry, draftFor, STARTER_MODEL } from "../storage/catalogue";
import { Inventory, storedBytes, type ListedModel } from "../storage/inventory";
import { asHubName } from "../storage/modelName";
import { termsOf, type Downloads } from "./downloads";
import { describeHardware, probeHardware, proposeModel } from "./hardware";
import type { Host } from "../workspace/host";
import { localNamesOf } from "./names";
import type { Settings, Values } from "../workspace/settings";
import { refuseUnusableSystem } from "./system";

export interface Model extends ListedModel {
  /** The size and licence are set where the catalogue knows them. */
  readonly downloadBytes?: number;
  readonly licence?: string;
  readonly roles: readonly ModelRole[];
  readonly isUsable: boolean;
}

type Pair = Pick<Values, "model" | "draftModel">;

export class ModelSetup {
  private readonly inventory: Inventory;
  private installs = 0;
  private offeredFor: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly router: Router,
    private readonly downloads: Downloads,
  ) {
    this.inventory = new Inventory(downloads.store);
  }

  /** Whether Set Up has anything to fetch. */
  get lacksDownloads(): boolean {
    return this.router.local.found.missing.some(({ problem }) => problem.code === "model-not-downloaded");
  }

  /** Offers the set-up once for each choice of model, and only in the window that the user is looking at. */
  offerIfNeeded(): void {
    const { model } = this.settings.of();
    const isNeeded = this.lacksDownloads && this.router.local.found.leader !== "target";
    if (!isNeeded || model === this.offeredFor || this.installs > 0 || !this.host.hasFocus()) return;
    if (this.router.availability.kind === "downloading") return;
    this.offeredFor = model;
    void this.propose(true);
  }

  /** Never rejects. */
  async propose(canWait = false): Promise<void> {
    const { host, settings, downloads } = this;
    try {
      refuseUnusableSystem();
      const values = settings.of();
      const keepsChoice =
        settings.host.isSetByUser("model") ||
        values["server.url"] !== "" ||
        (await downloads.notStored([values.model])).length === 0;
      const hardware = keepsChoice ? undefined : await probeHardware(this.router.local.settings.enginePath, values.gpu);
      const pair = { model: hardware ? proposeModel(hardware) : values.model, draftModel: values.draftModel };
      const missing = await downloads.notStored(await this.namesFor(pair));
      if (missing.length === 0) {
        await this.install(pair);
        const target = values["server.url"] === "" ? pair.model : "your server";
        if (!canWait) host.tell({ level: "info", text: `Draftline is set up with ${target}.` });
        return;
      }
      const models = missing.toReversed().join(" and its small helper, ");
      const offer = hardware
        ? `For this computer (${describeHardware(hardware)}), Draftline proposes`
        : "Draftline needs";
      const answer = await host.ask({
        text: `${offer} ${models}. ${termsOf(missing)}`,
        choices: ["Download", OTHER_MODELS],
        canWait,
      });
      if (answer === OTHER_MODELS) this.onOtherModels?.();
      else if (answer) await this.install(pair);
    } catch (error) {
      host.tell({ level: "error", text: describeProblem(toProblemData(error)), remedies: ["runDiagnostics"] });
    }
  }

  /** Set by a front that has a list of models to show. */
  onOtherModels: (() => void) | undefined;

  /** Working models stay in use until the new models have arrived. If none work, the draft starts as soon as it can. */
  async install(pair: Pair = this.settings.of()): Promise<void> {
    this.offeredFor = pair.model;
    this.installs++;
    const failure = await this.fetchAndSwitch(pair).then(() => undefined, toProblemData);
    this.installs--;
    if (!failure) return;
    const choices =
      failure.code === "download-refused" && pair.model !== STARTER_MODEL ? ["Use the Starter Models"] : [];
    if (await this.host.ask({ text: describeProblem(failure), level: "error", choices, canWait: true }))
      await this.use(STARTER_MODEL, "target");
  }

  /** Gives the model a role, and asks first if that takes a download. The draft may be "none". */
  async use(name: string, role: ModelRole): Promise<void> {
    const { settings, downloads } = this;
    if (role !== "target") {
      if (name === "none" || (await downloads.fetchWithConsent(name))) await settings.write(`${role}Model`, name);
      return;
    }
    // A draft that the user chose for another target would not suit a target that comes with its own draft.
    const before = settings.of().draftModel;
    const pair = { model: name, draftModel: draftFor(name) && localNamesOf(settings.of()).draft ? "auto" : before };
    if (await downloads.mayFetch(await this.namesFor(pair))) await this.install(pair);
    else if ((await downloads.notStored([name])).length === 0) await this.switchTo(pair);
    if (settings.of().draftModel !== before)
      this.host.tell({ level: "info", text: `The small model is now ${draftFor(name)}.` });
  }

  async list(): Promise<{ models: Model[]; storedBytes: number; directory: string }> {
    const models = await this.inventory.list();
    return {
      models: await Promise.all(models.map((model) => this.describe(model))),
      storedBytes: storedBytes(models),
      directory: this.downloads.store.directory,
    };
  }

  /** Downloads a model, or puts a local file on the list. Undefined if the user says no. */
  async add(name: string): Promise<{ path: string; model?: Model } | undefined> {
    if (!(await this.downloads.fetchWithConsent(name))) return undefined;
    const path = await this.inventory.add(name);
    const model = await this.inventory.find(name);
    return { path, model: model && (await this.describe(model)) };
  }

  /** Like `add`, for whatever name or address the user has copied from the hub. */
  addFromHub(pasted: string): ReturnType<ModelSetup["add"]> {
    return this.add(asHubName(pasted));
  }

  /** Asks first, unless nothing is deleted and nothing uses the model. Undefined if the user says no. */
  async remove(name: string): Promise<ListedModel | undefined> {
    const model = await this.inventory.find(name);
    const isUsed = model !== undefined && (await this.describe(model)).roles.length > 0;
    const isOwnFile = model?.status === "local" || model?.status === "missing";
    const question = isOwnFile
      ? {
          text: `Take ${name} off the list?`,
          detail: "Your settings use this model, and go on doing so.",
          choices: ["Take It Off"],
        }
      : {
          text: `Delete ${name}?`,
          detail: isUsed ? "Your settings use this model." : "It can be downloaded again.",
          choices: ["Delete"],
        };
    if (model?.owned.length && (isUsed || !isOwnFile) && !(await this.host.ask({ ...question, level: "warn" })))
      return undefined;
    // Whoever deletes a model does not want to be offered it again at once.
    this.offeredFor = this.settings.of().model;
    const removed = await this.inventory.remove(name);
    await this.router.local.lookAgain();
    return removed;
  }

  private async describe(model: ListedModel): Promise<Model> {
    const { downloadBytes, licence } = catalogueEntry(model.name) ?? {};
    const names = Object.entries({ ...localNamesOf(this.settings.of()), instruct: this.settings.of().instructModel });
    const means = async ([role, name]: [string, string | undefined]): Promise<ModelRole[]> =>
      name && (name === model.name || (await this.pathOf(name)) === model.name) ? [role as ModelRole] : [];
    const isUsable = model.status !== "missing" && !model.name.startsWith("unfinished-");
    return { ...model, downloadBytes, licence, isUsable, roles: (await Promise.all(names.map(means))).flat() };
  }

  /** A setting may spell a local file's path in another way than the list. */
  private pathOf(name: string): Promise<string | undefined> {
    return this.downloads.store.locate(name).catch(() => undefined);
  }

  private async fetchAndSwitch(pair: Pair): Promise<void> {
    const before = this.settings.of();
    const switchOver = async (): Promise<void> => {
      const now = this.settings.of();
      // What the user has chosen during the download stands.
      const isAsItWas = (name: keyof Pair): boolean => [before[name], pair[name]].includes(now[name]);
      await this.switchTo(isAsItWas("model") && isAsItWas("draftModel") ? pair : now);
    };
    for (const [i, name] of (await this.namesFor(pair)).entries()) {
      if (i > 0 && this.router.local.found.leader !== "target") await switchOver();
      if (!(await this.downloads.fetch(name))) return;
    }
    await switchOver();
  }

  private async switchTo({ model, draftModel }: Pair): Promise<void> {
    await this.settings.write("draftModel", draftModel);
    await this.settings.write("model", model);
    await this.router.local.lookAgain();
  }

  /** What should be on this computer, the draft first. A draft whose file has gone does not hold the target up. */
  private async namesFor(pair: Pair): Promise<string[]> {
    const { draft, target } = localNamesOf({ ...this.settings.of(), ...pair });
    const isLost = draft && target && !(await this.downloads.notStored([draft]).catch(() => undefined));
    return [...new Set([isLost ? [] : (draft ?? []), target ?? []].flat())];
  }
}

const OTHER_MODELS = "Other Models…";
