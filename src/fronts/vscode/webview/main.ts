// The statistics page: holds what the extension last sent, and redraws when the figures or the theme change.
import { lastDays, sumOfDays } from "../../../metrics/figures";
import type { FromPage, ToPage } from "../../../metrics/pageMessages";
import { drawCharts } from "./charts";
import { button, element, styled } from "./elements";
import { cachesCard, latencyCard } from "./latencyCards";
import { perfCard } from "./perfCard";
import { draftersCard, speculationCard } from "./speculationCards";
import { speedCard } from "./speedCard";
import { headlineTiles } from "./tiles";
import { languagesCard, nextEditsCard, silencesCard } from "./usageCards";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): { range: string } | undefined;
  setState(state: { range: string }): void;
};

const RANGES = new Map([
  ["Today", 1],
  ["7 days", 7],
  ["30 days", 30],
  ["All", Infinity],
]);

const editor = acquireVsCodeApi();
const lastSent = new Map<ToPage["kind"], string>();
let statistics: Extract<ToPage, { kind: "statistics" }> | undefined;
let range = editor.getState()?.range ?? "30 days";

const rangeButtons = [...RANGES.keys()].map((label) =>
  button(label, () => {
    range = label;
    editor.setState({ range });
    draw();
  }),
);
const ranges = element("div.ranges", ...rangeButtons);
Object.assign(ranges, { role: "group", ariaLabel: "Period" });
const actions = element(
  "div.actions",
  button("Export…", () => editor.postMessage("export")),
  button("Reset…", () => editor.postMessage("reset")),
);
const title = element(
  "div.title",
  element("h1", "Draftline Statistics"),
  element("p.note", "Counted on this computer. No code or file name is kept."),
);
const totalsArea = element("div.stack");
const perfArea = element("div");
document.body.append(element("main.stack", element("header", title, ranges, actions), totalsArea, perfArea));

addEventListener("message", ({ data: message }: MessageEvent<ToPage>) => {
  // Drawing the same again would drop the user's selection and any open tooltip.
  const json = JSON.stringify([message, new Date().toDateString()]);
  if (lastSent.get(message.kind) === json) return;
  lastSent.set(message.kind, json);
  if (message.kind === "perf") perfArea.replaceChildren(perfCard(message.view));
  if (message.kind !== "statistics") return;
  statistics = message;
  draw();
});
// A canvas must be redrawn when the theme changes, which the editor shows in the root element's style.
new MutationObserver(drawCharts).observe(document.documentElement, { attributeFilter: ["style"] });
draw();
editor.postMessage("ready");

function draw(): void {
  for (const each of rangeButtons) each.ariaPressed = String(each.textContent === range);
  if (!statistics) return;
  const { view, explanations } = statistics;
  const days = lastDays(view.days, RANGES.get(range) ?? Infinity, new Date());
  if (days.length === 0) totalsArea.replaceChildren(emptyState(view.days.length > 0));
  else {
    const totals = sumOfDays(days);
    const usage = element("div.stack", languagesCard(totals), nextEditsCard(totals), cachesCard(totals));
    totalsArea.replaceChildren(
      headlineTiles(totals),
      element("div.pair", latencyCard(totals), speedCard(days, view.minutes)),
      element("div.pair", speculationCard(totals), draftersCard(totals)),
      element("div.pair", usage, silencesCard(totals, new Map(explanations))),
    );
  }
  if (view.notice !== undefined) totalsArea.prepend(element("p.notice", view.notice));
  drawCharts();
}

function emptyState(hasOtherDays: boolean): HTMLElement {
  const advice = hasOtherDays
    ? "Choose a longer period to see earlier days."
    : "Write some code with completions on. This page will show how fast suggestions come, how many you accept, and why some requests show nothing.";
  const sketchedBars = [22, 55, 100, 80, 55, 35, 22].map((height) => styled("span", { height: `${height}%` }));
  return element(
    "section.card.welcome",
    element("div.sketch", ...sketchedBars),
    element("h2", hasOtherDays ? "Nothing in this period" : "Nothing counted yet"),
    element("p.note", advice),
  );
}
