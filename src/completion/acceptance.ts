// Counts what the user does with suggestions. It only listens to the grey text.
import { diffWordsWithSpace } from "diff";
import type { Counts } from "../metrics/dailyTotals";
import type { AcceptanceCounts } from "../metrics/sessionSummary";
import type { Clock, Timer } from "../time/clock";
import type { Addition, Appearance } from "../workspace/greyText";
import type { Typing } from "../workspace/typing";

/** Gets only increments, since the day that an earlier count went to may already be stored. */
type OnCount = (languageId: string, counts: Partial<Counts<"languages">>, insertedAt?: number) => void;

export class AcceptanceCounter {
  readonly counts: AcceptanceCounts = {
    shown: 0,
    acceptedWhole: 0,
    acceptedInPart: 0,
    insertedChars: 0,
    checkedChars: 0,
    keptChars: 0,
  };
  private readonly taken = new WeakMap<Appearance, "nothing" | "part" | "whole">();
  private readonly checks = new Set<Timer>();

  constructor(
    private readonly typing: Typing,
    private readonly clock: Clock,
    private readonly onCount: OnCount,
  ) {
    typing.offers.greyText.on("shown", (appearance) => this.countShown(appearance));
    typing.offers.greyText.on("taken", (appearance, extent, addition) => {
      this.countShown(appearance);
      this.countTaken(appearance, extent);
      if (addition) this.countInserted(addition, appearance);
    });
  }

  dispose(): void {
    for (const check of this.checks) check.cancel();
  }

  private countShown(appearance: Appearance): void {
    if (this.taken.has(appearance)) return;
    this.taken.set(appearance, "nothing");
    this.counts.shown++;
    this.onCount(appearance.languageId, { shown: 1 });
  }

  private countTaken(appearance: Appearance, extent: "part" | "whole"): void {
    const before = this.taken.get(appearance);
    this.taken.set(appearance, extent);
    if (before === "part") this.counts.acceptedInPart--;
    this.counts[extent === "whole" ? "acceptedWhole" : "acceptedInPart"]++;
    const increments = { accepted: Number(before === "nothing"), acceptedWhole: Number(extent === "whole") };
    this.onCount(appearance.languageId, increments);
  }

  /** Also counts, some time later, how much of the text is still there. */
  private countInserted({ document, offset, text, replacedLength }: Addition, { languageId }: Appearance): void {
    const { ranges } = this.typing;
    const chars = Math.max(0, text.length - replacedLength);
    this.counts.insertedChars += chars;
    this.onCount(languageId, { insertedChars: chars });
    const range = ranges.track(document, { start: offset, end: offset + text.length });
    const insertedAt = this.clock.date();
    const check = this.clock.after(KEPT_AFTER_MS, () => {
      this.checks.delete(check);
      ranges.release(range);
      const keptChars = Math.max(0, survivingChars(text, range.text) - replacedLength);
      this.counts.checkedChars += chars;
      this.counts.keptChars += keptChars;
      this.onCount(languageId, { checkedChars: chars, keptChars }, insertedAt);
    });
    this.checks.add(check);
  }
}

/** A formatter may have replaced far more than the inserted text, so `now` can be long. */
function survivingChars(inserted: string, now: string): number {
  if (now.includes(inserted)) return inserted.length;
  const parts = diffWordsWithSpace(inserted, now.slice(0, MAX_COMPARED_CHARS), { maxEditLength: 200 }) ?? [];
  return parts.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0);
}

const KEPT_AFTER_MS = 30_000;
const MAX_COMPARED_CHARS = 5000;
