// Encodes the prompt of a command or a conversation, and refuses one that leaves no room for its answer.
import { PROMPT_SHARE } from "../prompt/contextSize";
import { newFrame } from "../prompt/frame";
import { COMMAND_SIZE, withinCache } from "../prompt/size";
import type { GenerationPrompt, GenerationRequest } from "../protocol/backend";
import { tooLong, type Problem } from "../protocol/problem";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";

export function encodeGeneration(prompt: GenerationPrompt, encoder: PromptEncoder, cacheTokens: number): HealedPrompt {
  if (prompt.kind === "chat") return encoder.encodeChat(prompt, prompt.answerStart);
  if (prompt.kind === "text") return encoder.encode([prompt.text]);
  const frame = newFrame(prompt.document, withinCache(COMMAND_SIZE, cacheTokens), encoder);
  return encoder.encodeFrame(frame, prompt.document);
}

/** A command's code and its rewritten form must both fit, with some to spare for the instruction and for growth. */
export function misfitIn(
  cacheTokens: number,
  { subject, isConversation }: GenerationRequest,
  { tokens }: HealedPrompt,
  encoder: PromptEncoder,
): Problem | undefined {
  return (
    tooLong("selection", encoder.count(subject), cacheTokens * 0.4) ??
    tooLong(isConversation ? "conversation" : "request", tokens.length, cacheTokens * PROMPT_SHARE)
  );
}
