// Turns a run's tokens into its text, leaving out what only spells the healed end of the prompt again.
import { GrowingText, type TextLimits } from "../text/growingText";
import type { Step } from "./round";
import type { Rules } from "./rules";

export class Output extends GrowingText {
  implausible = false;
  private plausibility = 1;
  private healedBytesLeft: number;
  private readonly utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(
    private readonly rules: Rules,
    limits: TextLimits,
  ) {
    super(limits);
    this.healedBytesLeft = rules.prompt.tail.length;
  }

  push({ token, confidence, allowedMass }: Step): void {
    this.plausibility *= allowedMass;
    if (token === undefined || this.plausibility < MIN_PLAUSIBILITY) {
      this.implausible = true;
      return this.breakOff("stop");
    }
    const { vocabulary } = this.rules;
    if (vocabulary.endsText(token)) return this.end();

    const bytes = vocabulary.bytesOf(token);
    const fresh = bytes.subarray(this.healedBytesLeft);
    this.healedBytesLeft -= bytes.length - fresh.length;
    this.append(fresh.length === 0 ? undefined : this.utf8.decode(fresh, { stream: true }), confidence);
  }
}

/** The probability of the healed text, under which it is taken for a typo. */
const MIN_PLAUSIBILITY = 1e-7;
