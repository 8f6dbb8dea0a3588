// Runs one job at a time, the most urgent first. A job gives way at its next pause, and resumes later.
import type { Pace } from "./scorer";

const URGENCY = ["keystroke", "palette", "warming", "check", "lookAhead"] as const;
export type Purpose = (typeof URGENCY)[number];

export class JobQueue {
  private readonly waiting: { readonly rank: number; readonly resume: () => void }[] = [];
  private isBusy = false;
  private lastKeyAt = -Infinity;

  constructor(private readonly onIdle: () => void = () => undefined) {}

  /** A cancelled job still gets its turn, and ends at its first pause. */
  async run<T>(purpose: Purpose, signal: AbortSignal, job: (pace: Pace) => Promise<T>): Promise<T> {
    const rank = URGENCY.indexOf(purpose);
    if (purpose === "keystroke") this.lastKeyAt = performance.now();
    if (this.isBusy) await new Promise<void>((resume) => this.waiting.push({ rank, resume }));
    this.isBusy = true;
    try {
      return await job({ batchMs: () => this.batchMs(purpose), pause: () => this.pause(rank, signal) });
    } finally {
      this.passOn();
    }
  }

  /** Large batches are more efficient, so background work uses them once the user has stopped typing. */
  private batchMs(purpose: Purpose): number {
    if (purpose === "keystroke") return 400;
    if (performance.now() - this.lastKeyAt < TYPING_PAUSE_MS) return 40;
    return purpose === "palette" ? 400 : 130;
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

  private passOn(): void {
    const next = this.waiting.sort((a, b) => a.rank - b.rank).shift();
    this.isBusy = next !== undefined;
    if (next) next.resume();
    else this.onIdle();
  }
}

const TYPING_PAUSE_MS = 700;
