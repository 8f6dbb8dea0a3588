// A loopback server that answers in vLLM's or llama-server's shapes, from a table in place of a model.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { parseServerAddress } from "../../src/backends/remote/address";
import { RemoteBackend } from "../../src/backends/remote/remoteBackend";

export interface MockOptions {
  readonly dialect?: "vllm" | "llamacpp";
  /** By the end of the text so far, the longest that matches: the next tokens with their probabilities, best first. */
  readonly next?: Record<string, [token: string, probability: number][]>;
  readonly markers?: string[];
  readonly models?: string[];
  readonly key?: string;
  readonly hasTokeniser?: boolean;
  /** The status with which a gateway answers for a route of Ollama's. */
  readonly unknownRoute?: number;
  readonly owner?: string;
  readonly givesProbabilities?: boolean;
}

export const QWEN_MARKERS = ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|repo_name|>", "<|file_sep|>"];
export const chain = (...tokens: string[]): MockOptions["next"] =>
  Object.fromEntries(tokens.slice(1).map((token, i) => [tokens[i], [[token, 0.99]]]));
export const event = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;
export const beginStream = (response: ServerResponse) =>
  response.writeHead(200, { "content-type": "text/event-stream" });

export async function mockServer(options: MockOptions = {}) {
  const { dialect = "vllm", next = {}, markers = [], models = ["acme/coder"], hasTokeniser = true } = options;
  const mock = {
    url: "",
    requests: [],
    completions: [],
    next,
    /** What it returns is awaited before each token. */
    beforeToken: undefined as ((count: number) => unknown) | undefined,
    /** Answers every completion while it is set. */
    fault: undefined as ((response: ServerResponse, body) => unknown) | undefined,
  };
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? ((await json(request)) as Record<string, never>) : undefined;
    const record = { url: request.url, body, authorization: request.headers.authorization, isOpen: true };
    response.on("close", () => (record.isOpen = false));
    mock.requests.push(record);
    const reply = (data: unknown) => response.end(JSON.stringify(data));
    if (options.key && record.authorization !== `Bearer ${options.key}`)
      return response.writeHead(401).end(`Wrong: ${record.authorization}`);
    if (request.url === "/v1/models")
      return reply({ data: models.map((id) => ({ id, owned_by: options.owner ?? dialect, max_model_len: 8192 })) });
    if (request.url === "/v1/completions") {
      mock.completions.push(record);
      return (mock.fault ?? complete)(response, body);
    }
    if (request.url === "/api/version" && options.unknownRoute)
      return response.writeHead(options.unknownRoute, { location: "/login" }).end("<html>");
    if (!hasTokeniser) return response.writeHead(404).end();
    // Ids stand for characters, which is enough for a template to come back as it went.
    if (body.messages) return reply({ tokens: [...Buffer.from(chatOf(body.messages))], prompt: chatOf(body.messages) });
    if (request.url === "/detokenize") return reply({ prompt: Buffer.from(body.tokens).toString() });
    const pieces = String(body.prompt ?? body.content)
      .split("\n")
      .flatMap((line) => (markers.includes(line) ? line : [...line]));
    reply(dialect === "vllm" ? { tokens: [], token_strs: pieces } : { tokens: pieces.map((piece) => ({ piece })) });
  });

  async function complete(response: ServerResponse, { prompt, max_tokens: limit }) {
    beginStream(response);
    for (let text = prompt, count = 0; ; count++) {
      if (mock.beforeToken) await mock.beforeToken(count);
      const [key] = Object.keys(mock.next)
        .filter((end) => text.endsWith(end))
        .sort((a, b) => b.length - a.length);
      if (key === undefined || count === limit) {
        response.write(
          event({ choices: [{ text: "", logprobs: null, finish_reason: count === limit ? "length" : "stop" }] }),
        );
        return response.end("data: [DONE]\n\n");
      }
      const row = mock.next[key].map(([token, probability]) => ({ token, logprob: Math.log(probability) }));
      const [{ token, logprob }] = row;
      const logprobs =
        dialect === "vllm"
          ? {
              tokens: [token],
              token_logprobs: [logprob],
              top_logprobs: [Object.fromEntries(row.map((each) => [each.token, each.logprob]))],
            }
          : { content: [{ token, logprob, top_logprobs: row }] };
      const timings =
        dialect === "vllm" ? undefined : { cache_n: 9, prompt_n: 1, draft_n: 2 * count, draft_n_accepted: count };
      response.write(
        event({
          choices: [{ text: token, logprobs: options.givesProbabilities === false ? null : logprobs }],
          timings,
        }),
      );
      text += token;
    }
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  mock.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return mock;
}

export function backendFor(url: string, settings = {}, timings = {}): RemoteBackend {
  const backend = new RemoteBackend(
    { address: parseServerAddress(url), model: "", layout: "auto", ...settings },
    { firstMs: 60_000, stallMs: 20_000, retryDelaysMs: [50], ...timings },
  );
  onTestFinished(() => backend.dispose());
  return backend;
}

function chatOf(messages): string {
  return `${messages.map(({ role, content }) => `<|${role}|>${content}`).join("")}<|assistant|>`;
}
