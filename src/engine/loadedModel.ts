// Loads one GGUF file, with its two sequences and their measured costs.
import { availableParallelism } from "node:os";
import { LlamaLogLevel, type LlamaContext, type LlamaModel } from "node-llama-cpp";
import { chooseThreads, measureCosts, timeBatch } from "../decoding/calibration";
import { Sequence } from "../decoding/sequence";
import type { ModelFile, ModelInfo, PerfData } from "../protocol/engine";
import { messageOf, Problem } from "../protocol/problem";
import type { Device } from "./device";
import { llamaCache } from "./llamaCache";
import { markersOf } from "./vocabulary";
import { PerfCounters } from "./perfCounters";

export interface LoadedModel {
  readonly model: LlamaModel;
  readonly context: LlamaContext;
  readonly sequences: readonly [Sequence, Sequence];
  readonly info: ModelInfo;
  perf(): Promise<PerfData>;
}

/** With one sequence, the live and the spare are the same. */
export async function loadModel(
  device: Device,
  file: ModelFile,
  threads?: number,
  sequences: 1 | 2 = 2,
): Promise<LoadedModel> {
  const errors: string[] = [];
  const perf = new PerfCounters(device.log);
  try {
    const loaded = await device.log.capture(device.llama, LlamaLogLevel.error, errors, () =>
      load(device, file, perf, sequences, threads),
    );
    await perf.finishLoading(loaded.context);
    return loaded;
  } catch (cause) {
    throw new Problem(`${file.name} could not be loaded: ${(errors[0] ?? messageOf(cause)).replace(/\.?\s*$/, ".")}`, {
      code: "load-failed",
      remedy: "Choose a text model that llama.cpp supports and that fits in memory, or download this one again.",
      cause,
    });
  }
}

async function load(
  device: Device,
  file: ModelFile,
  perf: PerfCounters,
  sequenceCount: 1 | 2,
  threads?: number,
): Promise<LoadedModel> {
  const model = await device.llama.loadModel({
    modelPath: file.path,
    gpuLayers: device.gpuName ? { fitContext: { contextSize: SEQUENCE_TOKENS * sequenceCount } } : 0,
  });
  try {
    const onGpu = model.gpuLayers > 0;
    const options = {
      // On a CPU flash attention decodes more slowly, and Mesa's software Vulkan crashes on it.
      flashAttention: onGpu && !device.gpuName?.includes("llvmpipe") ? ("auto" as const) : false,
      // A sliding window must keep everything too, or a rewind would silently shorten it.
      swaFullCache: true,
      batchSize: onGpu ? 512 : 256,
    };
    const cores = Math.min(device.llama.cpuMathCores, availableParallelism());
    const context = await model.createContext({
      ...options,
      contextSize: Math.min(SEQUENCE_TOKENS, model.trainContextSize || SEQUENCE_TOKENS),
      sequences: sequenceCount,
      performanceTracking: true,
      threads:
        threads ??
        (await chooseThreads(cores, async (count) => {
          await using trial = await model.createContext({ ...options, contextSize: 256, threads: count });
          const cache = llamaCache(trial);
          await timeBatch(cache, 1);
          return Math.min(await timeBatch(cache, 4), await timeBatch(cache, 4));
        })),
    });
    const recordBatch = perf.recordBatch.bind(perf);
    const live = llamaCache(context, recordBatch);
    const costs = await measureCosts(live);
    const { prefix, suffix, middle } = markersOf(model);
    const { totalLayers } = model.fileInsights;
    const info = {
      name: file.name,
      gpuLayers: Math.min(model.gpuLayers, totalLayers),
      totalLayers,
      fillsInMiddle: ![prefix, suffix, middle].includes(undefined),
      canRewind: live.canRewind,
      cacheTokens: context.contextSize * sequenceCount,
    };
    const first = new Sequence(live, costs);
    const sequences = [
      first,
      sequenceCount === 1 ? first : new Sequence(llamaCache(context, recordBatch), costs),
    ] as const;
    return { model, context, sequences, info, perf: () => perf.read(context) };
  } catch (error) {
    await model.dispose();
    throw error;
  }
}

const SEQUENCE_TOKENS = 4096;
