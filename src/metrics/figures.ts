// Works out what the statistics page shows from the daily totals.
import { addTotals, emptyTotals, LATENCY_BOUNDS_MS, localDate } from "./dailyTotals";
import type { Counts, Day, Totals } from "./dailyTotals";

/** The days among the last `count`, today included. */
export function lastDays(days: readonly Day[], count: number, now: Date): Day[] {
  if (!Number.isFinite(count)) return [...days];
  const first = localDate(new Date(now.getFullYear(), now.getMonth(), now.getDate() - count + 1, 12));
  return days.filter(({ date }) => date >= first && date <= localDate(now));
}

export function sumOfDays(days: readonly Day[]): Totals {
  const totals = emptyTotals();
  for (const day of days) addTotals(totals, day, Infinity);
  return totals;
}

export function sumOf<Item>(items: readonly Item[], count: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + count(item), 0);
}

/** The lowest latency bound that this share of the suggestions met, or Infinity if they met none of the bounds. */
export function latencyWithin({ fromCache, fromModel }: Totals["latency"], share: number): number | undefined {
  const counts = fromCache.map((count, i) => count + (fromModel[i] ?? 0));
  let left = share * sumOf(counts, Number);
  if (left === 0) return undefined;
  for (const [i, count] of counts.entries()) {
    left -= count;
    if (left <= 0) return LATENCY_BOUNDS_MS[i] ?? Infinity;
  }
  return Infinity;
}

export type Verdict =
  | { readonly kind: "unused" | "tooEarly" | "nothingToDraft" }
  | { readonly kind: "switchedOff" | "faster" | "slower" | "even"; readonly speedUp: number };

export function judgeSpeculation(counts: Counts<"speculation">): Verdict {
  const { rounds, draftedRounds, declinedRounds, ms, plainMs } = counts;
  if (rounds === 0) return { kind: "unused" };
  if (rounds < MIN_ROUNDS || ms === 0) return { kind: "tooEarly" };
  if (draftedRounds + declinedRounds === 0) return { kind: "nothingToDraft" };
  const speedUp = plainMs / ms;
  if (speedUp >= 1 + NOISE) return { kind: "faster", speedUp };
  if (speedUp <= 1 - NOISE) return { kind: "slower", speedUp };
  // The tuner never stops probing, so "off" still has a few drafted rounds.
  return { kind: draftedRounds <= OFF_SHARE * (draftedRounds + declinedRounds) ? "switchedOff" : "even", speedUp };
}

const MIN_ROUNDS = 20;
/** The speed-up is only an estimate, so a change smaller than this counts as none. */
const NOISE = 0.05;
const OFF_SHARE = 0.1;
