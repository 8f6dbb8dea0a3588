// The engine's perf data, or why there is none.
import { ratio } from "../../../metrics/fixed";
import type { PerfView } from "../../../metrics/pageMessages";
import type { PerfData } from "../../../protocol/engine";
import { card, element, placeholder } from "./elements";
import { duration, NO_FIGURE, number } from "./numbers";

export function perfCard(view: PerfView): HTMLElement {
  const perf = (...content: HTMLElement[]): HTMLElement =>
    card("Perf data", "This window's engine, since its models were loaded. Not saved or exported.", ...content);
  if (!view.report) return perf(placeholder(`No perf data. ${view.whyNot}`));
  const { models, cpuSeconds, residentBytes, peakResidentBytes } = view.report;
  const memory = `${number(residentBytes / 1e6)} MB of memory (peak ${number(peakResidentBytes / 1e6)} MB)`;
  return perf(
    ...models.map(({ role, name, data }) =>
      element(
        "div.model",
        element("p", element("strong", name), " ", element("span.note", role)),
        element("dl", ...FACTS.map(([label, read]) => fact(label, ...read(data)))),
      ),
    ),
    element("p.note.footnote", `The engine uses ${memory}, and has used ${duration(cpuSeconds * 1000)} of CPU time.`),
  );
}

function fact(label: string, text: string, note?: string): HTMLElement {
  return element("div", element("dt.note", label), element("dd", text), note !== undefined && element("dd.note", note));
}

function phase(ms: number, count: number, unit: string): [string, string] {
  return [
    count > 0 ? `${number(ratio(count * 1000, ms), 1)} tok/s` : NO_FIGURE,
    `${number(count)} ${unit} in ${duration(ms)}`,
  ];
}

const FACTS: [label: string, read: (data: PerfData) => [text: string, note?: string]][] = [
  ["Load time", (data) => [duration(data.loadMs)]],
  ["Prompt eval", (data) => phase(data.promptEvalMs, data.promptEvalTokens, "tokens")],
  ["Eval", (data) => phase(data.evalMs, data.evalRuns, "runs")],
  ["Total time", (data) => [duration(data.endMs - data.startMs)]],
  ["Graphs reused", (data) => [number(data.graphsReused)]],
  ["Graph reallocs", (data) => [`${data.reallocsSameSize} / ${data.reallocsChangedSize}`, "same / changed size"]],
];
