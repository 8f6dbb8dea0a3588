// Runs one job at a time, the most urgent first. A job gives way at its next pause, and resumes later.
import { realClock, sleep, type Clock } from "../time/clock";
import type { Pace } from "./scorer";

const URGENCY = ["keystroke", "palette", "lookAhead", "nextEdit", "warming", "check"] as const;
type Urgency = (typeof URGENCY)[number];

export interface QueueTurn extends Pace {
  /** A pace for a model whose smallest batch would delay a key: its idle work waits for as long as the user types. */
  readonly betweenBursts: Pace;
}

export class WorkQueue {
  private readonly waiting: { readonly rank: number; readonly resume: () => void }[] = [];
  private isBusy = false;
  private lastKeyAt = -Infinity;

  /** `lullMs` is how long after a keystroke's answer the user counts as still typing. */
  constructor(
    readonly clock: Clock = realClock,
    private readonly lullMs = 300,
  ) {}

  /** A cancelled job still gets its turn, and ends at its first pause. */
  async run<T>(purpose: Urgency, signal: AbortSignal, job: (turn: QueueTurn) => Promise<T>): Promise<T> {
    const rank = URGENCY.indexOf(purpose);
    const pace = { batchMs: () => this.batchMs(purpose), pause: () => this.pause(rank, signal) };
    const isIdleWork = purpose !== "keystroke" && purpose !== "palette";
    const betweenBursts = isIdleWork ? { ...pace, pause: () => this.awaitLull(rank, signal) } : pace;
    await this.acquire(rank);
    try {
      return await job({ ...pace, betweenBursts });
    } finally {
      if (purpose === "keystroke") this.lastKeyAt = this.clock.now();
      this.passOn();
    }
  }

  /** Large batches are more efficient, so background work uses them once the user has stopped typing. */
  private batchMs(purpose: Urgency): number {
    if (purpose === "keystroke") return 500;
    if (this.msUntilLull() > 0) return 40;
    return purpose === "palette" ? 400 : 130;
  }

  private msUntilLull(): number {
    return this.lastKeyAt + this.lullMs - this.clock.now();
  }

  private async pause(rank: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (!this.waiting.some((job) => job.rank < rank)) return;
    await new Promise<void>((resume) => {
      this.waiting.unshift({ rank, resume });
      this.passOn();
    });
    signal.throwIfAborted();
  }

  private async awaitLull(rank: number, signal: AbortSignal): Promise<void> {
    await this.pause(rank, signal);
    while (this.msUntilLull() > 0) {
      this.passOn();
      await sleep(this.clock, this.msUntilLull() + 1);
      await this.acquire(rank);
      await this.pause(rank, signal);
    }
  }

  private async acquire(rank: number): Promise<void> {
    if (this.isBusy) await new Promise<void>((resume) => this.waiting.push({ rank, resume }));
    this.isBusy = true;
  }

  private passOn(): void {
    const next = this.waiting.sort((a, b) => a.rank - b.rank).shift();
    this.isBusy = next !== undefined;
    next?.resume();
  }
}
