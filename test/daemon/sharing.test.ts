// Several windows on one engine: the election, who may connect, whose models run and whose text is whose.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROTOCOL_VERSION } from "../../src/protocol/supervisor";
import { awaitGreeting, connectionOver } from "../../src/backends/daemon/greeting";
import { Rendezvous } from "../../src/backends/daemon/rendezvous";
import { scratchFolder } from "../fixtures/engine";
import { writeRandomModel } from "../fixtures/gguf";
import { Desk, until } from "../fixtures/sharing";
import { NEVER, requestFor } from "../fixtures/toy";

const scratch = scratchFolder();
const [plan, otherPlan] = ["one", "other"].map(
  (name, seed) =>
    ({
      target: writeRandomModel(scratch(`${name}.gguf`), { seed }),
      gpu: "off",
      threads: 1,
    }) as const,
);

function newDesk(settings = {}) {
  const desk = new Desk(settings);
  onTestFinished(async () => expect(await desk.close()).toBe(0));
  return desk;
}

async function joined(window, chosen = plan) {
  await window.start(chosen, "join");
  await until(window, "ready");
  return window;
}

async function listening(rendezvous, onSocket = (socket) => socket.destroy()) {
  const server = createServer(onSocket);
  onTestFinished(() => void server.close());
  return { server, hasWon: await rendezvous.claim(server) };
}

test("ten windows that start at once share one engine, on a socket that only the user can reach", async () => {
  const desk = newDesk();
  const windows = await Promise.all(Array.from({ length: 10 }, () => joined(desk.openWindow())));
  await expect.poll(() => desk.pids("supervisor"), { timeout: 20_000 }).toHaveLength(1);
  expect(desk.pids("engine")).toHaveLength(1);
  expect(windows.flatMap(({ remarks }) => remarks)).toEqual([]);
  expect(statSync(desk.folder).mode & 0o777).toBe(0o700);
}, 60_000);

test("each election has one winner, also over the socket of a dead one, and leaves no litter", async () => {
  const { folder } = newDesk();
  for (let round = 0; round < 20; round++) {
    const candidates = await Promise.all(
      Array.from({ length: 10 }, async () => listening(await Rendezvous.open(folder))),
    );
    expect(candidates.filter(({ hasWon }) => hasWon)).toHaveLength(1);
    await Promise.all(candidates.map(({ server }) => once(server.close(), "close")));
  }
  expect(readdirSync(folder).sort()).toEqual(["20", "secret"]);
});

test("the models stay loaded for a window that is reloaded", async () => {
  const desk = newDesk({ lingerMs: 3000 });
  (await joined(desk.openWindow())).dispose();
  const pids = desk.pids();
  await joined(desk.openWindow());
  expect(desk.pids()).toEqual(pids);
});

test("a window that joins leaves the models alone; a change by the user replaces them for all", async () => {
  const desk = newDesk();
  const first = await joined(desk.openWindow());
  const second = await joined(desk.openWindow(), otherPlan);
  expect(second.state.info.target.name).toBe("one.gguf");
  expect(second.remarks).toEqual([expect.stringContaining("Another window chose these models")]);

  const told = [];
  for (const [i, window] of [first, second].entries())
    window.on("state", ({ kind }, tell) => kind === "ready" && tell && told.push(i));
  first.hasFocus = () => false;
  await second.start(otherPlan, "change");
  await first.start(otherPlan, "change");
  await Promise.all(
    [first, second].map((window) => until(window, "ready", ({ info }) => info.target.name === "other.gguf")),
  );
  expect(second.remarks).toEqual([]);
  expect(told).toEqual([1]);
});

test("models that no window wants any more, or that only run commands, give way to a window's own", async () => {
  const desk = newDesk();
  const runs = (window, name) => until(window, "ready", ({ info }) => info.target.name === name);
  await joined(desk.openWindow(), { instruct: otherPlan.target, gpu: "off", threads: 1 });
  const first = desk.openWindow();
  await first.start(plan, "join");
  await runs(first, "one.gguf");
  const second = await joined(desk.openWindow(), otherPlan);
  first.dispose();
  await runs(second, "other.gguf");
  expect(second.remarks).toEqual([]);
});

test("one owner's passages never enter another's prompt", async () => {
  const desk = newDesk();
  const [first, second] = await Promise.all([joined(desk.openWindow()), joined(desk.openWindow())]);
  // With no time to spare, a prompt that is cached beats any other.
  const hurried = { latencyBudgetMs: 0, pinnedSize: { prefixTokens: 768, suffixTokens: 254, contextTokens: 400 } };
  const before = "let shared = 1;\n".repeat(30);
  const withPassage = requestFor({ before, context: [{ path: "b.js", text: "const theirs = 2;\n" }] }, hurried);
  const passagesSeenBy = async (window, owner: string) => {
    await first.warm({ ...withPassage, owner: "first" }, NEVER);
    return (await window.complete({ ...requestFor({ before }, hurried), owner }, NEVER)).passages;
  };
  expect(await passagesSeenBy(first, "first")).toBe(1);
  expect(await passagesSeenBy(second, "second")).toBe(0);
  expect(await passagesSeenBy(first, "first, with new rules")).toBe(0);
});

test("a window that closes takes its work with it", async () => {
  const desk = newDesk();
  const [leaving, staying] = await Promise.all([joined(desk.openWindow()), joined(desk.openWindow())]);
  const long = leaving.complete(requestFor({}, { maxTokens: 3500 }), NEVER, () => leaving.dispose());
  await expect(long).rejects.toMatchObject({ code: "engine-stopped" });
  await staying.complete(requestFor({}, { maxTokens: 1 }), NEVER);
  expect((await staying.perf()).models[0].data.evalRuns).toBeLessThan(3000);
});

test("a newer window retires an older supervisor, and the older window goes on with the new one", async () => {
  const desk = newDesk({ retryDelaysMs: [500, 500, 500] });
  const older = await joined(desk.openWindow({ version: "0.9.0" }));
  const [retired] = desk.pids("supervisor");
  await joined(desk.openWindow({ version: "0.10.0" }));
  await until(older, "ready");
  await expect.poll(() => desk.pids("supervisor")).toEqual([expect.toSatisfy((pid) => pid !== retired)]);
  expect((await older.complete(requestFor({}), NEVER)).summary.tokenCount).toBeGreaterThan(0);
});

test("a window that cannot understand a newer supervisor asks to be reloaded", async () => {
  const desk = newDesk();
  const rendezvous = await Rendezvous.open(desk.folder);
  const identity = { version: "99.0.0", protocol: PROTOCOL_VERSION + 1, pid: process.pid };
  await listening(rendezvous, (socket) => awaitGreeting(socket, rendezvous.secret, identity, () => {}));
  const window = desk.openWindow();
  await window.start(plan);
  expect(window.state).toMatchObject({
    willRetry: false,
    problem: { code: "outdated", message: expect.stringContaining("99.0.0") },
  });
});

test("the supervisor serves nobody who lacks the secret", async () => {
  const desk = newDesk();
  await joined(desk.openWindow());
  const socket = await (await Rendezvous.open(desk.folder)).connect();
  const connection = connectionOver(socket);
  await expect(connection.sendRequest("perf", {})).rejects.toThrow(/Unhandled method/);
  await expect(connection.sendRequest("prove", { proof: "0".repeat(64) })).rejects.toThrow();
  expect(socket.destroyed).toBe(true);
});

test.each([
  ["a folder that others can open", /only you/, (desk) => (mkdirSync(desk.folder), chmodSync(desk.folder, 0o755))],
  ["a link in the folder's place", /only you/, (desk) => symlinkSync(desk.root, desk.folder)],
  [
    "a listener that lacks the secret",
    /another program/,
    async ({ folder }) =>
      listening(await Rendezvous.open(folder), (socket) =>
        awaitGreeting(socket, "wrong", { version: "0", protocol: 1, pid: process.pid }, () => expect.unreachable()),
      ),
  ],
])("with %s, a window runs an engine of its own and says why", async (_name, why, spoil) => {
  const desk = newDesk();
  await spoil(desk);
  const window = await joined(desk.openWindow());
  expect(window.remarks).toEqual([expect.stringMatching(why)]);
  expect((await window.complete(requestFor({}), NEVER)).summary.tokenCount).toBeGreaterThan(0);
  expect(desk.pids("supervisor")).toEqual([]);
});

test("a lost secret starts no second engine", async () => {
  const desk = newDesk();
  await joined(desk.openWindow());
  const pids = desk.pids();
  rmSync(join(desk.folder, "secret"));
  expect((await joined(desk.openWindow())).remarks).toEqual([]);
  expect(desk.pids()).toEqual(pids);
});

test("after the whole folder is lost, old and new windows end up on one engine", async () => {
  const desk = newDesk();
  const first = await joined(desk.openWindow());
  const [displaced] = desk.pids("supervisor");
  rmSync(desk.folder, { recursive: true });
  await joined(desk.openWindow());
  await expect.poll(() => desk.pids("supervisor")).toEqual([expect.toSatisfy((pid) => pid !== displaced)]);
  await until(first, "ready");
  await expect.poll(() => desk.pids("engine")).toHaveLength(1);
});

test("of two installs of one version, the engine is that of the one with more back ends", async () => {
  const desk = newDesk();
  const fuller = join(desk.root, "fuller");
  cpSync(join(desk.root, "dist/engine"), fuller, { recursive: true, filter: (path) => !path.endsWith("bins") });
  mkdirSync(join(fuller, "bins/linux-x64-cuda"), { recursive: true });
  for (const name of readdirSync(join(desk.root, "dist/engine/bins")))
    symlinkSync(join(desk.root, "dist/engine/bins", name), join(fuller, "bins", name));
  const plain = await joined(desk.openWindow());
  const enginePaths = () => desk.pids("engine").map((pid) => execFileSync("ps", ["-o", "args=", `${pid}`]).toString());
  await joined(desk.openWindow({ enginePath: join(fuller, "dist/main.mjs") }));
  await expect.poll(enginePaths).toEqual([expect.stringContaining("fuller")]);
  await plain.start(otherPlan, "change");
  await until(plain, "ready", ({ info }) => info.target.name === "other.gguf");
  await expect.poll(enginePaths).toEqual([expect.stringContaining("fuller")]);
});

test("a folder too deep for a socket is refused", async () => {
  await expect(Rendezvous.open(join(newDesk().root, "x".repeat(80)))).rejects.toThrow(/too long/);
});
