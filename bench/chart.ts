// Draws the chart in docs/performance.md: `npm run -s bench -- --json | npx tsx bench/chart.ts > docs/latency.svg`.
import { readFileSync } from "node:fs";

const { waiting, firstToken } = JSON.parse(readFileSync(0, "utf8"));
const rows = [
  ["First token, FIM layout, p50", firstToken, "engineKeysMs", "p50"],
  ["Key to answer, p50", waiting, "engineKeysMs", "p50"],
  ["Key to answer, p90", waiting, "engineKeysMs", "p90"],
  ["First key after a jump, p50", waiting, "afterJumpMs", "p50"],
];
const SIDES = [
  ["draftline", "Draftline", "#1f6feb"],
  ["server", "llama-server", "#8b949e"],
];
const [LEFT, BAR_WIDTH, ROW_HEIGHT] = [200, 380, 52];

const text = (x: number, y: number, content: string): string => `<text x="${x}" y="${y}">${content}</text>`;
const shapes = rows.flatMap(([title, { sides }, measure, percentile], row) => {
  const times = SIDES.map(([side]) => sides[side][measure][percentile]);
  const top = 34 + row * ROW_HEIGHT;
  return [
    text(12, top + 22, title),
    ...SIDES.flatMap(([, name, colour], i) => {
      const width = Math.max(1, Math.round((BAR_WIDTH * times[i]) / Math.max(...times)));
      const bar = `<rect x="${LEFT}" y="${top + i * 19}" width="${width}" height="16" fill="${colour}"/>`;
      return [
        bar,
        text(LEFT + width + 6, top + i * 19 + 13, `${Math.round(times[i]).toLocaleString("en")} ms, ${name}`),
      ];
    }),
  ];
});
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="${34 + rows.length * ROW_HEIGHT}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="white"/>',
    text(12, 20, "Keys that reach the engine. Shorter is better; each pair has its own scale."),
    ...shapes,
    "</svg>",
  ].join("\n"),
);
