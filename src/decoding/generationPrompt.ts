// Encodes the prompt of a palette command, and refuses one that leaves no room for its answer.
import type { GenerationPrompt } from "../protocol/backend";
import { badInput } from "../protocol/problem";
import { newFrame } from "../prompt/frame";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import { COMMAND_SIZE, withinCache } from "../prompt/size";

export function encodeGeneration(prompt: GenerationPrompt, encoder: PromptEncoder, cacheTokens: number): HealedPrompt {
  const encoded = encode(prompt, encoder, cacheTokens);
  refuseOver(cacheTokens * 0.75, encoded.tokens.length, "request", "Shorten the instruction, or select less.");
  return encoded;
}

/** The code and its rewritten form must both fit, with some to spare for the instruction and for growth. */
export function refuseIfTooLarge(subject: string, encoder: PromptEncoder, cacheTokens: number): void {
  refuseOver(cacheTokens * 0.4, encoder.count(subject), "selection", "Select less.");
}

function refuseOver(limit: number, tokens: number, what: string, remedy: string): void {
  if (tokens > limit)
    throw badInput(`The ${what} has ${tokens} tokens, and the limit is ${Math.floor(limit)}.`, remedy);
}

function encode(prompt: GenerationPrompt, encoder: PromptEncoder, cacheTokens: number): HealedPrompt {
  if (prompt.kind === "chat") return encoder.encodeChat(prompt, prompt.answerStart);
  if (prompt.kind === "text") return encoder.encode([prompt.text]);
  const frame = newFrame(prompt.document, withinCache(COMMAND_SIZE, cacheTokens), encoder);
  return encoder.encodeFrame(frame, prompt.document);
}
