// The number formats of a conversion: bfloat16 in, Q8_0 out.
/** Each block of 32 weights becomes a half-precision scale and 32 signed bytes. */
export function quantiseQ8(weights: Float32Array): Uint8Array {
  const output = new Int8Array(q8Bytes(weights.length));
  const view = new DataView(output.buffer);
  for (let from = 0, to = 0; from < weights.length; from += BLOCK_WEIGHTS, to += BLOCK_BYTES) {
    let peak = 0;
    for (let i = 0; i < BLOCK_WEIGHTS; i++) peak = Math.max(peak, Math.abs(weights[from + i] ?? 0));
    if (peak === 0) continue;
    view.setUint16(to, halfPrecisionBits(peak / 127), true);
    for (let i = 0; i < BLOCK_WEIGHTS; i++) {
      output[to + 2 + i] = Math.floor(((weights[from + i] ?? 0) * 127) / peak + 0.5);
    }
  }
  return new Uint8Array(output.buffer);
}

export function q8Bytes(weightCount: number): number {
  return (weightCount / BLOCK_WEIGHTS) * BLOCK_BYTES;
}

/** A bfloat16 is the upper half of a float32. */
export function widenBfloat16(halves: Uint16Array): Float32Array {
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = (halves[i] ?? 0) << 16;
  return new Float32Array(words.buffer);
}

export const BLOCK_WEIGHTS = 32;
const BLOCK_BYTES = 34;

/** For positive numbers within range. A mantissa that rounds up carries into the exponent, as it should. */
function halfPrecisionBits(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return (exponent + 14) * 1024 + Math.round((value / 2 ** exponent) * 1024);
}
