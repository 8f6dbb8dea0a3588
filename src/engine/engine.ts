// The loaded draft and target, ready to decode, and an instruct model that is loaded when first asked for.
import { Decoder, type ModelPair } from "../decoding/decoder";
import { JobQueue } from "../decoding/jobQueue";
import type { Lane } from "../decoding/lanes";
import { PromptEncoder } from "../decoding/promptEncoder";
import type {
  Backend,
  Completion,
  CompletionRequest,
  GenerationRequest,
  OnProgress,
  WarmRequest,
} from "../protocol/backend";
import type { EngineInfo, LoadOptions, ModelFile, PerfReport } from "../protocol/engine";
import { messageOf } from "../protocol/problem";
import { chatTemplateOf } from "./chatTemplate";
import { openDevice, type Device } from "./device";
import { loadModel, type LoadedModel } from "./loadedModel";
import { mismatchBetween, piecesOf } from "./pairing";
import { collect, collectWhileIdle } from "./samplerGarbage";
import { markersOf, vocabularyOf } from "./vocabulary";

export class Engine implements Backend {
  readonly info: EngineInfo;
  private readonly queue = new JobQueue(collectWhileIdle);
  private readonly decoder: Decoder;
  private instruct: { readonly path: string; readonly loaded: LoadedModel; readonly decoder: Decoder } | undefined;
  private instructLoad: Promise<unknown> = Promise.resolve();

  static async load(options: LoadOptions): Promise<Engine> {
    const device = await openDevice(options.gpu);
    let draft: LoadedModel | undefined;
    let draftSetAside: string | undefined;
    // The draft takes its GPU memory first, and the target gets the layers that fit beside it.
    try {
      draft = options.draft && (await loadModel(device, options.draft, options.threads));
      collect();
    } catch (error) {
      draftSetAside = messageOf(error);
    }
    const target = await loadModel(device, options.target, options.threads);
    const mismatch = draft && mismatchBetween(draft.model, target.model);
    if (draft && mismatch) {
      draftSetAside = `${draft.info.name} cannot draft for ${target.info.name}: ${mismatch}.`;
      await draft.model.dispose();
      draft = undefined;
    }
    collect();
    return new Engine(device, options.target.path, target, draft, draftSetAside);
  }

  private constructor(
    private readonly device: Device,
    private readonly targetPath: string,
    private readonly target: LoadedModel,
    private readonly draft: LoadedModel | undefined,
    draftSetAside: string | undefined,
  ) {
    this.decoder = new Decoder(pairOf(target, draft), this.queue);
    const usesGpu = target.info.gpuLayers + (draft?.info.gpuLayers ?? 0) > 0;
    this.info = {
      device: (usesGpu && device.gpuName) || "CPU",
      threads: target.context.idealThreads,
      target: target.info,
      draft: draft?.info,
      draftSetAside,
    };
  }

  complete(request: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    return this.decoder.complete(request, signal, onProgress);
  }

  warm(request: WarmRequest, signal: AbortSignal): Promise<void> {
    return this.decoder.warm(request, signal);
  }

  async generate(request: GenerationRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const { model } = request;
    if (!model || model.path === this.targetPath) return this.decoder.generate(request, signal, onProgress);
    // The refusal should not have to wait for a model to load.
    this.decoder.checkSize(request);
    const generation = this.instructLoad.then(async () =>
      (await this.instructDecoder(model)).generate(request, signal, onProgress),
    );
    // One at a time, so that no model is replaced while it is in use.
    this.instructLoad = generation.catch(() => undefined);
    return generation;
  }

  perf(): Promise<PerfReport> {
    return this.queue.run("keystroke", new AbortController().signal, async () => {
      const models: PerfReport["models"][number][] = [];
      const loaded = [
        ["target", this.target],
        ["draft", this.draft],
        ["instruct model", this.instruct?.loaded],
      ] as const;
      for (const [role, model] of loaded)
        if (model) models.push({ role, name: model.info.name, data: await model.perf() });
      const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
      const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
      return { models, cpuSeconds, residentBytes: process.memoryUsage.rss(), peakResidentBytes: maxRSS * 1024 };
    });
  }

  private async instructDecoder(file: ModelFile): Promise<Decoder> {
    if (this.instruct?.path === file.path) return this.instruct.decoder;
    const replaced = this.instruct;
    this.instruct = undefined;
    await replaced?.loaded.model.dispose();
    const loaded = await loadModel(this.device, file, this.info.threads, 1);
    this.instruct = { path: file.path, loaded, decoder: new Decoder(pairOf(loaded), this.queue) };
    return this.instruct.decoder;
  }
}

function pairOf(target: LoadedModel, draft?: LoadedModel): ModelPair {
  const models = draft ? [target, draft] : [target];
  const lane = (index: 0 | 1): Lane => ({ target: target.sequences[index], draft: draft?.sequences[index] });
  const vocabulary = vocabularyOf(target.model);
  const chatTemplate = chatTemplateOf(target.model, target.info.name, vocabulary);
  return {
    lanes: [lane(0), lane(1)],
    encoder: new PromptEncoder(vocabulary, markersOf(target.model), chatTemplate),
    cacheTokens: Math.min(...models.map(({ context }) => context.contextSize)),
    sharedTokens: Math.min(...models.map(({ model }) => piecesOf(model).length)),
  };
}
