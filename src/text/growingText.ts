// Collects a model's text piece by piece, and ends it at a stop sequence, a stop rule, the token limit or low
// confidence.
import type { DecodeOptions, FinishReason, Prompt } from "../protocol/backend";
import type { ModelText } from "../protocol/suggestion";
import { Confidence, type Guess } from "./confidence";
import { stopRulesAt } from "./stopRules";

export interface TextLimits extends Pick<
  DecodeOptions,
  "maxTokens" | "stop" | "minConfidence" | "minConfidencePastWord"
> {
  /** Given all the text so far, how much of it to keep if the run should stop. */
  readonly stopAt?: (text: string) => number | undefined;
  /** Exempt from the confidence cut, since this text is on the screen already. */
  readonly shownDraft?: string;
}

export class GrowingText {
  /** Tokens that gave text. An end token, or a token that was too unsure, does not count. */
  tokenCount = 0;
  finishReason: FinishReason | undefined;
  private text = "";
  private brokenOffBefore: string | undefined;
  private readonly confidence = new Confidence();

  constructor(private readonly limits: TextLimits) {}

  get result(): ModelText {
    return { text: this.text, brokenOffBefore: this.brokenOffBefore };
  }

  /** The text less any end that may yet turn out to begin a stop sequence. */
  get settledText(): string {
    const held = this.limits.stop.map((stop) => overlap(this.text, stop));
    return this.text.slice(0, this.text.length - Math.max(0, ...held));
  }

  /** Tokens that only spell the healed end of the prompt again do not count against the limit. */
  get tokensLeft(): number {
    return this.limits.maxTokens - this.tokenCount;
  }

  /** Adds a token that was chosen over `rivals`. `piece` is undefined for a token that only serves token healing. */
  append(piece: string | undefined, probability: number, rivals: readonly Guess[] = []): void {
    const { text, confidence, limits } = this;
    confidence.step(text, probability, rivals);
    if (piece === undefined) return;
    const grown = text + piece;
    const end = this.findEnd(grown);
    const kept = grown.slice(0, end);
    const floor = (PAST_FIRST_WORD.test(kept) ? limits.minConfidencePastWord : undefined) ?? limits.minConfidence;
    // A token that only shows the text to be over need not reach the confidence floor.
    if (kept.length <= text.length || confidence.in(kept) >= floor || limits.shownDraft?.startsWith(grown))
      return this.take(grown, end);
    const sure = confidence.surePart(text, grown, floor);
    if (sure.text !== text) this.take(sure.text, this.findEnd(sure.text));
    if (this.finishReason !== "stop") this.breakOff("stop", sure.next);
  }

  /** The text has come to its own end. */
  end(): void {
    this.finishReason = "stop";
  }

  breakOff(reason: FinishReason, before = ""): void {
    this.brokenOffBefore = before;
    this.finishReason = reason;
  }

  private take(text: string, end: number | undefined): void {
    this.text = text.slice(0, end);
    this.tokenCount++;
    if (end !== undefined) this.end();
    else if (this.tokensLeft <= 0) this.breakOff("length");
  }

  /** Where a stop sequence or stop rule ends `text`, which must continue the text so far. */
  private findEnd(text: string): number | undefined {
    const ends = this.limits.stop.map((stop) => text.indexOf(stop, this.text.length - stop.length + 1));
    const end = Math.min(...ends.filter((index) => index >= 0), this.limits.stopAt?.(text) ?? Infinity);
    return Number.isFinite(end) ? end : undefined;
  }
}

const PAST_FIRST_WORD = /[\p{L}\p{N}_][^\p{L}\p{M}\p{N}_]/u;

export function stopRulesFor({ languageId, before, typed, closers, suffix }: Prompt): TextLimits["stopAt"] {
  return stopRulesAt({ languageId, before: before + typed, after: closers + suffix });
}

/** The length of the longest start of `stop` that `text` ends with. */
function overlap(text: string, stop: string): number {
  let length = Math.min(text.length, stop.length - 1);
  while (length > 0 && !text.endsWith(stop.slice(0, length))) length--;
  return length;
}
