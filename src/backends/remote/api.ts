// What Draftline needs from a server, whichever program it is.
import type { Sampling } from "../../protocol/backend";
import type { Guess } from "../../text/confidence";

/** One model on one server. */
export interface ServerApi {
  /** Returns the texts that are single tokens in the model's vocabulary. Undefined if the server cannot be asked. */
  tokensAmong(texts: readonly string[], signal: AbortSignal): Promise<Set<string> | undefined>;
  /** The prompt that the model's chat template makes of the messages. */
  renderChat(messages: readonly { role: string; content: string }[], signal: AbortSignal): Promise<string | undefined>;
  /** Completes the prompt as it is, with no template. Leaving the loop stops the server. */
  stream(request: StreamRequest, signal: AbortSignal): AsyncGenerator<ServerToken>;
}

export interface StreamRequest {
  readonly prompt: string;
  readonly maxTokens: number;
  readonly sampling?: Sampling;
  readonly usage: Usage;
}

export interface ServerToken {
  readonly text: string;
  /** Absent where the server gives no probability, as some builds of llama-server do for a token that they drafted. */
  readonly probability?: number;
  /** The likeliest tokens at this position. */
  readonly rivals: readonly Guess[];
  /** How the server's text ends, if it does so here. Then `text` is empty. */
  readonly end?: "stop" | "length";
}

/** What the server reports of one request, as far as it has got. */
export interface Usage {
  promptTokens: number;
  prefilledTokens: number;
  draftedTokens: number;
  acceptedDraftTokens: number;
  msPerToken?: number;
}

/** Gives every sampler stage a value, since the server's own defaults would otherwise apply. */
export function stagesOf(sampling?: Sampling): Sampling {
  return sampling ?? { temperature: 0, topK: 0, topP: 1, minP: 0, repetitionPenalty: 1 };
}

export function guessOf(text: string, logprob: number): Guess {
  return { text, probability: Math.exp(Math.min(0, logprob)) };
}

/**
 * Returns a chunk's tokens if they spell its text, and otherwise merges them into one token with that text. Servers
 * list a token that holds part of a character, or that ends the text, but do not spell it out in the chunk.
 */
export function spelling(text: string, tokens: (Guess & ServerToken)[]): ServerToken[] {
  if (tokens.map((token) => token.text).join("") === text) return tokens;
  const probability = tokens.length > 0 ? tokens.reduce((product, token) => product * token.probability, 1) : undefined;
  return [{ text, probability, rivals: tokens[0]?.rivals ?? [] }];
}

/** The most that Ollama gives, and vLLM unless it is started with more. */
export const RIVALS = 20;
