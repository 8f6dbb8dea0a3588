// Draws Chart.js charts in the editor's colours.
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type ChartConfiguration,
} from "chart.js";
import { element, styled } from "./elements";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

type Configuration = ChartConfiguration<"bar"> | ChartConfiguration<"line">;
/** Called at each drawing, since the colours follow the theme. */
type Configure = (colourOf: (series: number) => string) => Configuration;

export const MAX_SERIES = 4;

const configurations = new WeakMap<HTMLCanvasElement, Configure>();
let drawn: { destroy(): void }[] = [];

/** Stays blank until it is in the page and `drawCharts` runs. `description` is for screen readers. */
export function chart(seriesNames: readonly string[], description: string, configure: Configure): HTMLElement {
  const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: description });
  configurations.set(canvas, configure);
  const swatch = (series: number): HTMLElement => styled("span.swatch", { background: `var(--series-${series})` });
  const legend = seriesNames.map((name, i) => element("li", swatch(i), name));
  return element("figure", element("div.plot", canvas), element("ul.legend", ...legend));
}

export function drawCharts(): void {
  for (const old of drawn) old.destroy();
  const style = getComputedStyle(document.body);
  const variable = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  Chart.defaults.set({
    animation: false,
    maintainAspectRatio: false,
    locale: "en",
    color: variable("muted"),
    font: { family: style.fontFamily, size: 11 },
    interaction: { mode: "index", intersect: false },
    scale: { grid: { color: variable("grid"), tickColor: "transparent" }, border: { display: false } },
  });
  Object.assign(Chart.defaults.plugins.tooltip, {
    backgroundColor: variable("vscode-editorHoverWidget-background"),
    borderColor: variable("vscode-editorHoverWidget-border"),
    borderWidth: 1,
    titleColor: variable("vscode-foreground"),
    bodyColor: variable("vscode-foreground"),
    boxPadding: 4,
  });
  drawn = [...document.querySelectorAll("canvas")].flatMap((canvas) => {
    const configuration = configurations.get(canvas)?.((series) => variable(`series-${series}`));
    return configuration ? new Chart(canvas, configuration as ChartConfiguration) : [];
  });
}
