// Looks at this computer, and works out which models fit it.
import { formatMemory } from "../metrics/bytes";
import type { GpuChoice, Hardware } from "../protocol/engine";
import { messageOf } from "../protocol/problem";
import { catalogueEntry, pairOf } from "../storage/catalogue";

/** Also proves that the binary runs here. A GPU that fails counts as no GPU. */
export async function probeHardware(enginePath: string, gpu: GpuChoice): Promise<Hardware> {
  // Loaded on demand, to keep activation short.
  const { EngineProcess } = await import("../backends/daemon/engineProcess");
  const engine = new EngineProcess(enginePath);
  try {
    return await engine.request("hardware", { gpu });
  } catch (error) {
    if (gpu === "off") throw error;
    const onCpu = await probeHardware(enginePath, "off").catch(() => undefined);
    if (!onCpu) throw error;
    return { ...onCpu, gpuFailure: messageOf(error) };
  } finally {
    engine.stop();
  }
}

/** The largest target that fits with its draft, and is fast enough there. */
export function proposeModel(hardware: Hardware): string {
  const fits = (name: string, budgetBytes: number): boolean =>
    memoryNeeded(pairOf(name).map((each) => catalogueEntry(each)?.downloadBytes ?? 0)) <= budgetBytes;
  const onGpu = ["qwen2.5-coder-7b", "qwen2.5-coder-7b-q4", MIDDLE].find((name) => fits(name, gpuBudget(hardware)));
  return onGpu ?? (fits(MIDDLE, memoryBudget(hardware)) ? MIDDLE : "qwen2.5-coder-0.5b");
}

/** An estimate: each model's weights, its two 4,096-token caches and its working buffers. */
export function memoryNeeded(fileBytes: readonly number[]): number {
  return fileBytes.reduce((sum, bytes) => sum + bytes * 1.1 + 300e6, 0);
}

/** Integrated graphics other than Apple's have the memory for a large model, but not the speed. */
export function gpuBudget(hardware: Hardware): number {
  const { gpu } = hardware;
  if (!gpu) return 0;
  if (!gpu.isShared) return gpu.memoryBytes * 0.85;
  return gpu.name.startsWith("Metal") ? hardware.memoryBytes / 3 : 0;
}

/** The memory that the models may take. The rest is for the editor, a browser and a build. */
export function memoryBudget({ memoryBytes }: Hardware): number {
  return memoryBytes * 0.4;
}

export function describeHardware({ gpu, memoryBytes }: Hardware): string {
  const memory = `${formatMemory(memoryBytes)} of memory`;
  if (!gpu) return `no usable GPU, ${memory}`;
  return gpu.isShared ? `${gpu.name}, ${memory}` : `${gpu.name} with ${formatMemory(gpu.memoryBytes)}, ${memory}`;
}

const MIDDLE = "qwen2.5-coder-1.5b";
