// Each model's decode speed over time: by day, or by minute while there is only today to show.
import { localDate, type Counts, type Day, type TotalsRow } from "../../../metrics/dailyTotals";
import { sumOfDays } from "../../../metrics/figures";
import { ratio } from "../../../metrics/fixed";
import type { SpeedSample } from "../../../metrics/recorder";
import { chart, MAX_SERIES } from "./charts";
import { card, placeholder } from "./elements";
import { number } from "./numbers";

export function speedCard(days: readonly Day[], allMinutes: readonly SpeedSample[]): HTMLElement {
  const timed = days.filter(({ models }) => models.length > 0);
  const minutes = allMinutes.filter(({ at }) => localDate(new Date(at)) === timed[0]?.date);
  const isByMinute = timed.length === 1 && minutes.length > 0;
  const daily = timed.flatMap(({ date, models }) => models.map((row) => ({ ...row, at: Date.parse(date) })));
  const samples = isByMinute ? minutes : daily;
  const names = busiestModels(sumOfDays(timed).models)
    .map(({ name }) => name)
    .filter((name) => samples.some((sample) => sample.name === name))
    .slice(0, MAX_SERIES);
  return card(
    "Decode speed",
    `Tokens a second, without reading the prompt. ${isByMinute ? "By minute, in this window." : "By day."}`,
    names.length > 0 ? lines(names, samples, isByMinute ? BY_MINUTE : BY_DAY) : placeholder("Nothing has been timed."),
  );
}

export function busiestModels(models: readonly TotalsRow<"models">[]): TotalsRow<"models">[] {
  return models.toSorted((a, b) => b.decodeTokens - a.decodeTokens);
}

export function tokS({ decodeTokens, decodeMs }: Counts<"models">): number {
  return ratio(decodeTokens * 1000, decodeMs);
}

function lines(names: readonly string[], samples: readonly SpeedSample[], { unitMs, format }: TimeAxis): HTMLElement {
  const series = names.map((label) => ({
    label,
    data: samples
      .filter(({ name }) => name === label)
      .map((each) => ({ x: Math.floor(each.at / unitMs), y: tokS(each) })),
  }));
  const times = samples.map(({ at }) => Math.floor(at / unitMs));
  const first = Math.min(...times);
  const last = Math.max(...times);
  const margin = first === last ? 1 : 0;
  const step = Math.ceil((last - first) / 5) || 1;
  const ticks: { value: number }[] = [];
  for (let value = last; value >= first; value -= step) ticks.unshift({ value });
  const timeLabel = (x: number | string): string => format.format(Number(x) * unitMs);
  const description = series
    .map(({ label, data }) => `${label}: ${data.map(({ x, y }) => `${timeLabel(x)} ${number(y, 1)}`).join(", ")}`)
    .join(". ");
  return chart(names, description, (colourOf) => ({
    type: "line",
    data: {
      datasets: series.map((each, i) => ({
        ...each,
        borderColor: colourOf(i),
        backgroundColor: colourOf(i),
        borderWidth: 2,
        pointRadius: each.data.length > 10 ? 1.5 : 3,
        clip: false,
      })),
    },
    options: {
      interaction: { mode: "nearest", axis: "x" },
      scales: {
        x: {
          type: "linear",
          min: first - margin,
          max: last + margin,
          grid: { display: false },
          // The library's own ticks are round numbers, which as dates are unevenly spaced.
          afterBuildTicks: (axis) => (axis.ticks = ticks.map((tick) => ({ ...tick }))),
          ticks: { maxRotation: 0, autoSkipPadding: 16, callback: timeLabel },
        },
        y: { beginAtZero: true, grace: "5%", ticks: { maxTicksLimit: 5 } },
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([item]) => timeLabel(item?.parsed.x ?? 0),
            label: ({ dataset, parsed }) => `${dataset.label}: ${number(parsed.y ?? 0, 1)} tok/s`,
          },
        },
      },
    },
  }));
}

interface TimeAxis {
  readonly unitMs: number;
  readonly format: Intl.DateTimeFormat;
}

const BY_MINUTE: TimeAxis = { unitMs: 60_000, format: new Intl.DateTimeFormat("en", { timeStyle: "short" }) };
/** A date alone is parsed as midnight in UTC, so it is written in UTC too. */
const BY_DAY: TimeAxis = {
  unitMs: 86_400_000,
  format: new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" }),
};
