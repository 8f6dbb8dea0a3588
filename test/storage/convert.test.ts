// A tiny checkpoint takes the starter pair's way into the store.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { expect, test } from "vitest";
import { Hub } from "../../src/storage/hub";
import { install, type Installation } from "../../src/storage/install";
import { quantiseQ8 } from "../../src/storage/quantise";
import { filesUnder, loopbackHub, scratchFolder, sha256 } from "./loopbackHub";

const WIDTH = 32;
const json = (value: unknown) => Buffer.from(JSON.stringify(value));

/** Every weight of a tensor's nth row is n, counting from 1. */
function safetensors(shapes: Record<string, number[]>): Buffer {
  const index: Record<string, unknown> = { __metadata__: {} };
  let data = Buffer.alloc(0);
  for (const [name, shape] of Object.entries(shapes)) {
    const weights = new Float32Array(shape.reduce((a, b) => a * b)).map((_, i) => 1 + Math.floor(i / WIDTH));
    const halves = new Uint16Array(weights.buffer).filter((_, i) => i % 2 === 1);
    index[name] = { dtype: "BF16", shape, data_offsets: [data.length, data.length + halves.byteLength] };
    data = Buffer.concat([data, Buffer.from(halves.buffer)]);
  }
  const length = Buffer.alloc(8);
  length.writeUInt32LE(json(index).length);
  return Buffer.concat([length, json(index), data]);
}

async function setUp() {
  const companions = {
    "config.json": json({
      hidden_size: WIDTH,
      num_attention_heads: 8,
      num_key_value_heads: 2,
      num_hidden_layers: 1,
      intermediate_size: 32,
      max_position_embeddings: 64,
      rms_norm_eps: 1e-5,
      rope_theta: 1e4,
      bos_token_id: 0,
      eos_token_id: 0,
    }),
    "tokenizer.json": json({
      model: { vocab: { "<end>": 0, a: 1, "7": 2 }, merges: [["a", "7"]] },
      added_tokens: [{ id: 0 }],
    }),
    "tokenizer_config.json": json({ chat_template: "{{ messages }}" }),
  };
  const weights = safetensors({
    "model.embed_tokens.weight": [3, WIDTH],
    "model.layers.0.self_attn.k_proj.weight": [8, WIDTH],
    "model.layers.0.self_attn.v_proj.weight": [8, WIDTH],
    "model.norm.weight": [WIDTH],
  });
  const server = await loopbackHub({ ...companions, "model.safetensors": weights });
  const pin = ([path, data]: [string, Buffer]) => ({ path, bytes: data.length, sha256: sha256(data) });
  const folder = scratchFolder();
  const job: Installation = {
    hub: new Hub({ endpoint: server.endpoint }, {}),
    source: {
      repository: "acme/tiny",
      revision: "main",
      weights: pin(["model.safetensors", weights]),
      companions: Object.entries(companions).map(pin),
    },
    staging: join(folder, "staging"),
    destination: join(folder, "tiny.gguf"),
    isInstalled: () => Promise.resolve(false),
    report: () => {},
  };
  return { server, folder, job };
}

/** The first weight of a Q8_0 block. */
function firstWeight(block: Buffer): number {
  const exponent = block.readUInt16LE() >> 10;
  const mantissa = block.readUInt16LE() & 1023;
  return block.readInt8(2) * (exponent === 0 ? mantissa * 2 ** -24 : (1024 + mantissa) * 2 ** (exponent - 25));
}

test("a checkpoint becomes a Q8_0 GGUF, and is then deleted", async () => {
  const { folder, job } = await setUp();
  await install(job);
  expect(filesUnder(folder)).toEqual(["tiny.gguf"]);

  const { metadata, tensorInfos, tensorDataOffset } = await gguf(job.destination, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "tokenizer.ggml.tokens": ["<end>", "a", "7"],
    "tokenizer.ggml.token_type": [3, 1, 1],
    "tokenizer.ggml.merges": ["a 7"],
  });
  const file = readFileSync(job.destination);
  const rows = tensorInfos.map(({ name, shape, dtype, offset }) => {
    const data = file.subarray(Number(tensorDataOffset + offset));
    if (dtype === GGMLQuantizationType.F32) return [name, data.readFloatLE()];
    return [
      name,
      Array.from({ length: Number(shape[1]) }, (_, row) => Math.round(firstWeight(data.subarray(row * 34)))),
    ];
  });
  expect(rows).toEqual([
    ["token_embd.weight", [1, 2, 3]],
    ["blk.0.attn_k.weight", [1, 3, 2, 4, 5, 7, 6, 8]],
    ["blk.0.attn_v.weight", [1, 2, 3, 4, 5, 6, 7, 8]],
    ["output_norm.weight", 1],
  ]);
});

test("a cancelled conversion leaves no model, and needs no second download", async () => {
  const { server, folder, job } = await setUp();
  const controller = new AbortController();
  const report = (phase: string) => phase === "convert" && controller.abort();
  await expect(install({ ...job, report, signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  expect(filesUnder(folder)).not.toContain("tiny.gguf");
  await install(job);
  expect(server.downloads).toHaveLength(4);
});

test.each([0, 1e-4, 0.3, 126.99, 5000])("a block that peaks at %f keeps its weights to half a step", (peak) => {
  const block = Buffer.from(quantiseQ8(new Float32Array(32).fill(peak).fill(-peak / 3, 0, 1)));
  expect(Math.abs(firstWeight(block) + peak / 3)).toBeLessThanOrEqual(peak / 254 + 127 * 2 ** -25);
});
