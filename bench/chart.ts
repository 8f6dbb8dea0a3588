// Draws the chart in docs/performance.md: `npm run -s bench -- --json | npx tsx bench/chart.ts > docs/time-saved.svg`.
import { readFileSync } from "node:fs";

const { sides } = JSON.parse(readFileSync(0, "utf8")).realTime;
const TITLES = {
  waitedTarget: "The target, if the typist waited",
  draftline: "Draftline",
  battery: "Draftline, saving battery",
  busy: "Draftline, with every core busy",
};
const BASELINES = { wordList: "The editor's word list", longestCopy: "The longest copy in the file" };
const LEFT = 290;
const WIDTH_OF_ALL = 800;
const ROW_HEIGHT = 26;

const titleOf = (name: string): string =>
  TITLES[name] ?? BASELINES[name] ?? name.replace(/peer-(\w+)-(\d+)/, "llama-server, $1 model, -b $2");
const xOf = (share: number): number => LEFT + Math.round(WIDTH_OF_ALL * share);
const text = (x: number, y: number, content: string): string => `<text x="${x}" y="${y}">${content}</text>`;
const names = Object.keys(sides).sort((a, b) => sides[b].timeSaved - sides[a].timeSaved);
const shapes = names.flatMap((name, row) => {
  const { timeSaved, timeSavedInterval: interval } = sides[name];
  const top = 36 + row * ROW_HEIGHT;
  const colour = name === "waitedTarget" ? "#b6d4fe" : name in TITLES ? "#1f6feb" : "#8b949e";
  return [
    text(12, top + 13, titleOf(name)),
    `<rect x="${LEFT}" y="${top}" width="${xOf(timeSaved) - LEFT}" height="17" fill="${colour}"/>`,
    `<path d="M${xOf(interval.low)} ${top + 8.5}H${xOf(interval.high)}" stroke="black"/>`,
    text(xOf(interval.high) + 6, top + 13, `${Math.round(timeSaved * 100)}%`),
  ];
});
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="${40 + names.length * ROW_HEIGHT}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="white"/>',
    text(12, 20, "Typing time saved in real time, with 90% intervals. Longer is better."),
    ...shapes,
    "</svg>",
  ].join("\n"),
);
