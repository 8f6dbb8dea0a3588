// llama-server, vLLM and others, through /v1/completions. They differ in the shape of its probabilities.
import * as v from "valibot";
import {
  guessOf,
  RIVALS,
  spelling,
  stagesOf,
  type ServerApi,
  type ServerToken,
  type StreamRequest,
  type Usage,
} from "./api";
import { optional, type Http } from "./http";

export class OpenAi implements ServerApi {
  private hasTokeniser: boolean | undefined;

  constructor(
    private readonly http: Http,
    private readonly model: string,
    private readonly isLlamaServer: boolean,
  ) {}

  /** Each text is also sent after a space and after "▁", since SentencePiece's markers begin with a space. */
  tokensAmong: ServerApi["tokensAmong"] = async (texts, signal) => {
    if (this.hasTokeniser === false) return undefined;
    const text = texts.map((each) => (each.endsWith("\n") ? `a${each}b` : `${each}\n ${each}\n▁${each}`)).join("\n");
    const body = this.isLlamaServer
      ? { content: text, with_pieces: true }
      : { prompt: text, return_token_strs: true, add_special_tokens: false };
    const reply = v.safeParse(PIECES, await optional(this.post("tokenize", body, signal)));
    this.hasTokeniser ??= reply.success;
    if (!reply.success) return undefined;
    const pieces =
      "token_strs" in reply.output ? reply.output.token_strs : reply.output.tokens.map(({ piece }) => piece);
    // vLLM gives pieces in their stored form.
    const bare = (piece: unknown): string => String(piece).replace(/^[ ▁]/, "").replace("Ċ", "\n");
    const found = new Set(pieces.map(bare));
    return new Set(texts.filter((each) => found.has(bare(each))));
  };

  renderChat: ServerApi["renderChat"] = async (messages, signal) => {
    const render = async (): Promise<unknown> => {
      if (this.isLlamaServer) return this.post("apply-template", { messages }, signal);
      const { tokens } = Object(await this.post("tokenize", { messages }, signal)) as { tokens?: unknown };
      return this.post("detokenize", { tokens }, signal);
    };
    const reply = await optional(render());
    return v.is(RENDERED_CHAT, reply) ? reply.prompt : undefined;
  };

  async *stream(request: StreamRequest, signal: AbortSignal): AsyncGenerator<ServerToken> {
    const chunks = this.http.stream(
      { route: "v1/completions", body: this.bodyOf(request), signal },
      { format: "event-stream", maxTokens: request.maxTokens, schema: CHUNK },
      ({ choices }) => choices[0]?.text ?? "",
    );
    for await (const chunk of chunks) {
      noteUsage(chunk, request.usage);
      const [choice] = chunk.choices;
      if (choice) yield* tokensIn(choice);
      if (!choice?.finish_reason) continue;
      if (choice.finish_reason !== "stop" && choice.finish_reason !== "length") break;
      yield { text: "", rivals: [], end: choice.finish_reason };
      return;
    }
    throw this.http.fault("cut its reply short");
  }

  private post(route: string, body: object, signal: AbortSignal): Promise<unknown> {
    return this.http.json(route, { model: this.model, ...body }, signal);
  }

  /** Sends no stop strings, since the server would hold text back while it might be the start of a stop string. */
  private bodyOf({ prompt, maxTokens, sampling }: StreamRequest): object {
    const { temperature, topK, topP, minP, repetitionPenalty, seed } = stagesOf(sampling);
    const asked = { model: this.model, prompt, max_tokens: maxTokens, stream: true, logprobs: RIVALS };
    const standard = { ...asked, temperature, top_p: topP, min_p: minP, seed };
    // The run is usually ended from this side, so the counts must come with every token and not only with the last.
    if (this.isLlamaServer) {
      const stages = { top_k: topK, repeat_penalty: repetitionPenalty };
      return { ...standard, ...stages, cache_prompt: true, timings_per_token: true, return_progress: true };
    }
    const stages = { top_k: topK || -1, repetition_penalty: repetitionPenalty };
    return { ...standard, ...stages, skip_special_tokens: false, stream_options: { include_usage: true } };
  }
}

function tokensIn({ text, logprobs }: v.InferOutput<typeof CHOICE>): ServerToken[] {
  const [entry] = logprobs?.content ?? [];
  if (entry) {
    const rivals = entry.top_logprobs.map(({ token, logprob }) => guessOf(token, logprob));
    // llama-server gives a control token no text.
    return [{ ...guessOf(text, entry.logprob), rivals, end: text === "" ? "stop" : undefined }];
  }
  const tokens = (logprobs?.tokens ?? []).map((token, i) => ({
    ...guessOf(token, logprobs?.token_logprobs?.[i] ?? 0),
    rivals: Object.entries(logprobs?.top_logprobs?.[i] ?? {}).map((entry) => guessOf(...entry)),
  }));
  return spelling(text, tokens);
}

function noteUsage({ timings, usage: reported }: v.InferOutput<typeof CHUNK>, usage: Usage): void {
  if (timings) {
    usage.promptTokens = timings.cache_n + timings.prompt_n;
    usage.prefilledTokens = timings.prompt_n;
    usage.draftedTokens = timings.draft_n;
    usage.acceptedDraftTokens = timings.draft_n_accepted;
    if (timings.predicted_n > 1) usage.msPerToken = timings.predicted_ms / (timings.predicted_n - 1);
  } else if (reported?.prompt_tokens_details) {
    usage.promptTokens = reported.prompt_tokens;
    usage.prefilledTokens = Math.max(0, reported.prompt_tokens - reported.prompt_tokens_details.cached_tokens);
  }
}

const RENDERED_CHAT = v.object({ prompt: v.string() });
const PIECES = v.union([
  v.object({ token_strs: v.array(v.unknown()) }),
  v.object({ tokens: v.array(v.object({ piece: v.unknown() })) }),
]);
const COUNT = v.fallback(v.pipe(v.number(), v.minValue(0), v.maxValue(1e9)), 0);
const LLAMA_SERVER_TOKEN = v.object({
  logprob: v.number(),
  top_logprobs: v.array(v.object({ token: v.string(), logprob: v.number() })),
});
// Not `record`, which drops a token spelled "constructor".
const BY_TOKEN = v.custom<Record<string, number>>((row) => Object.values(Object(row) as object).every(Number.isFinite));
const LOGPROBS = v.object({
  content: v.nullish(v.array(LLAMA_SERVER_TOKEN)),
  tokens: v.nullish(v.array(v.string())),
  token_logprobs: v.nullish(v.array(v.nullable(v.number()))),
  top_logprobs: v.nullish(v.array(v.nullable(BY_TOKEN))),
});
const CHOICE = v.object({ text: v.string(), finish_reason: v.nullish(v.string()), logprobs: v.nullish(LOGPROBS) });
const TIMINGS = ["cache_n", "prompt_n", "predicted_n", "predicted_ms", "draft_n", "draft_n_accepted"] as const;
const CHUNK = v.object({
  choices: v.array(CHOICE),
  timings: v.nullish(v.object(v.entriesFromList(TIMINGS, COUNT))),
  usage: v.nullish(
    v.object({ prompt_tokens: COUNT, prompt_tokens_details: v.nullish(v.object({ cached_tokens: COUNT })) }),
  ),
});
