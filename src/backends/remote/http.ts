// Requests to the server. Every request ends, in a reply of bounded size or in a `Problem`. No message repeats what the
// server wrote, since an error may quote the prompt or the key.
import { createParser } from "eventsource-parser";
import * as v from "valibot";
import { badInput, causeOf, Problem } from "../../protocol/problem";
import { KEY_REMEDY, type ServerSettings } from "./address";

export interface HttpTimeouts {
  /** For a reply to begin, which may take as long as the prefill of the whole prompt. */
  readonly firstMs: number;
  /** Between two events of a stream, and for a reply that needs no model. */
  readonly stallMs: number;
}

export class ServerProblem extends Problem {
  status: number | undefined;
  retryAfterMs: number | undefined;
}

export class Http {
  constructor(
    private readonly settings: Pick<ServerSettings, "address" | "key">,
    private readonly patience: HttpTimeouts,
    /** Once this fires, nothing more is sent. */
    private readonly life: AbortSignal,
  ) {}

  async json(
    route: string,
    body: object | undefined,
    signal: AbortSignal,
    { maxBytes = MAX_JSON_BYTES, isSlow = false } = {},
  ): Promise<unknown> {
    const limits = { maxBytes, waitMs: isSlow ? this.patience.firstMs : this.patience.stallMs };
    let text = "";
    for await (const piece of this.read({ route, body, signal }, limits)) text += piece;
    return this.parse(text);
  }

  /**
   * The chunks of a completion. Leaving the loop closes the connection, which is how a server learns to stop. Only text
   * is a sign of work: pings and progress reports could go on for ever.
   */
  async *stream<Chunk>(
    request: HttpRequest,
    {
      format,
      maxTokens,
      schema,
    }: { format: "event-stream" | "ndjson"; maxTokens: number; schema: v.GenericSchema<unknown, Chunk> },
    textOf: (chunk: Chunk) => string,
  ): AsyncGenerator<Chunk> {
    const limits: Limits = {
      format,
      maxBytes: SPARE_BYTES + maxTokens * BYTES_PER_TOKEN,
      waitMs: this.patience.firstMs,
    };
    const events: string[] = [];
    const parser = createParser({ onEvent: ({ data }) => events.push(data) });
    let line = "";
    for await (const piece of this.read(request, limits)) {
      if (format === "event-stream") parser.feed(piece);
      else {
        events.push(...(line + piece).split("\n"));
        line = events.pop() ?? "";
      }
      for (const data of events.splice(0).filter((each) => each.trim() !== "")) {
        if (data === "[DONE]") return;
        const event = this.parse(data);
        const chunk = v.safeParse(schema, event);
        if (!chunk.success && "error" in Object(event)) throw this.fault("failed in the middle of its reply");
        if (!chunk.success) throw this.fault("sent something that is not a completion");
        const { length } = textOf(chunk.output);
        if (length > MAX_CHUNK_CHARS) throw this.fault("sent far more than was asked for");
        if (length > 0) limits.restartClock?.(this.patience.stallMs);
        yield chunk.output;
      }
    }
  }

  /** Names the server, for the start of an error message. */
  get server(): string {
    return `The server at ${this.settings.address.host}`;
  }

  fault(what: string, remedy = "Check its log, and any proxy in between."): ServerProblem {
    return new ServerProblem(`${this.server} ${what}.`, { code: "server-unavailable", remedy });
  }

  private async *read({ route, body, signal }: HttpRequest, limits: Limits): AsyncGenerator<string> {
    for (const each of [signal, this.life]) each.throwIfAborted();
    const connection = new AbortController();
    const hangUp = (): void => connection.abort(signal.reason);
    for (const each of [signal, this.life]) each.addEventListener("abort", hangUp);
    let clock: NodeJS.Timeout | undefined;
    limits.restartClock = (ms) => {
      clearTimeout(clock);
      clock = setTimeout(() => connection.abort(this.fault("stopped answering")), ms);
    };
    limits.restartClock(limits.waitMs);
    let response: Response | undefined;
    try {
      response = await fetch(new URL(route, this.settings.address), {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...this.authorization() },
        body: body && JSON.stringify(body),
        // Neither the key nor the user's text may follow a redirect.
        redirect: "manual",
        signal: connection.signal,
      });
      const { status, headers } = response;
      if (!response.ok) {
        const retryAfterMs = Number.parseInt(headers.get("retry-after") ?? "") * 1000;
        throw Object.assign(this.rejection(status, route), { status }, retryAfterMs >= 0 && { retryAfterMs });
      }
      if (limits.format && !headers.get("content-type")?.includes(limits.format))
        throw this.fault("did not answer with a stream", NOT_A_SERVER);
      let bytes = 0;
      const utf8 = new TextDecoder();
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        bytes += chunk.length;
        if (bytes > limits.maxBytes) throw this.fault("sent far more than was asked for");
        yield utf8.decode(chunk, { stream: true });
      }
    } catch (error) {
      connection.signal.throwIfAborted();
      if (error instanceof Problem) throw error;
      throw response
        ? this.fault("cut its reply short")
        : this.fault(`cannot be reached (${causeOf(error)})`, UNREACHABLE);
    } finally {
      clearTimeout(clock);
      for (const each of [signal, this.life]) each.removeEventListener("abort", hangUp);
      connection.abort();
    }
  }

  private authorization(): Record<string, string> {
    const key = this.settings.key?.trim();
    // `fetch` would refuse such a key too, but would quote it in the error message.
    if (key && /[^ -~]/.test(key)) throw refused("The server's key has characters that no key has.", KEY_REMEDY);
    return key ? { authorization: `Bearer ${key}` } : {};
  }

  private parse(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      throw this.fault("sent something that is not JSON", NOT_A_SERVER);
    }
  }

  private rejection(status: number, route: string): Problem {
    const saying = (what: string): string => `${this.server} ${what} (HTTP ${status}).`;
    if (status === 400 || status === 413 || status === 422) {
      const remedy = "It may be too long for the server's context. The server's log has the reason.";
      return badInput(saying("refused the request"), remedy);
    }
    if (status === 401 || status === 403)
      return refused(saying(this.settings.key ? "refused the key" : "wants a key"), KEY_REMEDY);
    if (status === 429) return this.fault("is busy (HTTP 429)", "Wait, or ask whoever runs it for more capacity.");
    if (status === 503) return this.fault("is still loading, or has no room (HTTP 503)", "Wait a moment.");
    if (status >= 500 || status === 408) return this.fault(`failed (HTTP ${status})`);
    if (status < 400) return refused(saying("redirects to another address"), "Set that address, if you trust it.");
    return refused(saying(`has no /${route}, or no such model`), "Check the address and the model's name.");
  }
}

/** A failure that waiting will not mend. */
export function refused(message: string, remedy: string): ServerProblem {
  return new ServerProblem(message, { code: "server-refused", remedy });
}

/** Gives undefined if the route is refused or missing, since a gateway may pass on only the standard routes. */
export function optional(reply: Promise<unknown>): Promise<unknown> {
  return reply.catch((error: { status?: number }) => {
    if ([400, 403, 404, 405, 422, 501].includes(error.status ?? 0)) return undefined;
    throw error as Error;
  });
}

interface HttpRequest {
  readonly route: string;
  readonly body?: object;
  readonly signal: AbortSignal;
}

interface Limits {
  readonly maxBytes: number;
  /** Part of the content type that a stream must have. */
  readonly format?: string;
  readonly waitMs: number;
  restartClock?(ms: number): void;
}

const MAX_JSON_BYTES = 2 ** 21;
const BYTES_PER_TOKEN = 8192;
const SPARE_BYTES = 2 ** 18;
const MAX_CHUNK_CHARS = 4096;
export const NOT_A_SERVER =
  "Check that the address is that of llama-server, Ollama or vLLM, and not of a sign-in page.";
const UNREACHABLE = "Check that it is running, and the address.";
