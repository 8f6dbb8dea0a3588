// Runs prompts on a server that has been reached, with as few round trips and as little prefill as it allows.
import { setTimeout as sleep } from "node:timers/promises";
import QuickLRU from "quick-lru";
import type { Sampling } from "../../protocol/backend";
import type { GrowingText } from "../../text/growingText";
import { unlessAborted } from "../../time/unlessAborted";
import type { ServerToken, StreamRequest, Usage } from "./api";
import type { Served } from "./discovery";
import { stepThrough, tailOf } from "./healing";
import { hasSplitters, isControlToken, withoutSplitters } from "./markerGuard";

export interface PromptRun {
  readonly prompt: string;
  readonly output: GrowingText;
  readonly sampling?: Sampling;
  /** Whether later keys will ask for nearly the same prompt. */
  readonly isTyping: boolean;
  /** Gains an entry for each request. */
  readonly usages: Usage[];
  onToken(isFresh: boolean): void;
}

export class PromptRunner {
  /** The greedy token after each recent prompt. Typing inside a word asks about the same prompts again. */
  private readonly known = new QuickLRU<string, ServerToken>({ maxSize: 128 });
  private primed:
    { readonly prompt: string; readonly done: Promise<Usage>; readonly abort: AbortController } | undefined;
  private freeAt = 0;
  private msPerToken = 20;

  constructor(
    private readonly served: Served,
    /** Told whether each reply began with a probability. */
    private readonly onProbability?: (isGiven: boolean) => void,
  ) {}

  /** Resolves when `output` has a finish reason. */
  async run(run: PromptRun, signal: AbortSignal): Promise<void> {
    const { output, sampling, usages } = run;
    let rest = tailOf(run.prompt, this.served.info);
    let prompt = run.prompt.slice(0, run.prompt.length - rest.length);
    const markers = Object.values(this.served.info.layout.markers).map((marker) => marker.replace(/^▁/, ""));
    const isGreedy = !sampling;
    const isGuarded = hasSplitters(prompt);

    /** Says whether the server's own token was taken, so that its stream is still of use. */
    const take = (token: ServerToken, isFresh: boolean): boolean => {
      const step = stepThrough(rest, token);
      const fresh = (text: string): string => text.slice(rest.length);
      const piece = isGuarded ? withoutSplitters(fresh(step.text), prompt + rest) : fresh(step.text);
      const isMarker = isControlToken(token.text) || markers.includes(token.text.trim());
      // In a terminal or a document, a control character does things that the user cannot see coming.
      const isCopied = (character: string): boolean => !run.isTyping && run.prompt.includes(character);
      const isUnprintable = piece.match(CONTROL_CHARACTER)?.every(isCopied) === false;
      if (rest === "" && token.end === "length") output.breakOff("length");
      else if (rest === "" && (token.end || isMarker)) output.end();
      else if (isUnprintable) output.breakOff("length");
      else {
        const rivals = step.rivals.map((rival) => ({
          ...rival,
          text: fresh(rival.text).split(CONTROL_CHARACTER)[0] ?? "",
        }));
        output.append(piece || undefined, step.probability, rivals);
      }
      prompt = prompt + step.text;
      rest = rest.slice(step.text.length);
      run.onToken(isFresh);
      return step.text === token.text;
    };

    if (run.isTyping && !this.known.has(prompt)) await this.prime(prompt, signal, usages);
    for (let requests = 0; !output.finishReason;) {
      const known = isGreedy ? this.known.get(prompt) : undefined;
      if (known) {
        take(known, false);
        continue;
      }
      requests++;
      if (requests >= MAX_REQUESTS) {
        prompt = prompt + rest;
        rest = "";
      }
      const usage = emptyUsage();
      usages.push(usage);
      const maxTokens = output.tokensLeft + rest.length;
      for await (const token of this.stream({ prompt, maxTokens, sampling, usage }, signal)) {
        if (isGreedy) this.remember(prompt, token);
        if (!take(token, true) || output.finishReason) break;
      }
    }
  }

  /** Has the server prefill the prompt, unless most of it is prefilled already. */
  warm(prompt: string, signal: AbortSignal): Promise<void> {
    return this.prime(prompt.slice(0, prompt.length - tailOf(prompt, this.served.info).length), signal, []);
  }

  /** Shows that completions work again, with none of the user's text. */
  async prove(signal: AbortSignal): Promise<void> {
    await this.prefillOnly("1, 2,", signal);
  }

  close(): void {
    this.primed?.abort.abort();
  }

  /**
   * Has the server prefill the prompt, by asking for one token. A key does not abort this request: the next key needs
   * the same prefill, and a second request meanwhile would start it all again in another of llama-server's KV slots.
   */
  private async prime(prompt: string, signal: AbortSignal, usages: Usage[]): Promise<void> {
    const isNear =
      this.primed &&
      prompt.startsWith(this.primed.prompt.slice(0, Math.max(0, prompt.length - NEAR_CHARS))) &&
      prompt.length - this.primed.prompt.length < NEAR_CHARS;
    if (!this.primed || !isNear) {
      this.close();
      const abort = new AbortController();
      const primed = { prompt, abort, done: this.prefillOnly(prompt, abort.signal) };
      this.primed = primed;
      primed.done.catch(() => {
        if (this.primed === primed) this.primed = undefined;
      });
    }
    const { primed } = this;
    const usage = await unlessAborted(primed.done, signal);
    usages.push(usage);
    // Later callers get an empty usage, so that the prefill is counted only once.
    if (this.primed === primed) this.primed = { ...primed, prompt, done: Promise.resolve(emptyUsage()) };
  }

  private async prefillOnly(prompt: string, signal: AbortSignal): Promise<Usage> {
    const usage = emptyUsage();
    let isFirst = true;
    for await (const token of this.stream({ prompt, maxTokens: 1, usage }, signal)) {
      if (isFirst) this.remember(prompt, token);
      isFirst = false;
    }
    return usage;
  }

  private remember(prompt: string, token: ServerToken): void {
    if (token.end === "stop" || token.text !== "") this.known.set(prompt, token);
  }

  private async *stream(request: StreamRequest, signal: AbortSignal): AsyncGenerator<ServerToken> {
    // llama-server notices a hang-up only when it next writes. Until then, a request finds our KV slot taken.
    const waitMs = this.freeAt - performance.now();
    if (waitMs > 0) await sleep(waitMs, undefined, { signal });
    let hasEnded = false;
    let count = 0;
    try {
      for await (const token of this.served.api.stream({ ...request, prompt: request.prompt.toWellFormed() }, signal)) {
        if (count === 0 && !token.end) this.onProbability?.(token.probability !== undefined);
        count++;
        hasEnded = token.end !== undefined;
        yield token;
      }
    } finally {
      this.msPerToken = request.usage.msPerToken ?? this.msPerToken;
      if (!hasEnded && this.served.info.isLlamaServer)
        this.freeAt = performance.now() + Math.min(250, 2 * this.msPerToken);
    }
  }
}

function emptyUsage(): Usage {
  return { promptTokens: 0, prefilledTokens: 0, draftedTokens: 0, acceptedDraftTokens: 0 };
}

const CONTROL_CHARACTER = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu;
/** Each correction of the healed text costs a round trip. The last request sends the text as it is. */
const MAX_REQUESTS = 3;
const NEAR_CHARS = 500;
