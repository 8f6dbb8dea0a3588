// Translates a SmolLM2 checkpoint's configuration and tokenizer into GGUF metadata.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { field, TOKEN_TYPE, type Metadata } from "./ggufHeader";

/** The catalogue pins these files by hash, so their shapes are taken on trust. */
export async function readCheckpointMetadata(folder: string): Promise<{ config: LlamaConfig; metadata: Metadata }> {
  const read = async <T>(name: string): Promise<T> => JSON.parse(await readFile(join(folder, name), "utf8")) as T;
  const config = await read<LlamaConfig>("config.json");
  const { chat_template } = await read<{ chat_template: string }>("tokenizer_config.json");
  const { model, added_tokens } = await read<Tokenizer>("tokenizer.json");

  const tokens = Object.entries(model.vocab)
    .sort(([, a], [, b]) => a - b)
    .map(([text]) => text);
  const tokenTypes: number[] = tokens.map(() => TOKEN_TYPE.normal);
  for (const { id } of added_tokens) tokenTypes[id] = TOKEN_TYPE.control;

  const metadata = {
    "general.architecture": field.string("llama"),
    "general.file_type": field.uint32(MOSTLY_Q8_0),
    "general.quantization_version": field.uint32(2),
    "llama.block_count": field.uint32(config.num_hidden_layers),
    "llama.context_length": field.uint32(config.max_position_embeddings),
    "llama.embedding_length": field.uint32(config.hidden_size),
    "llama.feed_forward_length": field.uint32(config.intermediate_size),
    "llama.attention.head_count": field.uint32(config.num_attention_heads),
    "llama.attention.head_count_kv": field.uint32(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": field.float32(config.rms_norm_eps),
    "llama.rope.freq_base": field.float32(config.rope_theta),
    "tokenizer.chat_template": field.string(chat_template),
    "tokenizer.ggml.model": field.string("gpt2"),
    "tokenizer.ggml.pre": field.string("smollm"),
    "tokenizer.ggml.tokens": field.strings(tokens),
    "tokenizer.ggml.token_type": field.int32s(tokenTypes),
    "tokenizer.ggml.merges": field.strings(model.merges.map((pair) => [pair].flat().join(" "))),
    "tokenizer.ggml.bos_token_id": field.uint32(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": field.uint32(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": field.boolean(false),
  };
  return { config, metadata };
}

interface LlamaConfig {
  readonly num_hidden_layers: number;
  readonly max_position_embeddings: number;
  readonly hidden_size: number;
  readonly intermediate_size: number;
  readonly num_attention_heads: number;
  readonly num_key_value_heads: number;
  readonly rms_norm_eps: number;
  readonly rope_theta: number;
  readonly bos_token_id: number;
  readonly eos_token_id: number;
}

interface Tokenizer {
  readonly model: { vocab: Record<string, number>; merges: (string | string[])[] };
  readonly added_tokens: { id: number }[];
}

const MOSTLY_Q8_0 = 7;
