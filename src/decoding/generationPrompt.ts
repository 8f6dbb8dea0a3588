// Encodes the prompt of a palette command, and refuses one that leaves no room for its answer.
import type { GenerationPrompt } from "../protocol/backend";
import { badInput } from "../protocol/problem";
import { newFrame } from "../prompt/frame";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import { COMMAND_SIZE, withinCache } from "../prompt/size";

export function encodeGeneration(prompt: GenerationPrompt, encoder: PromptEncoder, cacheTokens: number): HealedPrompt {
  const encoded = encode(prompt, encoder, cacheTokens);
  const limit = Math.floor(cacheTokens * 0.75);
  if (encoded.tokens.length <= limit) return encoded;
  throw badInput(
    `The request has ${encoded.tokens.length} tokens, and the limit is ${limit}.`,
    "Shorten the instruction, or select less.",
  );
}

/** The code and its rewritten form must both fit, with some to spare for the instruction and for growth. */
export function refuseIfTooLarge(subject: string, encoder: PromptEncoder, cacheTokens: number): void {
  const limit = Math.floor(cacheTokens * 0.4);
  const tokens = encoder.count(subject);
  if (tokens <= limit) return;
  throw badInput(`The selection has ${tokens} tokens, and the limit is ${limit}.`, "Select less.");
}

function encode(prompt: GenerationPrompt, encoder: PromptEncoder, cacheTokens: number): HealedPrompt {
  switch (prompt.kind) {
    case "chat":
      return encoder.encodeChat(prompt, prompt.answerStart);
    case "text":
      return encoder.encode([prompt.text]);
    case "fill":
      return encoder.encodeFrame(
        newFrame(prompt.document, withinCache(COMMAND_SIZE, cacheTokens), encoder),
        prompt.document,
      );
  }
}
