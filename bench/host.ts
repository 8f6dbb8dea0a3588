// What a key costs the extension host in any size of file and project, and whether memory stays flat over a long day.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { longestBlocksMs } from "./blocking";
import { placeOf, sessionOn, startEngine, type Engine } from "./draftlineSide";
import { typeBack, type State } from "./keystrokes";
import { percentile, progress, type Setup } from "./setup";
import { pickSites, type Site } from "./sites";

export async function benchHost(setup: Setup) {
  progress("extension host and memory");
  using engine = await startEngine({
    ...setup.engine,
    target: setup.engine.draft ?? setup.engine.target,
    draft: undefined,
  });
  const sites = pickSites(setup.corpus, 6, setup.seed);
  const pinnedSize = { prefixTokens: 64, suffixTokens: 16, contextTokens: 0 };
  const options = { ...setup.options, deadlineMs: undefined, idleWork: false, pinnedSize };

  // The time that the host's thread is busy: waiting for the engine is left out, and encoding messages is not.
  async function hostMs(reshape: (site: Site) => Site) {
    const { suggest } = await sessionOn(engine, options);
    const times = { engine: [], cache: [] };
    for (const state of sites.slice(0, setup.quick ? 1 : 3).flatMap((site) => typeBack(reshape(site)))) {
      // The editor holds its documents in memory already, so joining the text is not our cost.
      state.text.indexOf("\0");
      const before = performance.eventLoopUtilization();
      const { completion } = await suggest(...placeOf(state));
      times[completion ? "engine" : "cache"].push(performance.eventLoopUtilization(before).active);
    }
    return { engineKeyMs: percentile(times.engine, 0.5), cachedKeyMs: percentile(times.cache, 0.5) };
  }

  const memory = await memoryOverKeys(engine, sites, setup.quick ? 400 : 10_000, {
    ...options,
    maxTokens: 1,
  });
  // One pass first, so that the compiler has seen this code, as it has after the first minute of real typing.
  await hostMs((site) => site);
  return {
    perKey: {
      "as it is": await hostMs((site) => site),
      "100,000 lines": await hostMs((site) => padded(site, "value = next(value)\n".repeat(50_000))),
      "a 1 MB line": await hostMs((site) => padded(site, "f(x, 1); ".repeat(60_000), true)),
    },
    longestBlockMs: await longestBlocksMs(engine, setup.corpus, options),
    memory,
  };
}

function padded({ file, start, end }: Site, padding: string, isOneLine = false): Site {
  const text = padding + (isOneLine ? file.text.replaceAll("\n", " ") : file.text) + padding;
  return { file: { ...file, text }, start: start + padding.length, end: end + padding.length };
}

/** Growth from the highest reading in the second fifth of the keys to the highest in the last fifth. */
async function memoryOverKeys(engine: Engine, sites: Site[], keys: number, options) {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { suggest } = await sessionOn(engine, options);
  const states: State[] = sites.flatMap((site) => typeBack(site));
  const readings = [];
  for (let key = 1; key <= keys; key++) {
    // A new name each time round, so that no answer comes from the cache of an earlier round.
    const [path, ...place] = placeOf(states[key % states.length]);
    await suggest(`${Math.floor(key / states.length)}/${path}`, ...place);
    if (key % (keys / 50) !== 0) continue;
    collect();
    readings.push({ engine: (await engine.request("perf", {})).residentBytes, host: process.memoryUsage().heapUsed });
  }
  const highest = (side: string, from: number): number =>
    Math.max(...readings.slice(from, from + 10).map((reading) => reading[side]));
  const growthMb = (side: string): number => (highest(side, 40) - highest(side, 10)) / 1e6;
  return { keys, engineGrowthMb: growthMb("engine"), hostGrowthMb: growthMb("host") };
}
