// Starts the binding on the best back end that works here, and names the device.
import { totalmem } from "node:os";
import { getLlama, LlamaLogLevel, type Llama } from "node-llama-cpp";
import type { GpuChoice, Hardware } from "../protocol/engine";
import { messageOf, Problem } from "../protocol/problem";
import { Cores } from "./cores";
import { reuseSamplers } from "./garbage";
import { NativeLog } from "./nativeLog";

export interface Device {
  readonly llama: Llama;
  readonly log: NativeLog;
  readonly cores: Cores;
  /** Absent on the CPU, where no layer is offloaded. A back end can load, as Vulkan does, and then find no device. */
  readonly gpuName?: string;
}

export async function openDevice(gpu: GpuChoice): Promise<Device> {
  const log = new NativeLog();
  const cores = new Cores();
  const isChosen = gpu !== "auto" && gpu !== "off";
  try {
    const llama = await getLlama({
      gpu: backEndFor(gpu),
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: log.logger,
      // Under a limit the library halves a model's threads after each switch. Only one model runs at a time here.
      maxThreads: 0,
    });
    reuseSamplers(llama);
    const names = llama.gpu && gpu !== "off" ? await llama.getGpuDeviceNames() : [];
    if (isChosen && names.length === 0) throw new Error("it found no device");
    if (!llama.gpu || names.length === 0) return { llama, log, cores };
    await planForCardAlone(llama);
    return { llama, log, cores, gpuName: `${TITLES[llama.gpu]}: ${names.join(", ")}` };
  } catch (cause) {
    throw new Problem(`llama.cpp's ${isChosen ? `${TITLES[gpu]} ` : ""}back end did not load: ${messageOf(cause)}.`, {
      code: "load-failed",
      remedy: isChosen
        ? 'Set draftline.gpu to "auto".'
        : `Install the build for this platform. It needs ${NEEDS[process.platform] ?? "glibc 2.34 or later"}.`,
      cause,
    });
  }
}

/** Apple silicon has only the Metal binary, which runs on the CPU whatever is not offloaded. */
export function backEndFor(gpu: GpuChoice, { platform, arch }: Machine = process): Exclude<GpuChoice, "off"> | false {
  if (gpu !== "off") return gpu;
  return platform === "darwin" && arch === "arm64" ? "metal" : false;
}

/**
 * Caps GPU memory at the discrete card's. The library adds the memory of a laptop's integrated graphics to the card's,
 * but llama.cpp uses the card alone. Memory in use is also reported only as a sum, so it is counted against the card,
 * up to a quarter of the card's size.
 */
export async function planForCardAlone(llama: Llama): Promise<void> {
  const { total, used, unifiedSize } = await llama.getVramState();
  const cardBytes = total - unifiedSize;
  if (unifiedSize > 0 && cardBytes > 0) await llama.setVramCap(cardBytes * CARD_SHARE - Math.min(used, cardBytes / 4));
}

export async function measureHardware({ llama, gpuName }: Device): Promise<Hardware> {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (!gpuName) return { memoryBytes };
  const { total, free, unifiedSize } = await llama.getVramState();
  const isShared = unifiedSize >= total;
  const ownBytes = isShared ? total : total - unifiedSize;
  return { memoryBytes, gpu: { name: gpuName, memoryBytes: ownBytes, freeBytes: Math.min(free, ownBytes), isShared } };
}

type Machine = Pick<NodeJS.Process, "platform" | "arch">;

const TITLES = { metal: "Metal", cuda: "CUDA", vulkan: "Vulkan" };
const NEEDS: Partial<Record<string, string>> = { darwin: "macOS 14 or later", win32: "the Visual C++ runtime" };
/** The share of the card that may be filled. The library keeps the same margin on a GPU that it measures correctly. */
const CARD_SHARE = 0.92;
