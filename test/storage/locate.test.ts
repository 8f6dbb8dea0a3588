// Names, local files and the store's own folder.
import { mkdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { CATALOGUE, catalogueEntry, DEFAULT_MODEL, draftFor, STARTER_MODEL } from "../../src/storage/catalogue";
import { dataDirectory } from "../../src/storage/dataDirectory";
import { parseModelName } from "../../src/storage/modelName";
import { ModelStore } from "../../src/storage/modelStore";
import { writeRandomModel } from "../fixtures/gguf";
import { scratchFolder } from "./loopbackHub";

afterEach(() => vi.unstubAllEnvs());

const locate = (name: string) => new ModelStore({ directory: scratchFolder() }).locate(name);
const cutTo = (bytes: (size: number) => number) => (path: string) =>
  truncateSync(path, bytes(statSync(writeRandomModel(path, { seed: 1 })).size));

test("a path may start with ~ and use any script", async () => {
  const home = scratchFolder();
  vi.stubEnv("HOME", home).stubEnv("USERPROFILE", home);
  const path = writeRandomModel(join(home, "我的 模型.gguf"), { seed: 1 });
  expect(await locate("~/我的 模型.gguf")).toBe(path);
});

test.each<[string, (path: string) => void, RegExp]>([
  ["missing.gguf", () => {}, /does not exist/],
  ["empty.gguf", (path) => writeFileSync(path, ""), /not a GGUF/],
  ["page.gguf", (path) => writeFileSync(path, "<html>"), /not a GGUF/],
  ["magic-only.gguf", cutTo(() => 4), /truncated/],
  ["half-header.gguf", cutTo(() => 2000), /truncated/],
  ["one-byte-short.gguf", cutTo((size) => size - 1), /truncated/],
  ["folder", (path) => mkdirSync(path), /is a folder/],
  ["model.safetensors", (path) => writeFileSync(path, "weights"), /safetensors checkpoint/],
  ["checkpoint", (path) => (mkdirSync(path), writeFileSync(join(path, "a.safetensors"), "")), /safetensors checkpoint/],
])("%s is refused with its cause", async (name, make, message) => {
  const path = join(scratchFolder(), name);
  make(path);
  await expect(locate(path)).rejects.toThrow(message);
});

test("a large file that has changed since its check is checked again", async () => {
  const store = new ModelStore({ directory: scratchFolder() });
  const path = writeRandomModel(join(scratchFolder(), "large.gguf"), { seed: 1 });
  truncateSync(path, 20e6);
  expect([await store.locate(path), await store.locate(path)]).toEqual([path, path]);
  writeFileSync(path, "junk");
  truncateSync(path, 21e6);
  await expect(store.locate(path)).rejects.toThrow(/not a GGUF/);
});

test.each(["qwen2.5-coder-1.5", ""])("the unknown name %j lists the catalogue", async (name) => {
  await expect(locate(name)).rejects.toMatchObject({ remedy: expect.stringContaining(DEFAULT_MODEL) as string });
});

test.each(["hf:", "hf:owner", "hf:../repo", "hf:owner/repo@"])("%s is malformed", async (name) => {
  await expect(locate(name)).rejects.toMatchObject({ code: "bad-input" });
});

test.each([
  ["hf:acme/coder:q4_k_m", { quantisation: "Q4_K_M" }],
  ["hf.co/acme/coder:Q4_K_M", { quantisation: "Q4_K_M" }],
  ["hf:acme/coder:latest", {}],
  ["hf://acme/coder/a.gguf", { file: "a.gguf" }],
  [" https://huggingface.co/acme/coder/ ", {}],
  ["https://huggingface.co/acme/coder#usage", {}],
  ["https://huggingface.co/acme/coder/discussions/3", {}],
  ["https://huggingface.co/acme/coder/tree/v2/folder", { revision: "v2" }],
  ["https://huggingface.co/acme/coder?show_file_info=a.gguf", { file: "a.gguf" }],
  ["huggingface.co/acme/coder/blob/main/q%204/a.gguf", { file: "q 4/a.gguf" }],
  ["https://huggingface.co/acme/coder/resolve/abc/a.gguf?download=true", { revision: "abc", file: "a.gguf" }],
])("%s is understood as it was pasted", (name, parts) => {
  expect(parseModelName(name)).toEqual({ kind: "hub", repository: "acme/coder", revision: "main", ...parts });
});

test.each(["", "@main", "/model.safetensors"])("the starter's repository, then %j, is the starter", (ending) => {
  expect(parseModelName(`hf:HuggingFaceTB/SmolLM2-360M-Instruct${ending}`)).toMatchObject({
    entry: { name: STARTER_MODEL },
  });
});

test.each(CATALOGUE)("$name is pinned, and its draft is a smaller entry", async ({ name, weights, downloadBytes }) => {
  expect(weights.sha256).toMatch(/^[0-9a-f]{64}$/);
  expect(await locate(name)).toBeUndefined();
  const draft = draftFor(name);
  if (draft) expect(catalogueEntry(draft)?.downloadBytes).toBeLessThan(downloadBytes);
});

test("DRAFTLINE_HOME wins over the platform's folder", () => {
  const home = scratchFolder();
  expect(dataDirectory({ XDG_DATA_HOME: home }, "linux")).toBe(join(home, "draftline"));
  expect(dataDirectory({ LOCALAPPDATA: home }, "win32")).toBe(join(home, "draftline"));
  expect(dataDirectory({ XDG_DATA_HOME: "elsewhere", DRAFTLINE_HOME: home }, "linux")).toBe(home);
});
