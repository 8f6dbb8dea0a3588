// Finds a model going round in a loop, while sparing the repetition that data and rulers really have.
import { isBlank } from "./indentation";
import { lineStart } from "./lines";
import type { WrittenText, Stop } from "./writtenText";

/** Where runaway repetition starts: the beginning of the second copy. */
export function findRunaway(text: string): number | undefined {
  const loop = findLoopOrCount(text);
  return loop && loop.start + loop.period;
}

/** Keeps one copy of repeated lines, and nothing of a line that loops within itself. */
export function atRunaway({ text, around }: WrittenText): Stop | undefined {
  const loop = findLoopOrCount(text);
  if (!loop) return undefined;
  const { period, seen } = loop;
  const verdict = { seen, reason: "repetition", ragged: true } as const;
  if (!text.slice(loop.start, loop.start + period).includes("\n"))
    return { ...verdict, keep: lineStart(text, loop.start) };

  if (loop.counts) return { ...verdict, keep: lineStart(text, loop.start + period) };

  // The first copy may have begun before the cursor.
  let second = loop.start + period;
  while (second > 0 && second <= period && text[second - 1] === around.lineBefore.at(second - 1 - period)) second--;
  const startsLine = isBlank(text.slice(lineStart(text, second), second));
  return { ...verdict, keep: startsLine ? lineStart(text, second) : text.indexOf("\n", second) };
}

interface Loop {
  readonly start: number;
  readonly period: number;
  readonly seen: number;
  /** The copies differ in their numbers, and `start` is where the first number begins. */
  readonly counts?: boolean;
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

function findLoopOrCount(text: string): Loop | undefined {
  const loop = findLoop(text);
  const count = findCount(text);
  return count && count.seen < (loop?.seen ?? Infinity) ? count : loop;
}

const MAX_NUMBERS_PER_ITEM = 4;
/** Real lists run to the twelve months or function keys, and real data to the days of a month or the bits of a word. */
const COUNTED_ITEMS = { named: 13, bare: 40 };

/** Finds a run of items that differ only in their numbers, where each number changes by a constant step. */
function findCount(text: string): Loop | undefined {
  let end = 0;
  // A number is not known until something follows it.
  const numbers = [...text.replace(/(?<!\d)\d+$/, "").matchAll(/\d+/g)].map(({ 0: digits, index }) => {
    const lead = text.slice(end, index);
    end = index + digits.length;
    return { lead, value: Number(digits), start: index, end };
  });
  let soonest: Loop | undefined;
  for (let size = 1; size <= MAX_NUMBERS_PER_ITEM; size++) {
    const stepAt = (index: number): number => (numbers[index]?.value ?? NaN) - (numbers[index - size]?.value ?? NaN);
    let first = 0;
    for (const [index, { lead, end }] of numbers.entries()) {
      // What leads up to the first item is not part of the loop.
      if (index > first + size && lead !== numbers[index - size]?.lead) first = index - size;
      if (index >= first + 2 * size && stepAt(index) !== stepAt(index - size)) first = index - 2 * size + 1;
      const items = (index - first + 1) / size;
      if (items !== COUNTED_ITEMS.named && items !== COUNTED_ITEMS.bare) continue;
      const start = numbers[first]?.start ?? 0;
      const second = numbers[first + size]?.start ?? 0;
      const counts = Array.from({ length: size }, (_, back) => stepAt(index - back)).some((step) => step !== 0);
      const isLoop = items === COUNTED_ITEMS.bare || NAME.test(text.slice(start, second).repeat(2));
      if (counts && isLoop && end < (soonest?.seen ?? Infinity))
        soonest = { start, period: second - start, seen: end + 1, counts };
    }
  }
  return soonest;
}

function findLoop(text: string): Loop | undefined {
  let soonest: Loop | undefined;
  const longestPeriod = Math.min(MAX_PERIOD, text.length / MIN_COPIES);
  for (let period = 1; period <= longestPeriod; period++) {
    const repeats = (index: number): boolean => text.charCodeAt(index) === text.charCodeAt(index - period);
    // Any loop covers one of these probes, so most of the text is never looked at.
    const stride = Math.max(period * MIN_COPIES, MIN_LENGTH) - period;
    const limit = soonest?.seen ?? text.length;
    for (let probe = period + stride - 1; probe < limit; probe += stride) {
      if (!repeats(probe)) continue;
      let from = probe;
      let to = probe;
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
