// Brings the editor back for an answer that missed its request, unless the user has moved on or pressed Escape.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Caret } from "../workspace/host";

/** A request of the editor's, as far as it matters for asking again. */
export interface Asked {
  /** From `stateOf`. */
  readonly state: string;
  readonly isExplicit: boolean;
  readonly at: number;
  readonly isRepeat: boolean;
}

export interface LateHooks {
  caret(): Caret | undefined;
  /** Whether a suggestion may yet appear with no further key. */
  onAwaiting(isAwaiting: boolean): void;
  askAgain(): void;
}

export class LateAnswers {
  private readonly awaited = new Set<Promise<unknown>>();
  private dismissedState: string | undefined;
  private repeated: Asked | undefined;

  constructor(private readonly hooks: LateHooks) {}

  /** The request that the editor has just made or, if we made it ask, the one that the user has waited for. */
  begin(caret: Caret, isExplicit: boolean): Asked {
    const state = stateOf(caret);
    const { repeated } = this;
    this.repeated = undefined;
    if (repeated?.state === state) return { ...repeated, isRepeat: true };
    if (isExplicit) this.dismissedState = undefined;
    return { state, isExplicit, at: performance.now(), isRepeat: false };
  }

  async during<T>(work: Promise<T>): Promise<T> {
    if (this.awaited.add(work).size === 1) this.hooks.onAwaiting(true);
    try {
      return await work;
    } finally {
      if (this.awaited.delete(work) && this.awaited.size === 0) this.hooks.onAwaiting(false);
    }
  }

  /** `comes` says whether there is a suggestion after all. */
  async askAgainWhen(comes: Promise<boolean>, asked: Asked): Promise<void> {
    if (!(await this.during(comes)) || asked.state !== stateOf(this.hooks.caret()) || this.isDismissed(asked)) return;
    this.repeated = asked;
    this.hooks.askAgain();
  }

  /** Whether the editor is to ask again, once all that is awaited has settled. */
  async hasCome(): Promise<boolean> {
    while (this.awaited.size > 0 && !this.repeated) {
      await Promise.race(this.awaited);
      await nextTurn();
    }
    return this.repeated !== undefined;
  }

  dismiss(): void {
    this.dismissedState = stateOf(this.hooks.caret());
    this.awaited.clear();
    this.hooks.onAwaiting(false);
  }

  isDismissed({ state }: Asked): boolean {
    return state === this.dismissedState;
  }
}

export function stateOf(caret: Caret | undefined): string {
  return `${caret?.document.uri} ${caret?.document.version} ${caret?.offset}`;
}
