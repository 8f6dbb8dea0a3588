// What context from other files gains, source by source, on lines that use a name from another file.
import { anchorAt, splitAt, type Snapshot } from "../src/features/completion/anchor";
import { ContextGatherer, type ContextSource, type Project } from "../src/features/completion/context/gatherer";
import { NAME } from "../src/features/completion/context/names";
import { seededRandom } from "../src/decoding/random";
import type { Prompt } from "../src/protocol/backend";
import type { SourceFile } from "./corpus";
import { draftlineSide, snapshotAt, startEngine } from "./draftlineSide";
import { typeBack } from "./keystrokes";
import { progress, type Setup } from "./setup";
import { pickSites, type Site } from "./sites";
import { tally, type Key } from "./typists";

const SOURCES: Record<string, ContextSource[]> = {
  off: [],
  imports: ["imports"],
  similar: ["similar"],
  on: ["imports", "similar"],
};

/** Nothing here is timed. The draft answers, as it does for most keys on a CPU. */
export async function benchContext(setup: Setup) {
  const declared = new Map(setup.corpus.map((file) => [file, declaredNames(file)]));
  const usesForeignName = ({ file, start, end }: Site): boolean =>
    (file.text.slice(start, end).match(NAME) ?? []).some(
      (name) =>
        !declared.get(file).has(name) && kinOf(file, setup.corpus).some((other) => declared.get(other).has(name)),
    );
  const sites = pickSites(setup.corpus, setup.quick ? 6 : 30, setup.seed, usesForeignName);
  const pinnedSize = { prefixTokens: 512, suffixTokens: 128, contextTokens: 384 };
  const options = {
    ...setup.options,
    answerFrom: "draft",
    deadlineMs: undefined,
    idleWork: false,
    pinnedSize,
  } as const;
  using engine = await startEngine(setup.engine);

  const keys = Object.fromEntries(Object.keys(SOURCES).map((name) => [name, [] as Key[]]));
  for (const [i, site] of sites.entries()) {
    progress(`context: site ${i + 1} of ${sites.length}`);
    const states = typeBack(site);
    for (const [name, sources] of Object.entries(SOURCES)) {
      const gatherer = new ContextGatherer(sources);
      await gatherer.refresh(snapshotAt(states[0]), projectOf(site, setup.corpus));
      const side = draftlineSide(engine, options, { contextFor: (snapshot) => gatherer.passagesFor(snapshot) });
      // The cursor has rested, so the prompt with this context is the one that answers.
      await engine.warm(
        { ...options, prompt: promptAt(snapshotAt(states[0]), gatherer) },
        new AbortController().signal,
      );
      for (const state of states) keys[name].push({ state, ms: 0, seen: (await side.ask(state)).text });
      await side.settle();
    }
  }
  const figures = Object.entries(keys).map(([name, replayed]) => {
    const { keys, saved, shown, whollyRight } = tally(replayed);
    return [name, { keys, keysSaved: saved / keys, whollyRight: whollyRight / shown }] as const;
  });
  const sources = Object.fromEntries(figures);
  return { sources, pointsGained: 100 * (sources.on.keysSaved - sources.off.keysSaved) };
}

function promptAt(snapshot: Snapshot, gatherer: ContextGatherer): Prompt {
  const { path, languageId } = snapshot;
  return { path, languageId, context: gatherer.passagesFor(snapshot), ...splitAt(anchorAt(snapshot), snapshot) };
}

/** Six files of the same language, picked at random, stand for the open ones. */
function projectOf({ file, start }: Site, corpus: readonly SourceFile[]): Project {
  const random = seededRandom(start);
  const kin = kinOf(file, corpus);
  const shuffled = kin.map((other) => ({ other, order: random() })).sort((a, b) => a.order - b.order);
  return {
    head: () => file.text.slice(0, Math.min(start, 6000)),
    read: async (path) => kin.find((other) => other.path === path)?.text,
    recentFiles: async () => shuffled.slice(0, 6).map(({ other }) => other),
    definitions: async () => [],
  };
}

function kinOf(file: SourceFile, corpus: readonly SourceFile[]): SourceFile[] {
  return corpus.filter((other) => other !== file && other.languageId === file.languageId);
}

/** Functions, classes and types, by their keyword or as a C declaration; short names are too often someone else's. */
function declaredNames({ text }: SourceFile): Set<string> {
  const declaration =
    /\b(?:function|def|fn|func|class|struct|interface|type|enum) (\w{7,})|^ {0,2}[A-Za-z][\w:<>]+ [*&]?([A-Z]\w{6,})\(/gm;
  return new Set([...text.matchAll(declaration)].map((match) => match[1] ?? match[2]));
}
