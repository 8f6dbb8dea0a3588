// From no models to suggestions: proposes the pair that fits, asks, and fetches the draft before the target.
import * as vscode from "vscode";
import { describeProblem, toProblemData } from "../../../protocol/problem";
import type { LocalEngine } from "../../../backends/daemon/localEngine";
import { describeHardware, probeHardware, proposeModel } from "../../../session/hardware";
import { draftNameOf } from "../../../backends/modelChoice";
import { refuseUnusableSystem } from "../../../session/system";
import { draftFor, STARTER_MODEL } from "../../../storage/catalogue";
import type { EngineControl } from "../engineControl";
import { plainNotice, RUN_DIAGNOSTICS, showProblem } from "../notice";
import { hasChosenModel, readLocalChoice, readModelChoice, readServerChoice, updateSetting } from "../settings";
import { download, mayDownload, notStored, termsOf } from "./download";

export class Setup {
  private downloads = 0;
  private offeredFor: string | undefined;

  constructor(
    private readonly service: LocalEngine,
    private readonly control: EngineControl,
  ) {
    service.on("state", () => this.offerIfNeeded());
  }

  /** Once for each choice of model, and only in the window that the user is looking at. */
  offerIfNeeded(): void {
    const { model } = readModelChoice();
    if (!this.service.needsDownload || model === this.offeredFor) return;
    if (this.downloads > 0 || !vscode.window.state.focused) return;
    this.offeredFor = model;
    void this.propose({ modal: false });
  }

  async propose(options: vscode.MessageOptions): Promise<void> {
    try {
      refuseUnusableSystem();
      const choice = readModelChoice();
      const hardware = await vscode.window.withProgress(LOOKING, () =>
        probeHardware(this.service.enginePath, choice.gpu),
      );
      const keepsChoice =
        hasChosenModel() || readServerChoice().url !== "" || (await notStored([choice.model])).length === 0;
      const model = keepsChoice ? choice.model : proposeModel(hardware);
      const missing = await notStored(namesFor(model));
      if (missing.length === 0) {
        await this.install(model);
        if (options.modal) void vscode.window.showInformationMessage(plainNotice(`Draftline is set up with ${model}.`));
        return;
      }
      const models = missing.toReversed().join(" and its draft, ");
      const offer = keepsChoice
        ? `Draftline needs ${models}.`
        : `For this computer (${describeHardware(hardware)}), Draftline proposes ${models}.`;
      const text = plainNotice(`${offer} ${termsOf(missing)}`);
      const answer = await vscode.window.showInformationMessage(text, options, "Download", "Other Models…");
      if (answer === "Download") await this.install(model);
      else if (answer) await vscode.commands.executeCommand("draftline.manageModels");
    } catch (error) {
      await showProblem(error, RUN_DIAGNOSTICS);
    }
  }

  /** Asks first if that takes a download. */
  async choose(model: string): Promise<void> {
    // A draft that the user chose for another target would not suit one that comes with its own.
    const before = readModelChoice().draftModel;
    const draftModel = draftFor(model) && draftNameOf({ model, draftModel: before }) ? "auto" : before;
    if (!(await mayDownload(namesFor(model, draftModel)))) return;
    await this.install(model, draftModel);
    if (readModelChoice().draftModel !== before)
      void vscode.window.showInformationMessage(`The draft is now ${draftFor(model)}.`);
  }

  /** Models that work stay in use until the new ones have arrived. Without any, the draft starts as soon as it can. */
  async install(model: string, draftModel = readModelChoice().draftModel): Promise<void> {
    this.offeredFor = model;
    this.downloads++;
    const failure = await this.fetchAndSwitch(model, draftModel).then(() => undefined, toProblemData);
    this.downloads--;
    if (!failure) return;
    const offersStarter = failure.code === "download-refused" && model !== STARTER_MODEL;
    const actions = offersStarter ? ["Use the Starter Models"] : [];
    if (await vscode.window.showErrorMessage(plainNotice(describeProblem(failure)), ...actions))
      await this.choose(STARTER_MODEL);
  }

  private async fetchAndSwitch(model: string, draftModel: string): Promise<void> {
    const switchOver = async (): Promise<void> => {
      if (draftModel !== readModelChoice().draftModel) await updateSetting("draftModel", draftModel);
      if (model !== readModelChoice().model) await updateSetting("model", model);
      this.control.refresh();
    };
    for (const [i, name] of namesFor(model, draftModel).entries()) {
      if (i > 0 && this.service.needsDownload) await switchOver();
      if (!(await download(name))) return;
    }
    await switchOver();
  }
}

/** What must be on this computer, the draft first. */
function namesFor(model: string, draftModel = readModelChoice().draftModel): string[] {
  const local = readLocalChoice({ ...readModelChoice(), model, draftModel });
  return local ? [...new Set([draftNameOf(local) ?? local.model, local.model])] : [];
}

const LOOKING = { location: vscode.ProgressLocation.Window, title: "Draftline is looking at this computer" };
