// The files of Ollama and LM Studio, found where those keep them and left as they are.
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Inventory } from "../../src/storage/inventory";
import { ModelStore } from "../../src/storage/modelStore";
import { writeScriptedModel } from "../fixtures/gguf";
import { scratchFolder } from "./loopbackHub";

afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const home = scratchFolder();
  vi.stubEnv("HOME", home).stubEnv("USERPROFILE", home).stubEnv("OLLAMA_MODELS", join(home, ".ollama/models"));
  const model = (path) => writeScriptedModel(join(home, path), { chains: [] });
  function write(path, text) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const manifest = (name, kind, hash) =>
    write(
      `.ollama/models/manifests/${name}`,
      JSON.stringify({ layers: [{ mediaType: `application/vnd.ollama.image.${kind}`, digest: `sha256:${hash}` }] }),
    );
  const store = new ModelStore({ directory: scratchFolder() });
  const inventory = new Inventory(store);
  const found = async () =>
    (await inventory.list()).filter(({ status }) => status !== "available").map(({ name }) => name);
  return { home, model, write, manifest, store, inventory, found };
}

test("Ollama's models go by their own names, and follow a pull", async () => {
  const { model, write, manifest, store, found } = setUp();
  const [first, second] = ["aa", "bb"].map((hash) => model(`.ollama/models/blobs/sha256-${hash}`));
  manifest("registry.ollama.ai/library/coder/latest", "model", "aa");
  manifest("hf.co/acme/coder-GGUF/Q4_K_M", "model", "bb");
  manifest("registry.ollama.ai/library/nomic-embed-text/latest", "model", "aa");
  manifest("registry.ollama.ai/library/images/latest", "tensor", "aa");
  manifest("registry.ollama.ai/library/half-pulled/latest", "model", "cc");
  write(".ollama/models/manifests/registry.ollama.ai/library/damaged/latest", "{");
  expect(await found()).toEqual(["ollama:hf.co/acme/coder-GGUF:Q4_K_M", "ollama:coder:latest"]);
  expect(await store.locate("ollama:coder")).toBe(first);
  manifest("registry.ollama.ai/library/coder/latest", "model", "bb");
  expect(await store.locate("ollama:coder")).toBe(second);
  await expect(store.locate("ollama:other")).rejects.toMatchObject({ remedy: expect.stringContaining("ollama pull") });
});

test("LM Studio's are found in a folder that was moved too, and none is ever changed", async () => {
  const { home, model, write, inventory, found } = setUp();
  const files = ["我的 models/acme/coder/c.gguf", ".cache/lm-studio/models/acme/big/b-00001-of-00002.gguf"].map(model);
  ["我的 models/acme/coder/mmproj-f16.gguf", ".cache/lm-studio/models/acme/big/b-00002-of-00002.gguf"].map(model);
  write(".lmstudio/settings.json", `\uFEFF${JSON.stringify({ downloadsFolder: join(home, "我的 models") })}`);
  const stamps = () => readdirSync(home, { recursive: true }).map((name) => statSync(join(home, name)).mtimeMs);
  const before = stamps();
  expect(await found()).toEqual(files);
  await expect(inventory.remove(files[0])).rejects.toThrow("never changes its files");
  await inventory.add(files[0]);
  await inventory.remove(files[0]);
  expect([await found(), stamps()]).toEqual([files, before]);
});
