// Measures texts in tokens, and turns a laid-out prompt into healed tokens.
import QuickLRU from "quick-lru";
import { partsOf, type Frame } from "../prompt/frame";
import type { Layout, Marker, Part } from "../prompt/layout";
import type { Ruler } from "../prompt/ruler";
import type { ChatMessages, Prompt } from "../protocol/backend";
import { trimForHealing, type HealedPrompt } from "./healing";
import type { Token, Vocabulary } from "./tokens";

export interface Markers extends Partial<Record<Marker, Token>> {
  /** Present only if the model wants it at the start of every prompt. */
  readonly start?: Token;
  /** Stands in for an empty prompt, since a model needs some token to go on from. */
  readonly blank: Token;
}

/** Encodes a chat up to the point where the model's answer begins. */
export type ChatTemplate = (messages: ChatMessages) => Token[];

export class PromptEncoder implements Ruler {
  /** Recently tokenised texts, since the long parts of a prompt are the same on every key. */
  private readonly recent = new QuickLRU<string, readonly Token[]>({ maxSize: 48 });

  constructor(
    readonly vocabulary: Vocabulary,
    private readonly markers: Markers,
    private readonly chatTemplate: ChatTemplate,
    readonly layout: Layout,
  ) {}

  encode(parts: readonly Part[]): HealedPrompt {
    const tokens = [this.markers.start ?? [], ...parts.map((part) => this.encodePart(part))].flat();
    const last = parts.at(-1);
    const text = typeof last === "string" ? last : "";
    // Token healing may take back all of the text, and at least one token must stay.
    if (tokens.length === this.tokenize(text).length) tokens.unshift(this.markers.blank);
    const all = parts.filter((part) => typeof part === "string").join("\n");
    const word = LAST_WORD.exec(text.slice(-64))?.[0];
    const isFamiliar = word !== undefined && all.indexOf(word) < all.length - word.length;
    return { ...trimForHealing(tokens, text, this.vocabulary), isFamiliar };
  }

  encodeFrame(frame: Frame, prompt: Prompt): HealedPrompt {
    return this.encode(partsOf(frame, prompt, this.layout, this));
  }

  encodeChat(messages: ChatMessages, answerStart: string): HealedPrompt {
    return trimForHealing(
      [...this.chatTemplate(messages), ...this.tokenize(answerStart)],
      answerStart,
      this.vocabulary,
    );
  }

  count(text: string): number {
    return this.tokenize(text).length;
  }

  fit(text: string, maxTokens: number, end: "first" | "last"): number {
    const tokens = this.tokenize(text);
    const kept = end === "first" ? tokens.slice(0, maxTokens) : tokens.slice(Math.max(0, tokens.length - maxTokens));
    return this.charsIn(kept);
  }

  private encodePart(part: Part): readonly Token[] | Token {
    return typeof part === "string" ? this.tokenize(part) : (this.markers[part.marker] ?? []);
  }

  tokenize(text: string): readonly Token[] {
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

const LAST_WORD = /[\p{L}\p{N}_]{3,64}$/u;
