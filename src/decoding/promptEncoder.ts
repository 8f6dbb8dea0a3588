// Measures texts in tokens, and turns a laid-out prompt into healed tokens.
import { LRUCache } from "lru-cache";
import type { ChatMessages } from "../protocol/backend";
import type { Layout, Marker, Part } from "../text/layout";
import { heal, type HealedPrompt } from "./healing";
import type { Token, Vocabulary } from "./tokens";

export interface Markers extends Partial<Record<Marker, Token>> {
  /** Present only if the model wants it at the start of every prompt. */
  readonly start?: Token;
  /** Stands in for an empty prompt, since a model needs some token to go on from. */
  readonly blank: Token;
}

/** The tokens up to where the model's answer begins. */
export type ChatTemplate = (messages: ChatMessages) => Token[];

export class PromptEncoder {
  readonly layout: Layout;
  /** The long parts of a prompt are the same on every key. */
  private readonly recent = new LRUCache<string, readonly Token[]>({ max: 48 });

  constructor(
    readonly vocabulary: Vocabulary,
    private readonly markers: Markers,
    private readonly chatTemplate: ChatTemplate,
  ) {
    const has = (...names: Marker[]): boolean => names.every((name) => markers[name] !== undefined);
    this.layout = { fillsInMiddle: has("prefix", "suffix", "middle"), hasRepositoryMarkers: has("repository", "file") };
  }

  encode(parts: readonly Part[]): HealedPrompt {
    const tokens = [this.markers.start ?? [], ...parts.map((part) => this.encodePart(part))].flat();
    const last = parts.at(-1);
    const text = typeof last === "string" ? last : "";
    // Healing may take back all of the text, and something must stay.
    if (tokens.length === this.tokenize(text).length) tokens.unshift(this.markers.blank);
    return heal(tokens, text, this.vocabulary);
  }

  encodeChat(messages: ChatMessages, answerStart: string): HealedPrompt {
    return heal([...this.chatTemplate(messages), ...this.tokenize(answerStart)], answerStart, this.vocabulary);
  }

  count(text: string): number {
    return this.tokenize(text).length;
  }

  /** The longest end of `text` within the budget, from the start of a line if there is one. */
  lastLines(text: string, maxTokens: number): string {
    const tokens = this.tokenize(text.slice(-maxTokens * MAX_CHARS_PER_TOKEN));
    const kept = text.slice(text.length - this.charsIn(tokens.slice(Math.max(0, tokens.length - maxTokens))));
    if (kept.length === text.length || text[text.length - kept.length - 1] === "\n") return kept;
    const lineStart = kept.indexOf("\n") + 1;
    return lineStart < kept.length / 2 ? kept.slice(lineStart) : kept;
  }

  /** The longest start of `text` within the budget, to the end of a line if there is one. */
  firstLines(text: string, maxTokens: number): string {
    const tokens = this.tokenize(text.slice(0, maxTokens * MAX_CHARS_PER_TOKEN));
    const kept = text.slice(0, this.charsIn(tokens.slice(0, maxTokens)));
    const lineEnd = kept.lastIndexOf("\n") + 1;
    return kept.length < text.length && lineEnd > kept.length / 2 ? kept.slice(0, lineEnd) : kept;
  }

  private encodePart(part: Part): readonly Token[] | Token {
    return typeof part === "string" ? this.tokenize(part) : (this.markers[part.marker] ?? []);
  }

  private tokenize(text: string): readonly Token[] {
    const tokens = this.recent.get(text) ?? this.vocabulary.tokenize(text);
    this.recent.set(text, tokens);
    return tokens;
  }

  /** In UTF-16 units: one for each byte that starts a character, and two where the character has four bytes. */
  private charsIn(tokens: readonly Token[]): number {
    let chars = 0;
    for (const token of tokens) {
      for (const byte of this.vocabulary.bytesOf(token)) chars += byte >= 0xf0 ? 2 : (byte & 0xc0) === 0x80 ? 0 : 1;
    }
    return chars;
  }
}

/** Caps what is tokenised; real code has about three. */
export const MAX_CHARS_PER_TOKEN = 8;
