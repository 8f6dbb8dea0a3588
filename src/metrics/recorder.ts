// Counts this window's events in memory, until the store takes them.
import type { Completion, Purpose } from "../protocol/backend";
import { addCounts, addRow, emptyTotals, LATENCY_BOUNDS_MS, localDate, mergeDays, tidyName } from "./dailyTotals";
import type { Counts, Day } from "./dailyTotals";

/** Counts that have not been stored. */
export interface Batch {
  /** When the batch's first count was made, by `Date.now()`. */
  readonly startedAt: number;
  readonly days: readonly Day[];
}

/** What one model decoded from `at` to the end of that minute. */
export interface SpeedSample extends Counts<"models"> {
  readonly at: number;
  readonly name: string;
}

export class Recorder {
  /** Oldest first. Each batch covers only a moment, so that a reset in another window drops only earlier counts. */
  pending: Batch[] = [];
  /** Speed by the minute, never stored. It gives the speed chart a line before there are two days to compare. */
  readonly minutes: SpeedSample[] = [];
  private clearedAt = 0;

  suggestion(latencyMs: number, isFromCache: boolean): void {
    const buckets = this.today().latency[isFromCache ? "fromCache" : "fromModel"];
    const bucket = LATENCY_BOUNDS_MS.filter((bound) => latencyMs > bound).length;
    buckets[bucket] = (buckets[bucket] ?? 0) + 1;
  }

  silence(reason: string): void {
    addRow(this.today(), "silences", { name: reason, requests: 1 });
  }

  nextEdit(source: string, outcome: keyof Counts<"nextEdits">): void {
    addRow(this.today(), "nextEdits", { name: source, [outcome]: 1 });
  }

  /** Kept characters are counted some time after `insertedAt`, and are dropped if the statistics were reset since. */
  acceptance(languageId: string, counts: Partial<Counts<"languages">>, insertedAt = Infinity): void {
    if (insertedAt < this.clearedAt) return;
    addRow(this.today(), "languages", { name: languageId, ...counts });
  }

  completion(completion: Completion, purpose: Purpose, modelName: string): void {
    const { summary, speculation, decode, promptTokens, prefilledTokens, answeredBy } = completion;
    const day = this.today();
    for (const drafter of speculation?.drafters ?? []) addRow(day, "drafters", drafter);
    if (!speculation && summary.draftedTokens > 0) {
      const { draftedTokens, acceptedDraftTokens: acceptedTokens } = summary;
      addRow(day, "drafters", { name: "server", draftedTokens, acceptedTokens });
    }
    // A check replays a known answer, which is faster than any real decoding.
    if (purpose !== "check" && decode.tokens > 0 && decode.ms > 0) this.speed(day, modelName, decode);
    // Idle work saves the user no wait, and its times include its pauses for more urgent work.
    if (speculation && (purpose === "keystroke" || purpose === "palette"))
      addCounts("speculation", day.speculation, speculation);
    // A run that was cancelled in its prefill skipped the rest of the prompt, which must not count as cached.
    if (purpose === "keystroke" && completion.firstTokenMs !== undefined) {
      const cachedTokens = promptTokens - prefilledTokens[answeredBy];
      addCounts("prompts", day.prompts, { tokens: promptTokens, cachedTokens });
    }
  }

  take(): Batch[] {
    return this.pending.splice(0);
  }

  clear(): void {
    this.pending = [];
    this.minutes.length = 0;
    this.clearedAt = Date.now();
  }

  /** For batches that could not be stored. They are merged, since the disk may stay unwritable for days. */
  putBack(batches: readonly Batch[]): void {
    const [first] = batches;
    if (first)
      this.pending.unshift({
        startedAt: first.startedAt,
        days: mergeDays(
          [],
          batches.flatMap(({ days }) => days),
        ),
      });
  }

  private speed(day: Day, modelName: string, { tokens, ms }: Completion["decode"]): void {
    // A server may give its model's whole path as the name.
    const name = tidyName(modelName.split(/[\\/]/).at(-1) || "unnamed");
    const counts = { decodeTokens: tokens, decodeMs: ms };
    addRow(day, "models", { name, ...counts });
    const at = Date.now();
    const sample = this.minutes.findLast((each) => each.at >= at - (at % MINUTE_MS) && each.name === name);
    if (sample) addCounts("models", sample, counts);
    else {
      this.minutes.push({ at, name, ...counts });
      if (this.minutes.length > MAX_SAMPLES) this.minutes.shift();
    }
  }

  private today(): Day {
    const now = new Date();
    const date = localDate(now);
    const latest = this.pending.at(-1);
    const isOpen = latest !== undefined && Math.abs(now.getTime() - latest.startedAt) < BATCH_MS;
    const known = isOpen ? latest.days.find((day) => day.date === date) : undefined;
    if (known) return known;
    const day = { date, ...emptyTotals() };
    this.pending.push({ startedAt: now.getTime(), days: [day] });
    return day;
  }
}

/** How long a batch stays open: less time than anyone needs to switch to another window and reset there. */
const BATCH_MS = 50;
const MINUTE_MS = 60_000;
const MAX_SAMPLES = 240;
