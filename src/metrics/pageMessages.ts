// What the extension and the statistics page send each other.
import type { PerfReport } from "../protocol/engine";
import type { Day } from "./dailyTotals";
import type { SpeedSample } from "./recorder";

export interface StatisticsView {
  readonly days: readonly Day[];
  readonly minutes: readonly SpeedSample[];
  /** Why the totals may be incomplete. */
  readonly notice?: string;
}

export type PerfView = { readonly report: PerfReport } | { readonly report?: undefined; readonly whyNot: string };

export type ToPage =
  | { readonly kind: "statistics"; readonly view: StatisticsView; readonly explanations: [string, string][] }
  | { readonly kind: "perf"; readonly view: PerfView };

export type FromPage = "ready" | "export" | "reset";
