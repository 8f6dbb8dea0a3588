// Whatever models are usable get used, in every window.
import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { modelFolder, openSession, readySession, toyBackend } from "../fixtures/session";
import { mockServer } from "../remote/mockServer";
import { loopbackHub } from "../storage/loopbackHub";

const agreeing = ({ choices }) => choices[0];

test.each([
  ["draftModel", "ready", "target"],
  ["model", "draft-only", "draft"],
])("when the file of %s is moved, the other model answers in both windows", async (setting, kind, role) => {
  const files = modelFolder();
  const windows = [await readySession({}, { files }), await readySession({}, { files })];
  renameSync(files[setting], `${files[setting]}.away`);
  for (const user of windows) {
    await expect
      .poll(user.notices)
      .toEqual([
        expect.stringContaining(`does not exist. The ${role === "draft" ? "small" : "main"} model answers alone.`),
      ]);
    expect(user.session.status.kind).toBe(kind);
    user.open("a.js");
    expect(await user.type("tota")).toMatchObject({ suggestion: { text: "l = price * count;" }, answeredBy: role });
  }
  renameSync(`${files[setting]}.away`, files[setting]);
  for (const user of windows)
    await expect.poll(() => [user.session.status.kind, user.notices()]).toEqual(["ready", []]);
});

test("when both files go, no window goes on with them", async () => {
  const user = await readySession();
  for (const file of [user.model, user.draftModel]) rmSync(file);
  await user.until("engine-failed");
  user.open("a.js");
  expect(await user.type("tota")).toEqual({ reason: "engine-failed" });
});

test("no draft can be chosen, and a model in use leaves the list only after a question", async () => {
  const { session, host, model, details } = await readySession();
  await session.models.use("none", "draft");
  await expect.poll(details).toContain("Small model: none");
  expect((await session.models.add(model)).model.roles).toEqual(["target"]);
  expect(await session.models.remove(model)).toBeUndefined();
  expect(host.questions).toMatchObject([{ detail: expect.stringContaining("Your settings use this model") }]);
  expect((await session.models.list()).models).toContainEqual(expect.objectContaining({ name: model }));
});

test("a download shows as one in every window, and the draft answers until the target is there", async () => {
  const files = modelFolder();
  const draft = readFileSync(files.model);
  const target = Buffer.concat([readFileSync(files.model), Buffer.alloc(32)]);
  const finish = [];
  const holding = (bytes) => (response) => {
    response.write(bytes.subarray(0, bytes.length / 2));
    finish.push(() => response.end(bytes.subarray(bytes.length / 2)));
  };
  const hub = await loopbackHub({ "d.gguf": draft, "t.gguf": target }, [holding(draft), holding(target)]);
  const values = { model: "hf:acme/m/t.gguf", draftModel: "hf:acme/m/d.gguf", downloadMirror: hub.endpoint };
  const first = openSession(values, { files });
  const second = openSession(values, { files });
  await expect.poll(() => first.host.questions).toMatchObject([{ text: expect.stringContaining("Draftline needs") }]);
  expect(first.session.status.label).toBe("Set up Draftline");

  const installing = first.session.models.install();
  await expect.poll(() => first.session.status.label).toBe("Draftline downloading 50%");
  await second.until("downloading");
  finish[0]();
  for (const user of [first, second]) {
    await expect.poll(() => [user.session.status.kind, user.session.canAnswer]).toEqual(["downloading", true]);
    user.open("a.js");
    expect((await user.type("tota")).answeredBy).toBe("draft");
  }
  await expect.poll(() => finish).toHaveLength(2);
  finish[1]();
  await installing;
  for (const user of [first, second])
    await expect.poll(user.details).toMatch(/Main model: t\.gguf.*\nSmall model: d\.gguf/);

  first.host.answer = agreeing;
  await first.session.models.remove(values.draftModel);
  for (const user of [first, second])
    await expect.poll(user.details).toMatch(/Main model: t\.gguf.*\nSmall model: none/);
  expect(second.session.status.kind).toBe("ready");
});

test.each([
  ["beside a server with no draft", async () => ({ "server.url": (await mockServer()).url, draftModel: "none" })],
  ["with no other model", async ({ folder }) => ({ model: join(folder, "absent.gguf"), draftModel: "none" })],
])("an instruct model runs the commands %s, and answers no key", async (_name, valuesFor) => {
  const files = modelFolder();
  const backend = toyBackend();
  const generate = vi.spyOn(backend, "generate").mockResolvedValue(answerOf("stop();"));
  const complete = vi.spyOn(backend, "complete");
  const user = openSession({ ...(await valuesFor(files)), instructModel: files.instructModel }, { files, backend });
  const proposal = await user.session.commands.edit(user.open("a.js", "go();"), { start: 0, end: 5 }, "stop");
  await expect.poll(() => proposal.page).toBe("stop();");
  expect(generate.mock.calls[0][0].model.path).toBe(files.instructModel);
  user.session.settingsChanged(() => false);
  expect(user.details()).toContain("For commands: chat.gguf");
  await user.type("x");
  expect(complete).not.toHaveBeenCalled();
});

test("connecting to a server checks the address first, and an empty one comes back", async () => {
  const user = await readySession();
  await expect(user.session.server.setAddress("gpu-box:8080")).rejects.toThrow("not a web address");
  await user.session.server.setAddress((await mockServer()).url);
  await user.until("on-server");
  expect(await user.session.serverModels()).toEqual([]);
  await user.session.server.setAddress((await mockServer({ models: ["a", "b"] })).url);
  expect(await user.session.serverModels()).toEqual(["a", "b"]);
  await user.session.server.setAddress("");
  await user.until("ready");
});

test("a target can be chosen while the draft's file is gone", async () => {
  const user = await readySession();
  for (const file of [user.model, user.draftModel]) renameSync(file, `${file}.moved.gguf`);
  await user.session.models.use(`${user.model}.moved.gguf`, "target");
  await expect.poll(user.details).toContain("Main model: big.gguf.moved.gguf");
});

test("a choice that is made during a download stands when that ends", async () => {
  const files = modelFolder();
  const hub = await loopbackHub({ "t.gguf": readFileSync(files.model) }, [
    async (response) => {
      await user.session.models.use(files.instructModel, "target");
      response.end(readFileSync(files.model));
    },
  ]);
  const user = await readySession({ downloadMirror: hub.endpoint }, { files });
  await user.session.models.install({ model: "hf:acme/m/t.gguf", draftModel: "none" });
  expect(user.host.values).toMatchObject({ model: files.instructModel, draftModel: files.draftModel });
});

function answerOf(text: string) {
  const summary = {
    tokenCount: 1,
    finishReason: "stop",
    generationTimeMs: 1,
    throughputTokS: 1,
    draftedTokens: 0,
    acceptedDraftTokens: 0,
  };
  return { text, summary, decode: { tokens: 0, ms: 0 }, answeredBy: "target", prefilledTokens: {} } as never;
}
