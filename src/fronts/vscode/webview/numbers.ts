// Writes the page's numbers.
import { LATENCY_BOUNDS_MS } from "../../../metrics/dailyTotals";

export const NO_FIGURE = "–";

export function number(value: number, digits = 0): string {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** At most 1: a suggestion can be shown on one day and accepted on the next. */
export function shareOf(part: number, whole: number): number | undefined {
  return whole > 0 ? Math.min(1, part / whole) : undefined;
}

export function percent(part: number, whole: number): string {
  const share = shareOf(part, whole);
  return share === undefined ? NO_FIGURE : `${Math.round(100 * share)}%`;
}

export function outOf(part: number, whole: number, what: string): string {
  return `${number(part)} of ${number(whole)} ${what}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${number(ms)} ms`;
  return ms < 120_000 ? `${number(ms / 1000, ms % 1000 === 0 ? 0 : 1)} s` : `${number(ms / 60_000, 1)} min`;
}

export function latencyBound(boundMs: number | undefined): string {
  if (boundMs === undefined) return NO_FIGURE;
  return Number.isFinite(boundMs) ? `≤ ${duration(boundMs)}` : `> ${duration(Math.max(...LATENCY_BOUNDS_MS))}`;
}
