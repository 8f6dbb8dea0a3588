// How long suggestions took, and how often the caches spared the wait.
import { LATENCY_BOUNDS_MS, type Totals } from "../../../metrics/dailyTotals";
import { sumOf } from "../../../metrics/figures";
import { chart } from "./charts";
import { card, gauge, placeholder } from "./elements";
import { latencyBound, outOf } from "./numbers";

export function latencyCard({ latency: { fromModel, fromCache } }: Totals): HTMLElement {
  const series = [
    { label: "From a model", data: fromModel },
    { label: "From the cache", data: fromCache },
  ];
  const bounds = [...LATENCY_BOUNDS_MS, Infinity];
  const counts = bounds.map((_, i) => sumOf(series, ({ data }) => data[i] ?? 0));
  const histogram = chart(
    series.map(({ label }) => label),
    bounds.map((bound, i) => `${latencyBound(bound)}: ${counts[i]}`).join(", "),
    (colourOf) => ({
      type: "bar",
      data: {
        labels: bounds.map((bound) => latencyBound(bound).replace(/≤| |ms/g, "")),
        datasets: series.map((each, i) => ({ ...each, backgroundColor: colourOf(i), borderRadius: 2 })),
      },
      options: {
        scales: {
          x: {
            stacked: true,
            grid: { display: false },
            ticks: { maxRotation: 0, autoSkipPadding: 4 },
            title: { display: true, text: "Up to (ms)" },
          },
          y: { stacked: true, ticks: { precision: 0, maxTicksLimit: 5 } },
        },
        plugins: { tooltip: { callbacks: { title: ([item]) => latencyBound(bounds[item?.dataIndex ?? 0]) } } },
      },
    }),
  );
  return card(
    "Latency",
    "Suggestions, by the time from the editor's request to the answer.",
    counts.some(Boolean) ? histogram : placeholder("No suggestion has been shown."),
  );
}

export function cachesCard({ latency, prompts: { tokens, cachedTokens } }: Totals): HTMLElement {
  const hits = sumOf(latency.fromCache, Number);
  const answers = hits + sumOf(latency.fromModel, Number);
  const cache = (label: string, part: number, whole: number, what: string): HTMLElement =>
    gauge({ label, part, whole, note: outOf(part, whole, what) });
  return card(
    "Cache hits",
    "Work that a keystroke did not have to wait for.",
    cache("Suggestion cache", hits, answers, "answers needed no model, as when typing through a suggestion"),
    cache("Prompt cache", cachedTokens, tokens, "prompt tokens had been read already"),
  );
}
