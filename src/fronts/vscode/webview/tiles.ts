// The row of headline figures.
import type { Counts, Totals } from "../../../metrics/dailyTotals";
import { latencyWithin, sumOf } from "../../../metrics/figures";
import { element } from "./elements";
import { latencyBound, NO_FIGURE, number, outOf, percent } from "./numbers";
import { busiestModels, tokS } from "./speedCard";

export function headlineTiles({ languages, latency, models }: Totals): HTMLElement {
  const all = (count: keyof Counts<"languages">): number => sumOf(languages, (row) => row[count]);
  const kept = percent(all("keptChars"), all("checkedChars"));
  const keptNote = all("checkedChars") > 0 ? `${kept} kept after 30 s` : "None checked yet";
  const slowest = latencyWithin(latency, 0.95);
  const slowestNote = slowest === undefined ? "None timed yet" : `95th percentile ${latencyBound(slowest)}`;
  const [model] = busiestModels(models);
  return element(
    "div.tiles",
    tile("Suggestions accepted", percent(all("accepted"), all("shown")), outOf(all("accepted"), all("shown"), "shown")),
    tile("Characters inserted", number(all("insertedChars")), keptNote),
    tile("Median latency", latencyBound(latencyWithin(latency, 0.5)), slowestNote),
    tile("Decode speed", model ? `${number(tokS(model), 1)} tok/s` : NO_FIGURE, model?.name ?? "None timed yet"),
  );
}

function tile(label: string, figure: string, note: string): HTMLElement {
  return element(
    "div.card.tile",
    element("span.note", label),
    element("strong.figure", figure),
    element("span.note", note),
  );
}
