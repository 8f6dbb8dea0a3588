// Ollama, through its own API. Its /v1/completions would wrap the prompt in the model's chat template.
import * as v from "valibot";
import { guessOf, RIVALS, spelling, stagesOf, type ServerApi, type ServerToken, type StreamRequest } from "./api";
import { optional, refused, type Http } from "./http";

export class Ollama implements ServerApi {
  /** Every name of the model, for detecting its family. */
  readonly names: string;
  readonly contextTokens: number;
  /** Ollama's default tags are instruct models, and do not say so. A base model's template has no turns. */
  readonly isInstruct: boolean;
  /** Ollama has no tokeniser to ask, but gives the vocabulary. These are the tokens that Draftline ever asks about. */
  private readonly tokens: ReadonlySet<string> | undefined;

  /** Undefined if the server is another program. */
  static async open(http: Http, model: string, signal: AbortSignal): Promise<Ollama | undefined> {
    // A gateway may answer an unknown route with anything: a page, a redirect, a demand for another key.
    const version = await http.json("api/version", undefined, signal).catch(() => signal.throwIfAborted());
    if (!v.is(VERSION, version)) return undefined;
    const card = v.safeParse(CARD, await http.json("api/show", { model, verbose: true }, signal, LARGE_REPLY));
    if (!card.success) throw http.fault(`did not describe ${model}`);
    if (card.output.remote_host)
      throw refused(
        `${http.server} would pass your code on, since ${model} is a cloud model.`,
        "Choose one that it runs itself.",
      );
    if (card.output.capabilities?.includes("completion") === false)
      throw refused(`${model} cannot write text.`, "Choose another model in draftline.server.model.");
    return new Ollama(http, model, card.output);
  }

  private constructor(
    private readonly http: Http,
    private readonly model: string,
    { model_info: facts, template, parameters }: v.InferOutput<typeof CARD>,
  ) {
    const trainedTokens = Number(facts[`${String(facts["general.architecture"])}.context_length`]) || Infinity;
    // To ask for another size would make Ollama load the model again, for each of its other clients too.
    this.contextTokens = Math.min(
      trainedTokens,
      Number(/^num_ctx +(\d+)/m.exec(parameters)?.[1]) || DEFAULT_CONTEXT_TOKENS,
    );
    this.names = [model, facts["general.basename"], facts["tokenizer.ggml.pre"]].join(" ");
    this.isInstruct = /\.(?:Messages|System)\b/.test(template);
    const pieces = v.safeParse(v.array(v.string()), facts["tokenizer.ggml.tokens"]);
    const kept = pieces.success && pieces.output.filter((piece) => /^▁?[<[].+[>\]]$|^:Ċ$/.test(piece));
    this.tokens = kept ? new Set(kept.map((piece) => piece.replace("Ċ", "\n"))) : undefined;
  }

  tokensAmong(texts: readonly string[]): Promise<Set<string> | undefined> {
    const { tokens } = this;
    return Promise.resolve(tokens && new Set(texts.filter((text) => tokens.has(text) || tokens.has(`▁${text}`))));
  }

  renderChat: ServerApi["renderChat"] = async (messages, signal) => {
    const body = { model: this.model, messages, stream: false, think: false, options: { num_predict: 1 } };
    const reply = await optional(
      this.http.json("api/chat", { ...body, _debug_render_only: true }, signal, LARGE_REPLY),
    );
    return v.is(RENDERED_CHAT, reply) ? reply._debug_info.rendered_template : undefined;
  };

  async *stream(request: StreamRequest, signal: AbortSignal): AsyncGenerator<ServerToken> {
    const { http, model } = this;
    const { prompt, maxTokens, sampling } = request;
    const { temperature, topK, topP, minP, repetitionPenalty, seed } = stagesOf(sampling);
    const stages = { temperature, top_k: topK, top_p: topP, min_p: minP, repeat_penalty: repetitionPenalty, seed };
    const options = { ...stages, presence_penalty: 0, frequency_penalty: 0, num_predict: maxTokens, stop: [] };
    // An empty prompt would only load the model.
    const body = { model, prompt: prompt || "\n", raw: true, logprobs: true, top_logprobs: RIVALS, options };
    let count = 0;
    const chunks = http.stream(
      { route: "api/generate", body, signal },
      { format: "ndjson", maxTokens, schema: CHUNK },
      (chunk) => chunk.response,
    );
    for await (const { response, logprobs, done, done_reason: reason } of chunks) {
      const tokens = (logprobs ?? []).map(({ token, logprob, top_logprobs: listed }) => ({
        ...guessOf(token, logprob),
        rivals: (listed ?? []).map((rival) => guessOf(rival.token, rival.logprob)),
      }));
      count++;
      yield* spelling(response, tokens);
      if (!done) continue;
      yield { text: "", rivals: [], end: reason === "length" ? "length" : "stop" };
      return;
    }
    // Ollama ends without a word when a token has come this many times in a row.
    if (count <= MAX_REPEATS) throw http.fault("cut its reply short");
    yield { text: "", rivals: [], end: "length" };
  }
}

const DEFAULT_CONTEXT_TOKENS = 4096;
const MAX_REPEATS = 30;
/** Gemma's vocabulary takes 15 MB, and a chat template is rendered only once the model has loaded. */
const LARGE_REPLY = { maxBytes: 2 ** 26, isSlow: true };

const VERSION = v.object({ version: v.string() });
const CARD = v.object({
  model_info: v.nullish(v.record(v.string(), v.unknown()), {}),
  template: v.nullish(v.string(), ""),
  parameters: v.nullish(v.string(), ""),
  capabilities: v.nullish(v.array(v.string())),
  remote_host: v.nullish(v.string()),
});
const RENDERED_CHAT = v.object({ _debug_info: v.object({ rendered_template: v.string() }) });
const LISTED = { token: v.string(), logprob: v.number() };
const CHUNK = v.object({
  response: v.string(),
  done: v.boolean(),
  done_reason: v.nullish(v.string()),
  logprobs: v.nullish(v.array(v.object({ ...LISTED, top_logprobs: v.nullish(v.array(v.object(LISTED))) }))),
});
