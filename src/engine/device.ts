// Starts the binding on the best back end that works here, and names the device.
import { totalmem } from "node:os";
import { getLlama, LlamaLogLevel, type Llama } from "node-llama-cpp";
import type { GpuChoice, Hardware } from "../protocol/engine";
import { messageOf, Problem } from "../protocol/problem";
import { NativeLog } from "./nativeLog";

export interface Device {
  readonly llama: Llama;
  readonly log: NativeLog;
  /** Absent on the CPU. A back end can load, as Vulkan does, and then find no device. */
  readonly gpuName?: string;
}

export async function openDevice(gpu: GpuChoice): Promise<Device> {
  const log = new NativeLog();
  const isChosen = gpu !== "auto" && gpu !== "off";
  try {
    const llama = await getLlama({
      gpu: gpu === "off" ? false : gpu,
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: log.logger,
      // Under a limit the library halves a model's threads after each switch. Only one model runs at a time here.
      maxThreads: 0,
    });
    const names = llama.gpu ? await llama.getGpuDeviceNames() : [];
    if (isChosen && names.length === 0) throw new Error("it found no device");
    const gpuName = llama.gpu && names.length > 0 ? `${TITLES[llama.gpu]}: ${names.join(", ")}` : undefined;
    return { llama, log, gpuName };
  } catch (cause) {
    throw new Problem(`llama.cpp's ${isChosen ? `${TITLES[gpu]} ` : ""}back end did not load: ${messageOf(cause)}.`, {
      code: "load-failed",
      remedy: isChosen
        ? 'Set draftline.gpu to "auto".'
        : "Install the build for this platform. Linux needs glibc 2.34 or later, and Windows the Visual C++ runtime.",
      cause,
    });
  }
}

export async function measureHardware({ llama, gpuName }: Device): Promise<Hardware> {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (!gpuName) return { memoryBytes };
  const { total, free, unifiedSize } = await llama.getVramState();
  // A laptop lists its integrated graphics beside the card, and only the card's memory is worth planning for.
  const isShared = unifiedSize >= total;
  const ownBytes = isShared ? total : total - unifiedSize;
  return { memoryBytes, gpu: { name: gpuName, memoryBytes: ownBytes, freeBytes: Math.min(free, ownBytes), isShared } };
}

const TITLES = { metal: "Metal", cuda: "CUDA", vulkan: "Vulkan" };
