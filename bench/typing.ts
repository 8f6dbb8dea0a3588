// The typing replays: the same document states against both sides, one site at a time and in turn.
import { draftlineSide, startEngine } from "./draftlineSide";
import { withStandInMarkers } from "./fimCopy";
import { typeBack, type State } from "./keystrokes";
import { startLlamaServer, startWithin, type LlamaServer } from "./llamaServer";
import { memoryOverheadMb } from "./memory";
import { peerSide } from "./peerSide";
import { percentile, PINNED_SIZE, progress, sum, type Setup } from "./setup";
import { pickSites, type Site } from "./sites";
import { realTimeTypist, tally, waitingTypist, type Key, type Side } from "./typists";

/** Key to answer with the waiting typist, on pinned prompts. We run twice, to show the noise. */
export async function benchWaiting(setup: Setup) {
  const sites = pickSites(setup.corpus, setup.quick ? 4 : 12, setup.seed);
  const options = { ...setup.options, deadlineMs: undefined, pinnedSize: PINNED_SIZE };
  using first = await startEngine(setup.engine);
  using second = await startEngine(setup.engine);
  using server = await startLlamaServer(setup.server);
  const promptStart = first.info.target.fillsInMiddle ? undefined : await promptStarts(server, sites);
  const sides = {
    draftline: await draftlineSide(first, options),
    server: peerSide(server, { promptStart }),
    again: await draftlineSide(second, options),
  };
  const {
    draftline,
    server: peer,
    again,
  } = await replay(
    "waiting typist",
    sides,
    waitingTypist,
    sites.map((site) => typeBack(site)),
  );
  const isJump = ({ state }: Key): boolean => state.key === "jump";
  const keysSaved = draftline.figures.keysSaved / peer.figures.keysSaved;
  return {
    sides: { draftline: draftline.figures, again: again.figures, server: peer.figures },
    memoryOverheadMb: await memoryOverheadMb(first, setup.engine),
    ratios: {
      answerP50: sooner(draftline.keys, peer.keys, 0.5),
      answerP90: sooner(draftline.keys, peer.keys, 0.9),
      coldP50: sooner(draftline.keys.filter(isJump), peer.keys.filter(isJump), 0.5),
      keysSaved,
      noiseP50: sooner(draftline.keys, again.keys, 0.5),
    },
    latencyRatiosCount: keysSaved >= 1 && draftline.figures.whollyRight >= 0.6,
  };
}

/** The shipped settings, with a typist who does not wait. */
export async function benchRealTime(setup: Setup) {
  const sites = pickSites(setup.corpus, setup.quick ? 1 : 8, setup.seed);
  using engine = await startEngine(setup.engine);
  using server = await startLlamaServer(setup.server);
  const promptStart = engine.info.target.fillsInMiddle ? undefined : await promptStarts(server, sites);
  const sides = { draftline: await draftlineSide(engine, setup.options), server: peerSide(server, { promptStart }) };
  const results = await replay(
    "real-time typist",
    sides,
    realTimeTypist,
    sites.map((site) => typeBack(site)),
  );
  return { sides: { draftline: results.draftline.figures, server: results.server.figures } };
}

/** Key to first token in the fill-in-the-middle layout, target against target. */
export async function benchFirstToken(setup: Setup) {
  const hasSuffix = ({ file, end }: Site): boolean => file.text.length - end > 1200;
  const sites = pickSites(
    setup.corpus,
    setup.quick ? 1 : 3,
    setup.seed,
    setup.corpus.some(({ text }) => text.length > 6000) ? hasSuffix : undefined,
  );
  const model = await withStandInMarkers(setup.engine.target.path);
  using engine = await startEngine({ ...setup.engine, target: { name: "target", path: model }, draft: undefined });
  using server = await startLlamaServer({ ...setup.server, model });
  const options = {
    ...setup.options,
    deadlineMs: undefined,
    pinnedSize: PINNED_SIZE,
    maxTokens: 1,
    minConfidence: 0,
    idleWork: false,
  };
  const sides = { draftline: await draftlineSide(engine, options), server: peerSide(server, { firstTokenOnly: true }) };
  const results = await replay(
    "first token",
    sides,
    waitingTypist,
    sites.map((site) => typeBack(site).slice(0, setup.quick ? 10 : 15)),
  );
  const hasToken = (_: Key, i: number): boolean => !results.draftline.keys[i].reply.gaveUp;
  const timings = ({ figures }: Replayed) => ({
    engineKeysMs: figures.engineKeysMs,
    tokensPerKeyP50: figures.tokensPerKeyP50,
  });
  return {
    sides: { draftline: timings(results.draftline), server: timings(results.server) },
    keysCompared: results.draftline.keys.filter(hasToken).length,
    ratios: {
      fimFirstTokenP50: sooner(results.draftline.keys.filter(hasToken), results.server.keys.filter(hasToken), 0.5),
    },
  };
}

interface Replayed {
  readonly keys: Key[];
  readonly figures: ReturnType<typeof figuresOf>;
}

export async function replay<Name extends string>(
  title: string,
  sides: Record<Name, Side>,
  typist: (side: Side, states: readonly State[]) => Promise<Key[]>,
  scripts: readonly State[][],
): Promise<Record<Name, Replayed>> {
  const runs = await Promise.all(
    Object.entries<Side>(sides).map(async ([name, side]) => ({
      name,
      side,
      keys: [] as Key[],
      before: await side.usage(),
    })),
  );
  for (const [i, states] of scripts.entries()) {
    progress(`${title}: site ${i + 1} of ${scripts.length}, ${states.length} keys`);
    for (const { side, keys } of runs) {
      keys.push(...(await typist(side, states)));
      await side.settle();
    }
  }
  const results = {} as Record<Name, Replayed>;
  for (const { name, side, keys, before } of runs) {
    const { cpuSeconds, peakResidentBytes } = await side.usage();
    results[name] = { keys, figures: figuresOf(keys, cpuSeconds - before.cpuSeconds, peakResidentBytes) };
  }
  return results;
}

function figuresOf(keys: readonly Key[], cpuSeconds: number, peakResidentBytes: number) {
  const answered = keys.filter(({ reply }) => reply);
  const reached = answered.filter(({ reply }) => reply.reachedEngine);
  const spread = (some: readonly Key[]) => {
    const times = some.map(({ ms }) => ms);
    return { p50: percentile(times, 0.5), p90: percentile(times, 0.9), p99: percentile(times, 0.99) };
  };
  const { keys: typedKeys, saved, shown, whollyRight } = tally(keys);
  return {
    keys: keys.length,
    allKeysMs: spread(answered),
    engineKeysMs: spread(reached),
    afterJumpMs: spread(answered.filter(({ state }) => state.key === "jump")),
    afterSpaceMs: spread(answered.filter(({ state }) => state.key === "right" && state.text[state.cursor - 1] === " ")),
    reachedEngine: reached.length / keys.length,
    tokensPerKeyP50: percentile(
      reached.map(({ reply }) => reply.evaluatedTokens),
      0.5,
    ),
    tokensPerKeyMean: sum(reached.map(({ reply }) => reply.evaluatedTokens)) / keys.length,
    keysSaved: saved / typedKeys,
    whollyRight: whollyRight / shown,
    empty: keys.filter(({ seen }) => seen === "").length / keys.length,
    byDraft: reached.filter(({ reply }) => reply.byDraft).length / reached.length,
    cpuSecondsPerKey: cpuSeconds / keys.length,
    peakMemoryMb: peakResidentBytes / 1e6,
  };
}

/** How many times sooner we answer, over the keys that reached both engines. */
function sooner(ours: readonly Key[], theirs: readonly Key[], share: number): number {
  const times = (keys: readonly Key[]): number[] =>
    keys.filter((_, i) => ours[i].reply?.reachedEngine && theirs[i].reply?.reachedEngine).map(({ ms }) => ms);
  return percentile(times(theirs), share) / percentile(times(ours), share);
}

/** Fixed for each site, as ours is, so that the server's prefix cache holds while the site is typed. */
async function promptStarts(server: LlamaServer, sites: readonly Site[]): Promise<(state: State) => number> {
  const starts = new Map<Site, number>();
  for (const site of sites)
    starts.set(site, await startWithin(server, site.file.text.slice(0, site.start), PINNED_SIZE.prefixTokens));
  return ({ site }) => starts.get(site);
}
