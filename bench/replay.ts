// Gives each side the same sites in turn, and makes figures of what happened.
import { seededRandom } from "../src/decoding/random";
import type { State } from "./keystrokes";
import { percentile, progress, sum } from "./setup";
import { tally } from "./tally";
import type { Key, Side, Typist } from "./typists";

/** One side at one site. */
export interface Visit {
  readonly keys: readonly Key[];
  readonly cpuSeconds: number;
}

export interface Replayed {
  readonly visits: readonly Visit[];
  readonly keys: readonly Key[];
  readonly figures: ReturnType<typeof figuresOf>;
}

/** A side may bring a typist of its own. */
export async function replay<Name extends string>(
  title: string,
  sides: Record<Name, Side & { typist?: Typist }>,
  typist: Typist,
  scripts: readonly State[][],
): Promise<Record<Name, Replayed>> {
  const runs = Object.entries<(typeof sides)[Name]>(sides).map(([name, side]) => ({ name, side, visits: [] }));
  for (const [i, states] of scripts.entries()) {
    for (const { side, visits } of runs) {
      const before = await cpuSecondsOf(side);
      const keys = await (side.typist ?? typist)(side, states);
      await side.settle();
      visits.push({ keys, cpuSeconds: (await cpuSecondsOf(side)) - before });
    }
    const saved = runs.map(({ name, visits }) => `${name} ${tally(visits[i].keys).saved}`).join(", ");
    progress(`${title}: site ${i + 1} of ${scripts.length}, ${states.length} keys; saved by ${saved}`);
  }
  const results = {} as Record<Name, Replayed>;
  for (const { name, side, visits } of runs)
    results[name] = {
      visits,
      keys: keysOf(visits),
      figures: figuresOf(visits, (await side.usage()).peakResidentBytes),
    };
  return results;
}

/** This process stands for each side's extension host. */
async function cpuSecondsOf(side: Side): Promise<number> {
  const { user, system } = process.cpuUsage();
  return (await side.usage()).cpuSeconds + (user + system) / 1e6;
}

export const keysOf = (visits: readonly Visit[]): Key[] => visits.flatMap(({ keys }) => keys);

export function keysSaved(visits: readonly Visit[]): number {
  const { saved, keys } = tally(keysOf(visits));
  return saved / keys;
}

export function savedPerCpuSecond(visits: readonly Visit[]): number {
  return tally(keysOf(visits)).saved / sum(visits.map(({ cpuSeconds }) => cpuSeconds));
}

/** Where 90% of the measure's values lie when the sites are drawn again with replacement, the same for every side. */
export function intervalOf(measure: (...sides: Visit[][]) => number, ...sides: (readonly Visit[])[]) {
  const random = seededRandom(1);
  const values = Array.from({ length: 400 }, () => {
    const drawn = sides[0].map(() => Math.floor(random() * sides[0].length));
    return measure(...sides.map((visits) => drawn.map((i) => visits[i])));
  });
  return { low: percentile(values, 0.05), high: percentile(values, 0.95) };
}

function whollyRight(visits: readonly Visit[]): number {
  const counts = tally(keysOf(visits));
  return counts.whollyRight / counts.shown;
}

function figuresOf(visits: readonly Visit[], peakResidentBytes: number) {
  const keys = keysOf(visits);
  const answered = keys.filter(({ reply }) => reply);
  const reached = answered.filter(({ reply }) => reply.reachedEngine);
  const evaluated = reached.map(({ reply }) => reply.evaluatedTokens);
  const spread = (some: readonly Key[]) => {
    const times = some.map(({ ms }) => ms);
    return { p50: percentile(times, 0.5), p90: percentile(times, 0.9), p99: percentile(times, 0.99) };
  };
  return {
    keys: keys.length,
    allKeysMs: spread(answered),
    engineKeysMs: spread(reached),
    afterJumpMs: spread(answered.filter(({ state }) => state.key === "jump")),
    afterSpaceMs: spread(answered.filter(({ state }) => state.key === "right" && state.text[state.cursor - 1] === " ")),
    reachedEngine: reached.length / keys.length,
    tokensPerKeyP50: percentile(evaluated, 0.5),
    tokensPerKeyMean: sum(evaluated) / keys.length,
    keysSaved: keysSaved(visits),
    keysSavedInterval: intervalOf(keysSaved, visits),
    whollyRight: whollyRight(visits),
    whollyRightInterval: intervalOf(whollyRight, visits),
    empty: keys.filter(({ seen }) => seen === "").length / keys.length,
    byDraft: reached.filter(({ reply }) => reply.byDraft).length / reached.length,
    cpuSecondsPerKey: sum(visits.map(({ cpuSeconds }) => cpuSeconds)) / keys.length,
    peakMemoryMb: peakResidentBytes / 1e6,
  };
}
