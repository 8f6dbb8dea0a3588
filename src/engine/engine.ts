// The loaded draft and target, ready to decode.
import { Decoder } from "../decoding/decoder";
import { JobQueue } from "../decoding/jobQueue";
import type { Lane } from "../decoding/lanes";
import { PromptEncoder } from "../decoding/promptEncoder";
import type { EngineInfo, LoadOptions, PerfReport } from "../protocol/engine";
import { messageOf } from "../protocol/problem";
import { openDevice } from "./device";
import { loadModel, type LoadedModel } from "./loadedModel";
import { mismatchBetween, piecesOf } from "./pairing";
import { collect, collectWhileIdle } from "./samplerGarbage";
import { markersOf, vocabularyOf } from "./vocabulary";

export interface Engine {
  readonly info: EngineInfo;
  readonly decoder: Decoder;
  perf(): Promise<PerfReport>;
}

export async function loadEngine(options: LoadOptions): Promise<Engine> {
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

  const models = draft ? [target, draft] : [target];
  const lane = (index: 0 | 1): Lane => ({ target: target.sequences[index], draft: draft?.sequences[index] });
  const queue = new JobQueue(collectWhileIdle);
  const pair = {
    lanes: [lane(0), lane(1)] as const,
    encoder: new PromptEncoder(vocabularyOf(target.model), markersOf(target.model)),
    cacheTokens: Math.min(...models.map(({ context }) => context.contextSize)),
    sharedTokens: Math.min(...models.map(({ model }) => piecesOf(model).length)),
  };
  const info = {
    device: (models.some((model) => model.info.gpuLayers > 0) && device.gpuName) || "CPU",
    threads: target.context.idealThreads,
    target: target.info,
    draft: draft?.info,
    draftSetAside,
  };
  const perf = (): Promise<PerfReport> => queue.run("keystroke", new AbortController().signal, () => report(models));
  return { info, decoder: new Decoder(pair, queue), perf };
}

async function report([target, draft]: readonly LoadedModel[]): Promise<PerfReport> {
  const models: PerfReport["models"][number][] = [];
  if (target) models.push({ role: "target", name: target.info.name, data: await target.perf() });
  if (draft) models.push({ role: "draft", name: draft.info.name, data: await draft.perf() });
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { models, cpuSeconds, residentBytes: process.memoryUsage.rss(), peakResidentBytes: maxRSS * 1024 };
}
