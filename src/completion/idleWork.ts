// What is done while the cursor rests: context is gathered, and the models prefill the prompt for the next key.
import type { Clock, Timer } from "../time/clock";
import type { Host } from "../workspace/host";
import type { Keystroke } from "../workspace/keystroke";
import type { Typing } from "../workspace/typing";
import type { CompleterOptions } from "./answer";
import type { Completer } from "./completer";
import type { ProjectContext } from "./context/projectContext";
import { documentRefusal, type RefusalParts } from "./refusals";
import { takeSnapshot } from "./snapshot";

interface IdleParts extends RefusalParts {
  readonly host: Host;
  readonly typing: Typing;
  readonly clock: Clock;
  readonly completer: Completer;
  readonly context: ProjectContext;
  optionsFor(keystroke: Keystroke): CompleterOptions;
}

export class IdleWork {
  private resting: Timer | undefined;
  private gathering: Timer | undefined;

  constructor(private readonly parts: IdleParts) {}

  /** Starts the wait for a rest anew. The wait is shorter in a file that has just been opened. */
  schedule(isNewFile = false): void {
    const { clock } = this.parts;
    this.resting?.cancel();
    this.resting = clock.after(isNewFile ? OPENED_MS : REST_MS, () => void this.rest());
    // Someone who fills a new file may not rest for a long time.
    this.gathering ??= clock.after(GATHER_EVERY_MS, () => void this.gather());
  }

  /** Resolves when the models have prefilled the prompt, context included. */
  async rest(): Promise<void> {
    const { host, typing, clock, completer } = this.parts;
    const keystroke = typing.current;
    if (!keystroke || !host.hasFocus()) return completer.stop();
    const warm = async (): Promise<void> => {
      const refusal = keystroke.selects ?? (await documentRefusal(this.parts, keystroke, false));
      if (keystroke.signal.aborted) return;
      if (!refusal) await completer.rest(takeSnapshot(keystroke), this.parts.optionsFor(keystroke));
      else completer.stop();
    };
    // A language server takes its time, and the first prompt has no room for context anyway.
    const impatience = clock.after(OPENED_MS, () => void warm());
    await this.gather();
    impatience.cancel();
    await warm();
  }

  cancel(): void {
    this.resting?.cancel();
    this.gathering?.cancel();
    this.gathering = undefined;
  }

  private async gather(): Promise<void> {
    const { host, gate, exit, typing, context } = this.parts;
    const keystroke = typing.current;
    this.gathering?.cancel();
    this.gathering = undefined;
    if (!keystroke || !host.hasFocus() || (await gate.refusal(keystroke.document, true))) return;
    await context.refresh(keystroke, exit.availability.canAnswer);
  }
}

/** How long the cursor must stay in one place before it counts as resting. */
const REST_MS = 200;
/** Long enough to pass through a file on the way to another. */
const OPENED_MS = 40;
const GATHER_EVERY_MS = 1000;
