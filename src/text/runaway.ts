// Finds a model going round in a loop, while sparing the repetition that data and rulers really have.
import { isBlank } from "./indentation";
import type { Passage, Stop } from "./passage";

/** Where runaway repetition starts: the beginning of the second copy. */
export function findRunaway(text: string): number | undefined {
  const loop = findLoop(text);
  return loop && loop.start + loop.period;
}

/** Keeps one copy of repeated lines, and nothing of a line that loops within itself. */
export function atRunaway({ text, around }: Passage): Stop | undefined {
  const loop = findLoop(text);
  if (!loop) return undefined;
  const { period, seen } = loop;
  const verdict = { seen, reason: "repetition", ragged: true } as const;
  const lineStart = (index: number): number => (index > 0 ? text.lastIndexOf("\n", index - 1) + 1 : 0);
  if (!text.slice(loop.start, loop.start + period).includes("\n")) return { ...verdict, keep: lineStart(loop.start) };

  // The first copy may have begun before the cursor.
  let second = loop.start + period;
  while (second > 0 && second <= period && text[second - 1] === around.lineBefore.at(second - 1 - period)) second--;
  const startsLine = isBlank(text.slice(lineStart(second), second));
  return { ...verdict, keep: startsLine ? lineStart(second) : text.indexOf("\n", second) };
}

interface Loop {
  readonly start: number;
  readonly period: number;
  readonly seen: number;
}

const MAX_PERIOD = 200;
const MIN_COPIES = 4;
const MIN_LENGTH = 40;
/** A word that is not a constant or a tag's name: what tells statements from data. */
const NAME = /(?<=[^\w</])(?!(?:true|false|null|none|nil|nan)\b)\p{L}\w*(?=\W)/iu;

/** How long the repetition of `unit` must be to count as a loop. */
function loopLength(unit: string): number {
  const twice = unit + unit;
  const repeatsWithin = twice.indexOf(unit, 1) < unit.length;
  if (repeatsWithin) return Infinity;
  const isData = !NAME.test(twice);
  if (isData) return Math.max(unit.length * 12, unit.includes("\n") ? MIN_LENGTH : 128);
  const copies = unit.length >= 40 ? MIN_COPIES : unit.includes("\n") ? 5 : 8;
  return Math.max(unit.length * copies, MIN_LENGTH);
}

function findLoop(text: string): Loop | undefined {
  let soonest: Loop | undefined;
  for (let period = 1; period <= MAX_PERIOD; period++) {
    const repeats = (index: number): boolean => text.charCodeAt(index) === text.charCodeAt(index - period);
    // Any loop covers one of these probes, so most of the text is never looked at.
    const stride = Math.max(period * MIN_COPIES, MIN_LENGTH) - period;
    const limit = soonest?.seen ?? text.length;
    for (let probe = period + stride - 1; probe < limit; probe += stride) {
      if (!repeats(probe)) continue;
      let [from, to] = [probe, probe];
      while (from > period && repeats(from - 1)) from--;
      while (to < limit && repeats(to)) to++;
      const start = from - period;
      const seen = to - from < stride ? Infinity : start + loopLength(text.slice(start, from));
      if (seen <= to && seen < (soonest?.seen ?? Infinity)) soonest = { start, period, seen };
      probe = to;
    }
  }
  return soonest;
}
