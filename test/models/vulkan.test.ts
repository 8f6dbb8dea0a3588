// The GPU path, on Mesa's software Vulkan driver.
import { expect, test, vi } from "vitest";
import { engineStarter, scratchFolder } from "../fixtures/engine";
import { writeRandomModel } from "../fixtures/gguf";
import { NEVER, requestFor } from "../fixtures/toy";

const scratch = scratchFolder();
const start = engineStarter();
const path = writeRandomModel(scratch("random.gguf"), { seed: 3 });

test.runIf(process.platform === "linux")(
  "both models are offloaded, and write what they write on the CPU",
  async () => {
    const cpu = await start(path);
    // llama.cpp passes over a software device unless it is named.
    vi.stubEnv("GGML_VK_VISIBLE_DEVICES", "0");
    const gpu = await start(path, path, { gpu: "vulkan" });
    vi.unstubAllEnvs();
    const offloaded = { gpuLayers: 3, totalLayers: 3 };
    expect(gpu.info).toMatchObject({
      device: expect.stringMatching(/^Vulkan: ./),
      target: offloaded,
      draft: offloaded,
    });

    const request = requestFor({ before: "let a = 1;\n" }, { maxTokens: 12, speculation: "model" });
    const completion = await gpu.engine.complete(request, NEVER);
    expect(completion.summary.acceptedDraftTokens).toBeGreaterThan(0);
    expect(completion.text).toBe((await cpu.engine.complete(request, NEVER)).text);
  },
);

test.runIf(process.platform === "linux")("a Vulkan loader with no device is reported as the CPU", async () => {
  vi.stubEnv("VK_ICD_FILENAMES", scratch("no-driver.json"));
  const { info } = await start(path, undefined, { gpu: "auto" });
  vi.unstubAllEnvs();
  if (info.device.startsWith("CUDA")) return;
  expect(info).toMatchObject({ device: "CPU", target: { gpuLayers: 0 } });
});
