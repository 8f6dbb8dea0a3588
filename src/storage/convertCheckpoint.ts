// Converts a starter checkpoint to a Q8_0 GGUF a few rows at a time, so memory stays flat and the editor responsive.
import { open, type FileHandle } from "node:fs/promises";
import { join } from "node:path";
import { GGMLQuantizationType } from "@huggingface/gguf";
import { readCheckpointMetadata } from "./checkpointMetadata";
import { ggufHeader, padding, type TensorLayout } from "./ggufHeader";
import { unsupportedCheckpoint } from "./problems";
import { BLOCK_WEIGHTS, q8Bytes, quantiseQ8, widenBfloat16 } from "./quantise";

export async function convertCheckpoint(folder: string, destination: string, options: Options = {}): Promise<void> {
  const { config, metadata } = await readCheckpointMetadata(folder);
  const headRows = config.hidden_size / config.num_attention_heads;
  await using input = await open(join(folder, "model.safetensors"));
  const tensors = await planTensors(input, folder);
  const totalBytes = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  let doneBytes = 0;

  await using output = await open(destination, "w");
  await output.appendFile(ggufHeader(metadata, tensors));
  for (const tensor of tensors) {
    for await (const piece of convertTensor(input, tensor, headRows)) {
      options.signal?.throwIfAborted();
      await output.appendFile(piece);
      doneBytes += piece.length;
      options.onBytes?.(doneBytes, totalBytes);
    }
    await output.appendFile(padding(tensor.bytes));
  }
  await output.sync();
}

interface Options {
  readonly signal?: AbortSignal;
  readonly onBytes?: (doneBytes: number, totalBytes: number) => void;
}

interface PlannedTensor extends TensorLayout {
  readonly sourceOffset: number;
}

interface SafetensorsEntry {
  readonly dtype: string;
  readonly shape: number[];
  readonly data_offsets: [number, number];
}

const GGUF_NAMES: Record<string, string> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/** A safetensors file is a 64-bit length, that many bytes of JSON index, and the data. */
async function planTensors(input: FileHandle, folder: string): Promise<PlannedTensor[]> {
  const indexBytes = Number((await readInto(input, Buffer.alloc(8), 0)).readBigUInt64LE());
  const indexText = (await readInto(input, Buffer.alloc(indexBytes), 8)).toString();
  const index = JSON.parse(indexText) as Record<string, SafetensorsEntry>;
  delete index.__metadata__;

  return Object.entries(index).map(([key, { dtype, shape, data_offsets }]) => {
    const [, layer, role = ""] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(key) ?? [];
    const [columns = 0, rows] = shape.toReversed();
    if (!GGUF_NAMES[role] || dtype !== "BF16" || columns % BLOCK_WEIGHTS !== 0) throw unsupportedCheckpoint(folder);
    return {
      name: `${layer === undefined ? "" : `blk.${layer}.`}${GGUF_NAMES[role]}.weight`,
      shape: shape.toReversed(),
      sourceOffset: 8 + indexBytes + data_offsets[0],
      // llama.cpp wants the norms, which are the only vectors, at full precision.
      ...(rows === undefined
        ? { type: GGMLQuantizationType.F32, bytes: columns * 4 }
        : { type: GGMLQuantizationType.Q8_0, bytes: q8Bytes(columns * rows) }),
    };
  });
}

/** A piece is as tall as an attention head, because rows are reordered within a head. */
async function* convertTensor(input: FileHandle, tensor: PlannedTensor, headRows: number): AsyncGenerator<Uint8Array> {
  const [columns = 0, rows = 1] = tensor.shape;
  const isRotary = /\.attn_[qk]\./.test(tensor.name);
  for (let row = 0; row < rows; row += headRows) {
    const halves = new Uint16Array(Math.min(headRows, rows - row) * columns);
    await readInto(input, halves, tensor.sourceOffset + row * columns * halves.BYTES_PER_ELEMENT);
    const weights = widenBfloat16(isRotary ? pairRotaryRows(halves, columns) : halves);
    yield tensor.type === GGMLQuantizationType.F32 ? new Uint8Array(weights.buffer) : quantiseQ8(weights);
  }
}

/** The checkpoint rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows. */
function pairRotaryRows(head: Uint16Array, columns: number): Uint16Array {
  const paired = new Uint16Array(head.length);
  const middle = head.length / 2;
  for (let start = 0; start < middle; start += columns) {
    paired.set(head.subarray(start, start + columns), 2 * start);
    paired.set(head.subarray(middle + start, middle + start + columns), 2 * start + columns);
  }
  return paired;
}

async function readInto<T extends NodeJS.ArrayBufferView>(input: FileHandle, target: T, position: number): Promise<T> {
  const { bytesRead } = await input.read(target, 0, target.byteLength, position);
  if (bytesRead < target.byteLength) throw new Error("The checkpoint ends before its last tensor.");
  return target;
}
