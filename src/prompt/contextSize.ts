// How long a conversation or a command may be: what the model was trained on, as far as memory can spare it.

/** The context size for typing, and the least for a conversation, unless the model was trained on less. */
export const USUAL_CONTEXT_TOKENS = 4096;
/** The share of the context that a prompt may fill. The rest is for the answer. */
export const PROMPT_SHARE = 0.75;

/** `valueOf` reads a key of the model's architecture from its GGUF header. */
export function contextTokensFor(valueOf: (key: string) => unknown, memoryBytes: number): number {
  // Some models list a value for each layer.
  const size = (key: string): number => Math.max(...[valueOf(key)].flat().map(Number)) || 0;
  const heads = size("attention.head_count") || 1;
  const headWidth = size("attention.key_length") || size("embedding_length") / heads;
  const tokenBytes = size("block_count") * (size("attention.head_count_kv") || heads) * headWidth * KEY_AND_VALUE_BYTES;
  const affordable = 2 ** Math.floor(Math.log2((memoryBytes * MEMORY_SHARE) / tokenBytes));
  const trained = size("context_length") || USUAL_CONTEXT_TOKENS;
  return Math.min(trained, MAX_TOKENS, Math.max(USUAL_CONTEXT_TOKENS, affordable));
}

const KEY_AND_VALUE_BYTES = 4;
const MEMORY_SHARE = 1 / 16;
/** Beyond this, attention's own buffers outgrow the cache. */
const MAX_TOKENS = 32_768;
