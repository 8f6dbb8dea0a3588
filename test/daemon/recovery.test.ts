// The engine's life, with real processes that are made to die, hang and stand idle.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Router } from "../../src/models/router";
import { BackOff } from "../../src/protocol/backOff";
import { scratchFolder } from "../fixtures/engine";
import { writeRandomModel } from "../fixtures/gguf";
import { Desk, until } from "../fixtures/sharing";
import { NEVER, requestFor } from "../fixtures/toy";

const scratch = scratchFolder();
const model = writeRandomModel(scratch("m.gguf"), { seed: 1 });
const plan = { target: model, gpu: "off", threads: 1 } as const;
const LONG = requestFor({}, { maxTokens: 3000 });

function newDesk(settings = {}) {
  const desk = new Desk({ lingerMs: 500, ...settings });
  onTestFinished(async () => expect(await desk.close()).toBe(0));
  return desk;
}

async function readyWindow(desk, overrides = {}) {
  const window = desk.openWindow();
  await window.start({ ...plan, ...overrides });
  await until(window, "ready");
  return window;
}

test("the draft goes on alone when the target does not load, until its file is replaced", async () => {
  const target = scratch("unknown.gguf");
  writeFileSync(target, readFileSync(model, "latin1").replace("llama", "llxma"), "latin1");
  const window = await readyWindow(newDesk({ lookAgainMs: 20 }), { target, draft: model });
  expect(window.found).toMatchObject({ leader: "draft", missing: [{ problem: { code: "load-failed" } }] });
  writeRandomModel(target, { seed: 2 });
  await until(window, "ready", ({ info }) => info.target.name === "unknown.gguf");
});

test("a killed engine fails its request, is restarted, and is given up when it dies again", async () => {
  const desk = newDesk({ retryDelaysMs: [10] });
  const window = await readyWindow(desk);
  const kill = vi.fn().mockImplementationOnce(() => desk.signal("engine"));
  await expect(window.complete(LONG, NEVER, kill)).rejects.toMatchObject({
    code: "engine-stopped",
    message: "The engine stopped (signal SIGKILL).",
  });
  await until(window, "loading");
  await until(window, "ready");
  expect((await window.complete(requestFor({}), NEVER)).summary.tokenCount).toBeGreaterThan(0);
  desk.signal("engine");
  expect(await until(window, "failed")).toMatchObject({ willRetry: false });

  await window.start(plan, "restart");
  await until(window, "ready");
});

test.each(["engine", "supervisor"] as const)("a hung %s fails its request, and is replaced", async (kind) => {
  const desk = newDesk({ patienceMs: 2000 });
  const window = await readyWindow(desk);
  const [hung] = desk.pids(kind);
  desk.signal(kind, "SIGSTOP");
  const busy = [];
  const router = new Router(window).on("busy", (isBusy) => busy.push(isBusy));
  expect((await router.complete(LONG, NEVER)).problem.message).toBe("The engine stopped (it no longer answered).");
  expect(busy).toEqual([true, false]);
  await until(window, "loading");
  await until(window, "ready");
  expect(desk.pids(kind)).toEqual([expect.toSatisfy((pid) => pid !== hung)]);
});

test("a killed supervisor takes its engine with it, and the window starts another", async () => {
  const desk = newDesk();
  const window = await readyWindow(desk);
  const old = desk.pids();
  desk.signal("supervisor");
  await until(window, "loading");
  await until(window, "ready");
  expect(desk.pids().filter((pid) => !old.includes(pid))).toHaveLength(2);
  expect(desk.pids()).toHaveLength(2);
});

test("idle models are unloaded, and come back draft first", async () => {
  const desk = newDesk();
  const window = await readyWindow(desk, { draft: model, idleMs: 300 });
  await until(window, "asleep");
  await expect.poll(() => desk.pids("engine")).toEqual([]);

  const states = [];
  window.on("state", (state) => states.push(state));
  window.wake();
  await until(window, "ready");
  expect(states).toMatchObject([{ draftAnswers: false }, { draftAnswers: true }, { kind: "ready" }]);
});

test("models that were deleted while idle are reported as missing", async () => {
  const files = { "smollm2-135m": model };
  const window = newDesk().openWindow({}, { locate: async (name) => files[name] });
  await window.start({ ...plan, target: "smollm2-135m", idleMs: 100 });
  await until(window, "asleep");
  delete files["smollm2-135m"];
  window.wake();
  expect((await until(window, "failed")).problem.code).toBe("model-not-downloaded");
});

test("the wait that shows a hang is no good stretch, but a minute of answers is", () => {
  const now = vi.spyOn(performance, "now");
  onTestFinished(() => now.mockRestore());
  const backOff = new BackOff([1, 2, 3]);
  const delayAfter = (...workingAtMs) => {
    for (const ms of workingAtMs) {
      now.mockReturnValue(ms);
      backOff.noteWorking();
    }
    now.mockReturnValue(workingAtMs.at(-1) + 180_000);
    return backOff.nextDelayMs();
  };
  expect([delayAfter(0), delayAfter(200_000), delayAfter(400_000, 470_000)]).toEqual([1, 2, 1]);
});

test("a command wakes the models and waits for them", async () => {
  const window = await readyWindow(newDesk(), { idleMs: 300 });
  await until(window, "asleep");
  const request = { ...requestFor({}), prompt: { kind: "text", text: "a" }, subject: "", isRewrite: false } as const;
  expect((await window.generate(request, NEVER)).summary.tokenCount).toBeGreaterThan(0);
});

test("every window follows the models as they arrive and go, and none takes that for another's choice", async () => {
  const desk = newDesk({ lookAgainMs: 20 });
  const files = { small: model };
  const windows = [0, 1].map(() => desk.openWindow({}, { locate: async (name) => files[name] }));
  await Promise.all(windows.map((window) => window.start({ ...plan, target: "big", draft: "small" }, "join")));
  const running = () =>
    windows.map(({ state, remarks }) => [state.info?.target.name, state.info?.draft?.name, ...remarks]);
  await expect.poll(running).toEqual(Array(2).fill(["small", undefined]));
  files["big"] = model;
  await expect.poll(running).toEqual(Array(2).fill(["big", "small"]));
  delete files.small;
  await expect.poll(running).toEqual(Array(2).fill(["big", undefined]));
  delete files["big"];
  await expect.poll(() => desk.pids()).toEqual([]);
});

test.each([
  ["smollm2-360m", "model-not-downloaded"],
  [scratch("absent.gguf"), "model-missing"],
])("%s fails with %s, requests say so at once, and nothing is started", async (name, code) => {
  const desk = newDesk();
  const window = desk.openWindow();
  await window.start({ ...plan, target: name });
  expect(window.state).toMatchObject({ kind: "failed", willRetry: false, problem: { code } });
  await expect(window.complete(requestFor({}), NEVER)).rejects.toMatchObject({ code });
  expect(desk.pids()).toEqual([]);
});

test("of two starts in a row, the later one wins", async () => {
  const window = newDesk().openWindow();
  await Promise.all([window.start({ ...plan, target: scratch("absent.gguf") }), window.start(plan)]);
  expect((await until(window, "ready")).info.target.name).toBe("m.gguf");
});
