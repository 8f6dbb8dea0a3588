// Tracks the answers that may still come for the current keystroke, so that the editor can be asked to fetch them.
import { EventEmitter } from "node:events";
import type { Clock, Timer } from "../time/clock";
import type { Keystroke } from "../workspace/keystroke";
import type { Typing } from "../workspace/typing";

interface LateAnswerEvents {
  /** Asking again would show more. */
  come: [];
  /** The work for a late answer was ended by a change of the settings or the models, and not by the user. */
  interrupted: [Keystroke];
  /** Any of the properties may have changed. */
  change: [];
}

export class LateAnswers extends EventEmitter<LateAnswerEvents> {
  private expected = new Set<Promise<boolean>>();
  private openRequests = 0;
  /** The editor asks only some time after a key, and Escape may come sooner. */
  private untilEditorAsks: Timer | undefined;

  constructor(typing: Typing, clock: Clock) {
    super();
    typing.on("keystroke", (current, previous) => {
      const wasInterrupted = this.isExpecting && previous && typing.renewalOf(previous);
      this.expected = new Set();
      this.untilEditorAsks?.cancel();
      this.untilEditorAsks = undefined;
      if (current?.cause === "edit")
        this.untilEditorAsks = clock.after(EDITOR_ASKS_WITHIN_MS, () => {
          this.untilEditorAsks = undefined;
          this.emit("change");
        });
      if (wasInterrupted) this.emit("interrupted", wasInterrupted);
      this.emit("change");
    });
  }

  /** Whether work goes on for a request that has been answered. */
  get isExpecting(): boolean {
    return this.expected.size > 0;
  }

  /** Whether a suggestion may yet appear with no further key. */
  get mayYetAppear(): boolean {
    return this.isExpecting || this.openRequests > 0 || this.untilEditorAsks !== undefined;
  }

  async duringRequest<T>(work: Promise<T>): Promise<T> {
    this.openRequests++;
    this.emit("change");
    try {
      return await work;
    } finally {
      this.openRequests--;
      this.emit("change");
    }
  }

  /** `comes` says whether there is more to show after all. */
  async expect({ signal }: Keystroke, comes: Promise<boolean>): Promise<void> {
    if (signal.aborted) return;
    this.expected.add(comes);
    this.emit("change");
    const hasCome = await comes;
    if (signal.aborted) return;
    this.expected.delete(comes);
    if (hasCome) this.emit("come");
    this.emit("change");
  }
}

const EDITOR_ASKS_WITHIN_MS = 200;
