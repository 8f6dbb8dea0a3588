// Notices a process that owes an answer and shows no sign of life.
export class Watchdog {
  /** On a GPU, any batch of a new shape may have to compile its shaders first. */
  isAnyBatchSlow = false;
  private readonly awaited = new Set<{ readonly mayLoadModel: boolean }>();
  private silentTicks = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly patienceMs: number,
    private readonly onHang: () => void,
  ) {}

  /** Starts watching a request. Call the returned function when its answer has come. */
  watch(request: { readonly mayLoadModel: boolean }): () => void {
    this.awaited.add(request);
    this.timer ??= setInterval(() => this.tick(), this.patienceMs / TICKS);
    return () => {
      this.awaited.delete(request);
      this.feed();
      if (this.awaited.size > 0) return;
      clearInterval(this.timer);
      this.timer = undefined;
    };
  }

  feed(): void {
    this.silentTicks = 0;
  }

  // Ticks are counted and the clock is not read, so that the time a laptop sleeps is not held against the engine.
  private tick(): void {
    const mayBeSlow = this.isAnyBatchSlow || [...this.awaited].some(({ mayLoadModel }) => mayLoadModel);
    this.silentTicks++;
    if (this.silentTicks > TICKS * (mayBeSlow ? SLOW_FACTOR : 1)) this.onHang();
  }
}

export const PATIENCE_MS = 30_000;
const TICKS = 10;
/** A model's first batch reads its weights from disk and compiles shaders. */
const SLOW_FACTOR = 6;
