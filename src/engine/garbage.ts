// Deals with memory that V8 cannot see the size of, or would be slow to free.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Llama } from "node-llama-cpp";

/**
 * The library makes a native sampler for every batch, of 12 bytes for each token of the vocabulary, and only a full
 * collection frees it. A model runs one batch at a time here, so this patches the library to keep one sampler a model.
 */
export function reuseSamplers(llama: Llama): void {
  const { _bindings: bindings } = llama as unknown as { _bindings: { AddonSampler: unknown } };
  const Sampler = bindings.AddonSampler as new (model: object) => object;
  const samplers = new WeakMap<object, object>();
  bindings.AddonSampler = function (model: object): object {
    const sampler = samplers.get(model) ?? Object.defineProperty(new Sampler(model), "dispose", { value: () => {} });
    samplers.set(model, sampler);
    return sampler;
  };
}

/** Frees the parsed vocabulary that a load leaves behind. A full collection blocks for tens of milliseconds. */
export function collect(): void {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}
