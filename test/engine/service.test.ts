// The service's states, with real engine processes that are made to fail.
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { EngineService } from "../../src/service/engineService";
import { ModelStore } from "../../src/storage/modelStore";
import { ENGINE_PATH, scratchFolder } from "../fixtures/engine";
import { writeRandomModel } from "../fixtures/gguf";
import { NEVER, requestFor } from "../fixtures/toy";

const scratch = scratchFolder();
const choice = {
  model: writeRandomModel(scratch("m.gguf"), { seed: 1 }),
  draftModel: "auto",
  gpu: "off",
  threads: 1,
} as const;

function newService() {
  const service = new EngineService(ENGINE_PATH, new ModelStore({ directory: scratch("store") }), [10]);
  onTestFinished(() => service.dispose());
  return service;
}

async function until(service, kind) {
  while (service.state.kind !== kind) await once(service, "state");
  return service.state;
}

test("a killed engine fails its request, is restarted, and is given up when it dies again", async () => {
  const service = newService();
  const busy = [];
  service.on("busy", (isBusy) => busy.push(isBusy));
  await service.start(choice);
  const kill = () => service["engine"].stop();
  await expect(service.complete(requestFor({}, { maxTokens: 3000 }), NEVER, kill)).rejects.toMatchObject({
    code: "engine-stopped",
    message: "The engine stopped (signal SIGKILL).",
  });
  expect(busy).toEqual([true, false]);
  await until(service, "ready");
  expect((await service.complete(requestFor({}), NEVER)).summary.tokenCount).toBeGreaterThan(0);
  kill();
  expect(await until(service, "failed")).toMatchObject({ willRetry: false });
});

test.each([
  ["smollm2-360m", "model-not-downloaded"],
  [scratch("absent.gguf"), "model-missing"],
])("%s fails with %s, and requests say so at once", async (model, code) => {
  const service = newService();
  await service.start({ ...choice, model });
  expect(service.state).toMatchObject({ kind: "failed", willRetry: false, problem: { code } });
  await expect(service.complete(requestFor({}), NEVER)).rejects.toMatchObject({ code });
});

test("of two starts in a row, the later one wins", async () => {
  const service = newService();
  await Promise.all([service.start({ ...choice, model: scratch("absent.gguf") }), service.start(choice)]);
  expect(service.state.kind).toBe("ready");
});
