// Makes requests to the Hugging Face hub or a mirror, keeping the token to its own host.
import { badInput, causeOf, Problem } from "../protocol/problem";

export class Hub {
  readonly #endpoint: string;
  readonly #token: string | undefined;
  readonly #tokenEndpoint: string;

  constructor({ endpoint, token }: HubOptions = {}, env: NodeJS.ProcessEnv = process.env) {
    const environmentEndpoint = env.HF_ENDPOINT || "https://huggingface.co";
    this.#endpoint = (endpoint || environmentEndpoint).replace(/(?<!\/)\/+$/, "");
    this.#token = (token || env.HF_TOKEN)?.trim();
    // A token from the environment was not meant for a mirror that a setting names.
    this.#tokenEndpoint = token ? this.#endpoint : environmentEndpoint;
  }

  fileUrl(repository: string, revision: string, path: string): URL {
    const encodedPath = path.split("/").map(encodeURIComponent).join("/");
    return this.#url(`${repository}/resolve/${encodeURIComponent(revision)}/${encodedPath}`);
  }

  treeUrl(repository: string, revision: string): URL {
    return this.#url(`api/models/${repository}/tree/${encodeURIComponent(revision)}?recursive=true`);
  }

  /** Gives a successful response, or a 416. `subject` is what the messages say was asked for. */
  async get(start: URL, { subject, headers, signal }: HubRequest): Promise<Response> {
    let url = start;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      // Followed by hand: whether an editor's patched fetch drops the token on a redirect is not ours to assume.
      const init = { headers: { ...headers, ...this.#authorization(url) }, redirect: "manual", signal } as const;
      const response = await fetch(url, init).catch((cause: unknown) => {
        signal?.throwIfAborted();
        throw connectionFailure(url, cause);
      });
      const isPage = response.headers.get("content-type")?.startsWith("text/html");
      if ((response.ok && !isPage) || response.status === 416) return response;
      await response.body?.cancel().catch(() => {});
      const location = response.headers.get("location");
      if (response.status < 300 || response.status >= 400 || !location) throw rejection(response, url, subject);
      url = new URL(location, url);
    }
    throw new Problem(`${start.host} kept redirecting the request for ${subject}.`, BAD_ROUTE);
  }

  #authorization(url: URL): Record<string, string> {
    const isOwnHost = URL.canParse(this.#tokenEndpoint) && new URL(this.#tokenEndpoint).origin === url.origin;
    return this.#token && isOwnHost ? { authorization: `Bearer ${this.#token}` } : {};
  }

  #url(path: string): URL {
    // Left to fetch, this would fail with the token in the message.
    if (this.#token && /[^!-~]/.test(this.#token))
      throw badInput("The hub token has characters that no token has.", "Correct HF_TOKEN.");
    if (/^https?:\/\//.test(this.#endpoint) && URL.canParse(this.#endpoint))
      return new URL(`${this.#endpoint}/${path}`);
    const remedy = "Set draftline.downloadMirror or HF_ENDPOINT to one that starts with https://, or clear it.";
    throw badInput(`The hub address "${this.#endpoint}" is not a web address.`, remedy);
  }
}

export interface HubOptions {
  readonly endpoint?: string;
  readonly token?: string;
}

interface HubRequest {
  readonly subject: string;
  readonly headers?: Record<string, string>;
  readonly signal?: AbortSignal;
}

/** A failure that may pass by itself, so another attempt is worth making. */
export class PassingProblem extends Problem {
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { remedy: string; cause?: unknown; retryAfterMs?: number }) {
    super(message, { code: "download-failed", ...options });
    this.retryAfterMs = options.retryAfterMs;
  }
}

export function connectionFailure(url: URL, cause: unknown): PassingProblem {
  return new PassingProblem(`The connection to ${url.host} failed (${causeOf(cause)}).`, {
    remedy: "Check your network and proxy, then try again; a download continues where it stopped.",
    cause,
  });
}

export const BAD_ROUTE = {
  code: "download-failed",
  remedy: "Check your proxy, whether the network wants you to sign in, and any mirror that you set; then try again.",
} as const;

const MAX_REDIRECTS = 10;

function rejection({ ok, status, headers }: Response, { host }: URL, subject: string): Problem {
  if (ok) return new Problem(`${host} sent a web page in place of ${subject}.`, BAD_ROUTE);
  const message = `${host} answered HTTP ${status} for ${subject}.`;
  if (status === 401 || status === 403 || status === 404) {
    const remedy =
      status === 404
        ? "Check the name and revision, or choose another model."
        : "Check the name. Set HF_TOKEN for a gated or private model, or draftline.downloadMirror or HF_ENDPOINT to a mirror if your network blocks it.";
    return new Problem(message, { code: "download-refused", remedy });
  }
  if (status !== 408 && status !== 429 && status < 500) return new Problem(message, BAD_ROUTE);
  const seconds = Number.parseInt(headers.get("retry-after") ?? "");
  const retryAfterMs = seconds >= 0 ? seconds * 1000 : undefined;
  return new PassingProblem(message, { remedy: "The server is busy; try again in a few minutes.", retryAfterMs });
}
