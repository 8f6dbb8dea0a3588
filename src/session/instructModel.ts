// The model that follows instructions, for commands and conversations: which one it is, and a run on it.
import { basename } from "node:path";
import { fileOf } from "../backends/modelChoice";
import type { Router } from "../backends/router";
import type { GenerationOptions } from "../features/commands/plan";
import { serverModel, type Backend, type Sampling } from "../protocol/backend";
import type { ModelFile } from "../protocol/engine";
import { badInput } from "../protocol/problem";
import type { Downloads } from "./downloads";
import type { Settings } from "./settings";

export class InstructModel {
  constructor(
    private readonly settings: Settings,
    private readonly router: Router,
    private readonly downloads: Downloads,
  ) {}

  /** With no `model`, the target is to be prompted as a base model. Undefined if the user declines a download. */
  async options(): Promise<(GenerationOptions & { sampling: Sampling }) | undefined> {
    const { settings, router } = this;
    const name = settings.instructName;
    if (name && !(await this.downloads.fetchWithConsent(name))) return undefined;
    const server = name ? undefined : await router.whenServerSet();
    if (settings.of().instructModel === "auto") await server?.connect();
    return { model: await this.atHand(), speculation: settings.of().speculation, sampling: settings.sampling };
  }

  /** It asks nobody, and downloads and loads nothing. */
  async atHand(): Promise<ModelFile | undefined> {
    const name = this.settings.instructName;
    const path = name && (await this.downloads.store.locate(name));
    if (name) return path ? fileOf(name, path) : undefined;
    const { serverState } = this.router;
    const info = serverState?.kind === "ready" && this.settings.of().instructModel === "auto" && serverState.info;
    return info && info.isInstruct ? serverModel(basename(info.model)) : undefined;
  }

  /** Changes whenever `atHand` may have. */
  get signature(): string {
    const { settings, router, downloads } = this;
    const served = router.serverState?.kind === "ready" && router.serverState.info.model;
    return [
      settings.of().instructModel,
      settings.instructName,
      served,
      !downloads.progress,
      router.local.found.leader,
    ].join();
  }

  generate: Backend["generate"] = async (request, signal, onProgress) => {
    const completion = await this.router.generate(request, signal, onProgress);
    if (completion.summary.finishReason === "cancel" && !signal.aborted)
      throw badInput("The answer was broken off, since the server or its settings changed.", "Try again.");
    return completion;
  };
}
