// One streamed request to /v1/completions, as tokens with their probabilities. llama-server and vLLM differ in its shape.
import * as v from "valibot";
import type { Sampling } from "../../protocol/backend";
import type { ServerInfo } from "./discovery";
import type { Http } from "./http";

export interface ServerToken {
  readonly text: string;
  /** Absent where the server gives none, as some builds of llama-server do for a token that they drafted. */
  readonly probability?: number;
  /** The likeliest tokens at this place. */
  readonly rivals: readonly Candidate[];
  /** How the server's text ends, if it does so here. Then `text` is empty. */
  readonly end?: "stop" | "length";
}

type Candidate = { readonly text: string; readonly probability: number };

/** What the server reports of one request, as far as it has got. */
export interface Usage {
  promptTokens: number;
  readTokens: number;
  draftedTokens: number;
  acceptedDraftTokens: number;
  msPerToken?: number;
}

export interface StreamRequest {
  readonly prompt: string;
  readonly maxTokens: number;
  readonly sampling?: Sampling;
  readonly usage: Usage;
}

export async function* streamTokens(
  http: Http,
  info: ServerInfo,
  request: StreamRequest,
  signal: AbortSignal,
): AsyncGenerator<ServerToken> {
  const headway = { tokens: 0, promptTokens: 0 };
  const maxBytes = SPARE_BYTES + request.maxTokens * BYTES_PER_TOKEN;
  const events = http.events({ route: "v1/completions", body: bodyOf(request, info), signal }, maxBytes, headway);
  for await (const event of events) {
    const parsed = v.safeParse(CHUNK, event);
    if (!parsed.success && "error" in Object(event)) throw http.fault("failed in the middle of its reply");
    if (!parsed.success) throw http.fault("sent something that is not a completion");
    const chunk = parsed.output;
    noteUsage(chunk, request.usage);
    headway.promptTokens = Math.max(headway.promptTokens, chunk.prompt_progress?.processed ?? 0);
    const [choice] = chunk.choices;
    if (!choice) continue;
    if (choice.text.length > MAX_CHUNK_CHARS) throw http.fault("sent far more than was asked for");
    for (const token of tokensIn(choice)) {
      headway.tokens++;
      yield token;
    }
    if (!choice.finish_reason) continue;
    if (choice.finish_reason !== "stop" && choice.finish_reason !== "length") break;
    yield { text: "", rivals: [], end: choice.finish_reason };
    return;
  }
  throw http.fault("cut its reply short");
}

function bodyOf({ prompt, maxTokens, sampling }: StreamRequest, { model, isLlamaServer }: ServerInfo): object {
  // Every stage is named, or the server's own defaults would apply. Stop texts are not: the server would hold text back.
  const { temperature = 0, topK = 0, topP = 1, minP = 0, repetitionPenalty = 1, seed } = sampling ?? {};
  const standard = {
    model,
    prompt: prompt.toWellFormed(),
    max_tokens: maxTokens,
    stream: true,
    logprobs: RIVALS,
    temperature,
    top_p: topP,
    min_p: minP,
    seed,
  };
  // The run is usually ended from this side, so the counts must come with every token and not only with the last.
  if (isLlamaServer) {
    const stages = { top_k: topK, repeat_penalty: repetitionPenalty };
    return { ...standard, ...stages, cache_prompt: true, timings_per_token: true, return_progress: true };
  }
  const stages = { top_k: topK || -1, repetition_penalty: repetitionPenalty };
  return { ...standard, ...stages, skip_special_tokens: false, stream_options: { include_usage: true } };
}

function tokensIn({ text, logprobs }: v.InferOutput<typeof CHOICE>): ServerToken[] {
  const candidate = (text: string, logprob: number): Candidate => ({ text, probability: Math.exp(logprob) });
  const [entry] = logprobs?.content ?? [];
  if (entry) {
    const rivals = entry.top_logprobs.map(({ token, logprob }) => candidate(token, logprob));
    // llama-server gives a control token no text.
    return [{ text, probability: Math.exp(entry.logprob), rivals, end: text === "" ? "stop" : undefined }];
  }
  const tokens = (logprobs?.tokens ?? []).map((token, i) => ({
    ...candidate(token, logprobs?.token_logprobs?.[i] ?? 0),
    rivals: Object.entries(logprobs?.top_logprobs?.[i] ?? {}).map((entry) => candidate(...entry)),
  }));
  if (tokens.map((token) => token.text).join("") === text) return tokens;
  // A token that holds part of a character, or ends the text, is named but not spelled out.
  const probability = tokens.length > 0 ? tokens.reduce((product, token) => product * token.probability, 1) : undefined;
  return [{ text, probability, rivals: tokens[0]?.rivals ?? [] }];
}

function noteUsage({ timings, usage: reported }: v.InferOutput<typeof CHUNK>, usage: Usage): void {
  if (timings) {
    usage.promptTokens = timings.cache_n + timings.prompt_n;
    usage.readTokens = timings.prompt_n;
    usage.draftedTokens = timings.draft_n;
    usage.acceptedDraftTokens = timings.draft_n_accepted;
    if (timings.predicted_n > 1) usage.msPerToken = timings.predicted_ms / (timings.predicted_n - 1);
  } else if (reported?.prompt_tokens_details) {
    usage.promptTokens = reported.prompt_tokens;
    usage.readTokens = Math.max(0, reported.prompt_tokens - reported.prompt_tokens_details.cached_tokens);
  }
}

/** The most that vLLM gives unless it is started with more. */
const RIVALS = 20;
const BYTES_PER_TOKEN = 8192;
const SPARE_BYTES = 2 ** 18;
const MAX_CHUNK_CHARS = 4096;

const COUNT = v.fallback(v.pipe(v.number(), v.minValue(0), v.maxValue(1e9)), 0);
const LOGPROB = v.pipe(v.number(), v.toMaxValue(0));
const LLAMA_SERVER_TOKEN = v.object({
  logprob: LOGPROB,
  top_logprobs: v.array(v.object({ token: v.string(), logprob: LOGPROB })),
});
// Not `record`, which drops a token spelled "constructor".
const BY_TOKEN = v.custom<Record<string, number>>((row) => Object.values(Object(row) as object).every(Number.isFinite));
const LOGPROBS = v.object({
  content: v.nullish(v.array(LLAMA_SERVER_TOKEN)),
  tokens: v.nullish(v.array(v.string())),
  token_logprobs: v.nullish(v.array(v.nullable(LOGPROB))),
  top_logprobs: v.nullish(v.array(v.nullable(BY_TOKEN))),
});
const CHOICE = v.object({ text: v.string(), finish_reason: v.nullish(v.string()), logprobs: v.nullish(LOGPROBS) });
const TIMINGS = ["cache_n", "prompt_n", "predicted_n", "predicted_ms", "draft_n", "draft_n_accepted"] as const;
const CHUNK = v.object({
  choices: v.array(CHOICE),
  prompt_progress: v.nullish(v.object({ processed: COUNT })),
  timings: v.nullish(v.object(v.entriesFromList(TIMINGS, COUNT))),
  usage: v.nullish(
    v.object({ prompt_tokens: COUNT, prompt_tokens_details: v.nullish(v.object({ cached_tokens: COUNT })) }),
  ),
});
