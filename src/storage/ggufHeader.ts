// Serialises all that precedes the weights in a GGUF file: metadata, then the table of tensors.
import { GGUFValueType, serializeGgufMetadata } from "@huggingface/gguf";
import type { GGMLQuantizationType, GGUFTypedMetadata } from "@huggingface/gguf";

/** The tensors' data must follow in the same order, each with its `padding`. */
export function ggufHeader(metadata: Metadata, tensors: readonly TensorLayout[]): Buffer {
  const counts = {
    version: field.uint32(3),
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
  };
  // The table follows the metadata directly, so the library must not pad.
  const parts = [serializeGgufMetadata({ ...counts, ...metadata } as GGUFTypedMetadata, { alignment: 1 })];
  let offset = 0;
  for (const { name, shape, type, bytes } of tensors) {
    const nameBytes = Buffer.from(name);
    parts.push(uint64(nameBytes.length), nameBytes, uint32(shape.length), ...shape.map(uint64));
    parts.push(uint32(type), uint64(offset));
    offset += bytes + padding(bytes).length;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, padding(header.length)]);
}

export interface TensorLayout {
  readonly name: string;
  /** The dimension that varies fastest comes first. */
  readonly shape: readonly number[];
  readonly type: GGMLQuantizationType;
  readonly bytes: number;
}

export type Metadata = Record<string, { type: GGUFValueType; subType?: GGUFValueType; value: unknown }>;

export const field = {
  boolean: (value: boolean) => ({ type: GGUFValueType.BOOL, value }),
  uint32: (value: number) => ({ type: GGUFValueType.UINT32, value }),
  float32: (value: number) => ({ type: GGUFValueType.FLOAT32, value }),
  string: (value: string) => ({ type: GGUFValueType.STRING, value }),
  int32s: (value: number[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.INT32, value }),
  float32s: (value: number[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.FLOAT32, value }),
  strings: (value: string[]) => ({ type: GGUFValueType.ARRAY, subType: GGUFValueType.STRING, value }),
};

export const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, "user-defined": 4, byte: 6 } as const;

const ALIGNMENT_BYTES = 32;

export function padding(afterBytes: number): Buffer {
  return Buffer.alloc((ALIGNMENT_BYTES - (afterBytes % ALIGNMENT_BYTES)) % ALIGNMENT_BYTES);
}

// Little-endian, as every platform that Draftline runs on is.
const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
