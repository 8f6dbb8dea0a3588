// Chooses and runs the model that follows instructions, for commands and conversations.
import { basename } from "node:path";
import { fileOf } from "../backends/modelChoice";
import type { Router } from "./router";
import { withoutThinking } from "./thinking";
import {
  serverModel,
  type Completion,
  type GenerationOptions,
  type OnProgress,
  type Sampling,
} from "../protocol/backend";
import type { ModelFile } from "../protocol/engine";
import { badInput } from "../protocol/problem";
import type { SourcedGeneration } from "../protocol/sources";
import type { Downloads } from "./downloads";
import type { ModelExit } from "./exit";
import { instructNameOf } from "./names";
import type { Settings } from "../workspace/settings";

export class InstructModel {
  constructor(
    private readonly settings: Settings,
    private readonly router: Router,
    private readonly exit: ModelExit,
    private readonly downloads: Downloads,
  ) {}

  /** With no `model`, the target is to be prompted as a base model. Undefined if the user declines a download. */
  async options(): Promise<(GenerationOptions & { sampling: Sampling }) | undefined> {
    const { settings, router } = this;
    const name = instructNameOf(settings.of());
    if (name && !(await this.downloads.fetchWithConsent(name))) return undefined;
    const server = name ? undefined : await router.whenServerSet();
    if (settings.of().instructModel === "auto") await server?.connect();
    const model = name ? await this.localModel() : this.serverModel();
    return { model, speculation: settings.of().speculation, sampling: settings.sampling };
  }

  /** The instruct model on this computer, if it is there. This downloads and loads nothing. */
  async localModel(): Promise<ModelFile | undefined> {
    const name = instructNameOf(this.settings.of());
    const path = name && (await this.downloads.store.locate(name));
    return path ? fileOf(name, path) : undefined;
  }

  /** Changes whenever the result of `localModel` may have changed. */
  get signature(): string {
    const { settings, router, downloads } = this;
    return [instructNameOf(settings.of()), !downloads.progress, router.local.found.leader].join();
  }

  /** In a conversation, a reasoning model's thoughts are left out of the text. */
  async generate(request: SourcedGeneration, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const answerIn = (text: string): string => (request.isConversation ? withoutThinking(text) : text);
    const report: OnProgress = (progress) => onProgress?.({ ...progress, text: answerIn(progress.text) });
    const completion = await this.exit.generate(request, signal, report);
    if (completion.summary.finishReason === "cancel" && !signal.aborted)
      throw badInput("The answer was broken off, since the server or its settings changed.", "Try again.");
    return { ...completion, text: answerIn(completion.text) };
  }

  private serverModel(): ModelFile | undefined {
    const { serverState } = this.router;
    const info = serverState?.kind === "ready" && this.settings.of().instructModel === "auto" && serverState.info;
    return info && info.isInstruct ? serverModel(basename(info.model)) : undefined;
  }
}
