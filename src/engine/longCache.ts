// A model's cache for conversations and long commands. It is made when first needed, and doubles when it is outgrown.
import { totalmem } from "node:os";
import type { LlamaContext, LlamaModel } from "node-llama-cpp";
import type { ModelCosts } from "../decoding/batchCosts";
import type { LongCache } from "../decoding/planner";
import { KvSlot, type KvCache } from "../decoding/kvSlot";
import { contextTokensFor, USUAL_CONTEXT_TOKENS } from "../prompt/contextSize";

export function longCacheOf(
  model: LlamaModel,
  costs: ModelCosts,
  open: (contextSize: number) => Promise<{ context: LlamaContext; cache: KvCache }>,
): LongCache {
  const valueOf = (key: string): unknown =>
    key
      .split(".")
      .reduce<unknown>((part, name) => Reflect.get(Object(part) as object, name), model.fileInfo.architectureMetadata);
  const maxTokens = contextTokensFor(valueOf, totalmem());
  let held: { context: LlamaContext; slot: KvSlot; capacity: number } | undefined;
  return {
    maxTokens,
    async holding(tokens) {
      if (held && held.capacity >= tokens) return held;
      await held?.context.dispose();
      const capacity = Math.min(maxTokens, Math.max(USUAL_CONTEXT_TOKENS, 2 ** Math.ceil(Math.log2(tokens))));
      // A GPU that is full of layers may have no room for another context.
      const opened = await open(capacity).catch(() => undefined);
      // A long context is slow, so it records its timings in copies, which do not affect the planning for keystrokes.
      const ownCosts = { scoring: costs.scoring.copy(), prefill: costs.prefill.copy() };
      held = opened && { context: opened.context, slot: new KvSlot(opened.cache, ownCosts), capacity };
      return held;
    },
  };
}
