// A node-llama-cpp sequence as the cache that decoding drives.
import type { ControlledEvaluateInputItem, LlamaContext, Token as LlamaToken } from "node-llama-cpp";
import type { KvCache } from "../decoding/sequence";
import type { Candidate } from "../decoding/tokens";
import { Problem } from "../protocol/problem";
import { pulse } from "./pulse";
import { noteSamplerGarbage } from "./samplerGarbage";

export function llamaCache(context: LlamaContext, onBatch?: (tokens: number, ms: number) => void): KvCache {
  const sequence = context.getSequence({ contextShift: { strategy: refuseToShift }, checkpoints: { max: 6 } });
  const vocabularySize = context.model.fileInfo.metadata.tokenizer.ggml.tokens.length;
  return {
    maxBatchTokens: context.batchSize,
    canRewind: !sequence.needsCheckpoints,

    async rewind(length) {
      // Shifting is ruled out: it would splice cells from unrelated places together.
      await sequence.adaptStateToTokens(sequence.contextTokens.slice(0, length), false);
      return sequence.nextTokenIndex;
    },

    async append(tokens, rowCount) {
      // A draft's vocabulary may lack the target's last few ids, and llama.cpp aborts on an unknown one.
      const input = tokens.map((token) => (token < vocabularySize ? token : 0) as LlamaToken);
      const firstRow = input.length - rowCount;
      const started = performance.now();
      if (rowCount === 0) await sequence.evaluateWithoutGeneratingNewTokens(input);
      const items = input.map((token, i): ControlledEvaluateInputItem => (i < firstRow ? token : [token, TOP_LOGITS]));
      const results = rowCount === 0 ? [] : await sequence.controlledEvaluate(items);
      onBatch?.(input.length, performance.now() - started);
      noteSamplerGarbage(vocabularySize);
      pulse();
      return results.slice(firstRow).map((result) => {
        const row: Candidate[] = [];
        result?.next.logits?.forEach((logit, token) => row.push({ token, logit }));
        return row;
      });
    },

    checkpoint: () => sequence.takeCheckpoint(),
  };
}

/** Wide enough for healing to find an unlikely word, and narrow enough to cost well under a millisecond. */
const ROW_TOKENS = 512;

/** These options leave the logits raw, and make the addon select the best without sorting the whole vocabulary. */
const TOP_LOGITS = {
  generateNext: { logits: true, options: { temperature: 1, topK: ROW_TOKENS, topP: 1, minP: 0 } },
} as const;

function refuseToShift(): never {
  throw new Problem("The prompt and the answer do not fit the model's context.", {
    code: "decode-failed",
    remedy: "Choose a model with a longer context.",
  });
}
