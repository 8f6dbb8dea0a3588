// Writes prompts for the server. Their start holds still from key to key, so that its prefix cache hits.
import type { Passage, Prompt, PromptSize, WarmRequest } from "../../protocol/backend";
import { layOut, type Part } from "../../text/layout";
import { moveWindow } from "../../text/promptEdges";
import type { ServerInfo } from "./discovery";
import type { MarkerGuard } from "./markerGuard";

export class PromptWriter {
  private frame: { path: string; window: string; context: readonly Passage[] } | undefined;

  constructor(
    private readonly info: ServerInfo,
    private readonly guard: MarkerGuard,
  ) {}

  /** How many passages of other files the last prompt held. */
  get passages(): number {
    return this.frame?.context.length ?? 0;
  }

  /** New passages come first in the prompt and cost all of it, so only warming takes them in. */
  forCompletion({ prompt, pinnedSize }: WarmRequest, signal: AbortSignal, isWarming = false): Promise<string> {
    const size = this.inChars(pinnedSize ?? FULL_SIZE);
    const held = this.frame?.path === prompt.path ? this.frame : undefined;
    const moved = held && moveWindow(held.window, prompt.before);
    const isUsable =
      moved !== undefined &&
      moved.length <= size.prefix * MAX_GROWTH &&
      (moved.length >= size.prefix / 2 || moved === prompt.before);
    const window = isUsable ? moved : lastLines(prompt.before, size.prefix);
    const context = isUsable && held && !isWarming ? held.context : fitContext(prompt.context, size.context);
    this.frame = { path: prompt.path, window, context };
    return this.write({ ...prompt, context, before: window, suffix: firstLines(prompt.suffix, size.suffix) }, signal);
  }

  forFill(document: Prompt, signal: AbortSignal): Promise<string> {
    const { prefix, suffix } = this.inChars(FULL_SIZE);
    return this.write(
      { ...document, before: lastLines(document.before, prefix), suffix: firstLines(document.suffix, suffix) },
      signal,
    );
  }

  private async write(prompt: Prompt, signal: AbortSignal): Promise<string> {
    const { markers } = this.info;
    const parts = layOut(prompt, {
      fillsInMiddle: "middle" in markers,
      hasRepositoryMarkers: "repository" in markers && "file" in markers,
    });
    // The texts are guarded in one go and as the server will see them, since two may spell a marker between them.
    const boundary = `\n${crypto.randomUUID()}\n`;
    const texts = (
      await this.guard.defuse(parts.map((part) => (isText(part) ? part : boundary)).join(""), signal)
    ).split(boundary);
    const names = parts.flatMap((part) => (isText(part) ? [] : part.marker));
    return texts.map((text, i) => text + (names[i] ? markers[names[i]] : "")).join("");
  }

  /** The server's tokens cannot be counted without a round trip, so sizes are in characters, with room to spare. */
  private inChars({
    prefixTokens,
    suffixTokens,
    contextTokens,
  }: PromptSize): Record<"prefix" | "suffix" | "context", number> {
    const scale =
      CHARS_PER_TOKEN * Math.min(1, this.info.contextTokens / 2 / (prefixTokens + suffixTokens + contextTokens));
    return {
      prefix: Math.floor(prefixTokens * scale),
      suffix: Math.floor(suffixTokens * scale),
      context: Math.floor(contextTokens * scale),
    };
  }
}

function isText(part: Part): part is string {
  return typeof part === "string";
}

function lastLines(text: string, maxChars: number): string {
  const kept = text.slice(text.length - weightedLength([...text.slice(-maxChars)].reverse(), maxChars));
  const lineStart = kept.indexOf("\n") + 1;
  return kept.length < text.length && lineStart < kept.length / 2 ? kept.slice(lineStart) : kept;
}

function firstLines(text: string, maxChars: number): string {
  const kept = text.slice(0, weightedLength([...text.slice(0, maxChars)], maxChars));
  const lineEnd = kept.lastIndexOf("\n") + 1;
  return kept.length < text.length && lineEnd > kept.length / 2 ? kept.slice(0, lineEnd) : kept;
}

/** How many UTF-16 units of these characters fit. Outside ASCII, a single one can take two tokens. */
function weightedLength(characters: readonly string[], budget: number): number {
  let length = 0;
  for (const character of characters) {
    if ((budget -= character < "\x80" ? 1 : 2 * CHARS_PER_TOKEN) < 0) break;
    length += character.length;
  }
  return length;
}

function fitContext(context: readonly Passage[], maxChars: number): Passage[] {
  const fitted: Passage[] = [];
  for (const { path, text } of context) {
    if (maxChars < MIN_PASSAGE_CHARS) break;
    const kept = firstLines(text, maxChars).trimEnd();
    fitted.push({ path, text: kept });
    maxChars -= Buffer.byteLength(kept + path);
  }
  return fitted;
}

const FULL_SIZE: PromptSize = { prefixTokens: 1024, suffixTokens: 256, contextTokens: 768 };
export const CHARS_PER_TOKEN = 3.2;
const MAX_GROWTH = 1.5;
const MIN_PASSAGE_CHARS = 80;
