// The target on a llama-server that is 80 ms away, beside the same target in the local engine.
import { setTimeout as sleep } from "node:timers/promises";
import { delayedLine } from "./delayedLine";
import { draftlineSide, startEngine } from "./draftlineSide";
import { typeBack } from "./keystrokes";
import { startLlamaServer, type LlamaServer } from "./llamaServer";
import { replay } from "./replay";
import { percentile, type Setup } from "./setup";
import { pickSites } from "./sites";
import { waitingTypist, type Key, type Side } from "./typists";

const ROUND_TRIP_MS = 80;
/** Smaller than the other parts', since each site is read four times. */
const SIZE = { prefixTokens: 384, suffixTokens: 128, contextTokens: 0 };

export async function benchRemote(setup: Setup) {
  const { draft = setup.engine.target, ...targetAlone } = setup.engine;
  // A real server has cores of its own. Where it works beside the draft here, each gets half.
  const threads = Math.max(1, Math.floor(setup.server.threads / 2));
  using local = await startEngine(targetAlone);
  using localDraft = await startEngine({ ...targetAlone, target: draft, threads });
  using otherDraft = await startEngine({ ...targetAlone, target: draft, threads });
  // Each side has a server of its own, or the second would find the first one's prompts cached.
  using first = await startLlamaServer(setup.server);
  using second = await startLlamaServer({ ...setup.server, threads });
  using firstLine = await delayedLine(first.url, ROUND_TRIP_MS);
  using secondLine = await delayedLine(second.url, ROUND_TRIP_MS);

  const auto = { ...setup.options, deadlineMs: undefined, pinnedSize: SIZE };
  const target = { ...auto, answerFrom: "target" } as const;
  const sides = {
    localTarget: await draftlineSide(local, target),
    serverOnly: untilIdle(await draftlineSide(localDraft, target, { "server.url": firstLine.url }), first),
    auto: untilIdle(
      await draftlineSide(localDraft, auto, { "server.url": secondLine.url, draftModel: draft.path }),
      second,
    ),
    // With no target in its store, the session has the draft alone.
    draftOnly: await draftlineSide(
      otherDraft,
      { ...auto, answerFrom: "draft" },
      { model: "smollm2-360m", draftModel: draft.path },
    ),
  };
  const sites = pickSites(setup.corpus, setup.quick ? 1 : 8, setup.seed);
  const scripts = sites.map((site) => typeBack(site).slice(0, setup.quick ? 15 : undefined));
  const results = await replay("remote target", sides, waitingTypist, scripts);
  for (const { session } of Object.values(sides)) await session.close();

  const reached = (keys: readonly Key[]): Key[] => keys.filter(({ reply }) => reply?.reachedEngine);
  const figures = Object.entries(results).map(([name, { figures: all }]) => {
    const { keys, allKeysMs, engineKeysMs, keysSaved, whollyRight, byDraft } = all;
    return [name, { keys, allKeysMs, engineKeysMs, keysSaved, whollyRight, byDraft }];
  });
  const read = reached(results.serverOnly.keys).map(({ reply }) => reply.promptTokensRead);
  return {
    sides: Object.fromEntries(figures),
    serverPromptTokensPerKey: { p50: percentile(read, 0.5), p90: percentile(read, 0.9) },
    answeredByServerInAuto: 1 - results.auto.figures.byDraft,
    ratios: {
      remoteKeysSaved: results.serverOnly.figures.keysSaved / results.localTarget.figures.keysSaved,
      // At most 1 if the server never costs a key more than the budget.
      remoteP90OfAllowance:
        results.auto.figures.engineKeysMs.p90 / (auto.latencyBudgetMs + results.draftOnly.figures.engineKeysMs.p90),
    },
  };
}

/** The next side must not share the cores with work that this one left on its server. */
function untilIdle<T extends Side>(side: T, server: LlamaServer): T {
  const slots = async () => (await (await fetch(`${server.url}/slots`)).json()) as { is_processing: boolean }[];
  return {
    ...side,
    async settle() {
      await side.settle();
      do await sleep(ROUND_TRIP_MS * 2);
      while ((await slots()).some((slot) => slot.is_processing));
    },
  };
}
