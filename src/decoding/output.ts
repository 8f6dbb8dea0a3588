// The text of a run as it grows, and every reason that it has to end.
import type { DecodeOptions, FinishReason } from "../protocol/backend";
import type { ModelText } from "../protocol/suggestion";
import type { Step } from "./round";
import type { Rules } from "./rules";

export interface OutputLimits extends Pick<DecodeOptions, "maxTokens" | "stop" | "minConfidence"> {
  /** Given all the text so far, how much of it to keep if the run should stop. */
  readonly stopAt?: (text: string) => number | undefined;
  /** Exempt from the confidence cut, since it is on the screen already. */
  readonly shownDraft?: string;
}

export class Output {
  /** Tokens that gave text. An end token, or one that was too unsure, is not among them. */
  tokenCount = 0;
  finishReason: FinishReason | undefined;
  implausible = false;
  private text = "";
  private brokenOffBefore: string | undefined;
  private confidence = 1;
  private plausibility = 1;
  private healedBytesLeft: number;
  private readonly utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(
    private readonly rules: Rules,
    private readonly limits: OutputLimits,
  ) {
    this.healedBytesLeft = rules.prompt.tail.length;
  }

  get result(): ModelText {
    return { text: this.text, brokenOffBefore: this.brokenOffBefore };
  }

  /** The text less any end that may yet turn out to begin a stop sequence. */
  get settledText(): string {
    const held = this.limits.stop.map((stop) => overlap(this.text, stop));
    return this.text.slice(0, this.text.length - Math.max(0, ...held));
  }

  /** Tokens that only spell the prompt's end again do not count against the limit. */
  get tokensLeft(): number {
    return this.limits.maxTokens - this.tokenCount;
  }

  push({ token, confidence, allowedMass }: Step): void {
    this.plausibility *= allowedMass;
    if (token === undefined || this.plausibility < MIN_PLAUSIBILITY) {
      this.implausible = true;
      return this.breakOff("stop");
    }
    const { vocabulary } = this.rules;
    if (vocabulary.endsText(token)) return this.finish("stop");

    const bytes = vocabulary.bytesOf(token);
    const fresh = bytes.subarray(this.healedBytesLeft);
    this.healedBytesLeft -= bytes.length - fresh.length;
    this.confidence *= confidence;
    if (fresh.length === 0) return;

    const piece = this.utf8.decode(fresh, { stream: true });
    const isUnsure =
      this.confidence < this.limits.minConfidence && !this.limits.shownDraft?.startsWith(this.text + piece);
    const end = this.findEnd(this.text + piece, piece.length);
    // A token that only shows the text to be over need not be a sure one.
    if (isUnsure && (end === undefined || end > this.text.length)) return this.breakOff("stop", piece);
    this.text = (this.text + piece).slice(0, end);
    this.tokenCount++;
    if (end !== undefined) this.finish("stop");
    else if (this.tokensLeft <= 0) this.breakOff("length");
  }

  breakOff(reason: FinishReason, before = ""): void {
    this.brokenOffBefore = before;
    this.finish(reason);
  }

  private finish(reason: FinishReason): void {
    this.finishReason = reason;
  }

  private findEnd(text: string, newChars: number): number | undefined {
    const ends = this.limits.stop.map((stop) => text.indexOf(stop, text.length - newChars - stop.length + 1));
    const end = Math.min(...ends.filter((index) => index >= 0), this.limits.stopAt?.(text) ?? Infinity);
    return Number.isFinite(end) ? end : undefined;
  }
}

/** The length of the longest start of `stop` that `text` ends with. */
function overlap(text: string, stop: string): number {
  let length = Math.min(text.length, stop.length - 1);
  while (length > 0 && !text.endsWith(stop.slice(0, length))) length--;
  return length;
}

/** The probability of the healed text, under which it is taken for a typo. */
const MIN_PLAUSIBILITY = 1e-7;
