// Listens to what became of each request, for the statistics and for "Why No Suggestion?". It decides nothing.
import type { Recorder } from "../metrics/recorder";
import type { Clock } from "../time/clock";
import type { Keystroke } from "../workspace/keystroke";
import type { Answer } from "./answer";
import { EXPLANATIONS, STANDING, type Reason } from "./reasons";
import { keystrokeRefusal, documentRefusal, type RefusalParts } from "./refusals";

interface Outcome {
  /** When the editor first asked about the keystroke. */
  askedAt?: number;
  hasWaitedForModel?: boolean;
  result?: Reason | "shown";
}

export class Outcomes {
  private readonly byKeystroke = new WeakMap<Keystroke, Outcome>();

  constructor(private readonly parts: RefusalParts & { readonly recorder: Recorder; readonly clock: Clock }) {}

  asked(keystroke: Keystroke): void {
    this.of(keystroke).askedAt ??= this.parts.clock.now();
  }

  /**
   * Notes that a model worked for the keystroke outside a request, so its cached answer does not count as a cache hit.
   */
  modelWorked(keystroke: Keystroke): void {
    this.of(keystroke).hasWaitedForModel = true;
  }

  answered(keystroke: Keystroke, answer: Answer, isExplicit: boolean): void {
    const { recorder, clock } = this.parts;
    const outcome = this.of(keystroke);
    if (!answer.suggestion) {
      if (!(answer.reason in STANDING)) outcome.result = answer.reason;
      return recorder.silence(answer.reason);
    }
    outcome.result = "shown";
    // An explicit request searches for alternatives with no deadline, so its time says nothing about typing.
    if (isExplicit) return;
    const isFromCache = !outcome.hasWaitedForModel && !answer.completion && !answer.isStandIn;
    recorder.suggestion(clock.now() - (outcome.askedAt ?? clock.now()), isFromCache);
  }

  /** Why there is no suggestion at the cursor now. In some of these cases the editor never asks at all. */
  async explain(keystroke: Keystroke | undefined): Promise<string> {
    if (!keystroke) return "No file is open.";
    const standing = await documentRefusal(this.parts, keystroke, true);
    if (standing) return EXPLANATIONS[standing];
    const { result } = this.of(keystroke);
    if (result === "shown") return "The last request here did show a suggestion.";
    const reason = result ?? (await documentRefusal(this.parts, keystroke, false)) ?? keystrokeRefusal(keystroke);
    return reason
      ? EXPLANATIONS[reason]
      : "No suggestion has been asked for at this place. The editor asks when you type.";
  }

  private of(keystroke: Keystroke): Outcome {
    const outcome = this.byKeystroke.get(keystroke) ?? {};
    this.byKeystroke.set(keystroke, outcome);
    return outcome;
  }
}
