// Keeps marker text in the user's files from becoming control tokens. Servers parse markers anywhere in a prompt, so
// each marker gets a zero-width space after its first character, which is taken out of the answer again.
import QuickLRU from "quick-lru";
import { mayBeMarker } from "../../text/markers";
import type { ServerApi } from "./api";

export class MarkerGuard {
  private readonly isMarker = new QuickLRU<string, boolean>({ maxSize: 20_000 });

  constructor(private readonly server: Pick<ServerApi, "tokensAmong">) {}

  /** Only the server knows whether `<filename>` is a marker or an HTML tag. It is asked once for each such text. */
  async defuse(text: string, signal: AbortSignal): Promise<string> {
    const unknown = [...new Set(text.match(MARKER_SHAPED))].filter(
      (shape) => !CERTAIN.test(shape) && !this.isMarker.has(shape),
    );
    if (unknown.length > 0) {
      const tokens = await this.server.tokensAmong(unknown, signal);
      for (const shape of unknown) this.isMarker.set(shape, tokens?.has(shape) ?? mayBeMarker(shape));
    }
    return text.replace(MARKER_SHAPED, (shape) =>
      this.isMarker.get(shape) === false ? shape : shape[0] + SPLITTER + shape.slice(1),
    );
  }
}

/**
 * Removes the zero-width spaces that `defuse` put after "<" or "[". Any other zero-width space is the user's own.
 * `before` is the text that precedes `text`.
 */
export function withoutSplitters(text: string, before = ""): string {
  const last = before.slice(-1);
  return (last + text).replace(/(?<=[<[])\u200b/g, "").slice(last.length);
}

export function hasSplitters(text: string): boolean {
  return /[<[]\u200b/.test(text);
}

/** Ollama and vLLM spell out a control token that the model writes. */
export function isControlToken(text: string): boolean {
  return /^<[|｜]\S+[|｜]>$/.test(text);
}

export const SPLITTER = "\u200b";
/** Matches shapes such as `<|end|>`, `<[fim-prefix]>` and `[INST]`. None of the three shapes can contain another. */
const MARKER_SHAPED =
  /<[^\s<>[\]]{1,60}>|<\[(?:[a-fh-z]|[A-Z]+▁)[^\s<>[\]]{1,40}\]>|\[(?:\/?g?[A-Z_]{3,30}|control_\d{1,4})\]/g;
const CERTAIN = /^<[|｜]|[|｜]>$/;
