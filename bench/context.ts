// What context from other files gains, source by source, on lines that use a name from another file.
import type { ContextSource } from "../src/completion/context/gatherer";
import { NAME } from "../src/completion/context/names";
import { seededRandom } from "../src/decoding/random";
import type { MemoryHost } from "../test/fixtures/memoryHost";
import type { SourceFile } from "./corpus";
import { draftlineSide, startEngine } from "./draftlineSide";
import { typeBack } from "./keystrokes";
import { progress, type Setup } from "./setup";
import { pickSites, type Site } from "./sites";
import { tally } from "./tally";
import type { Key } from "./typists";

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
      const side = await draftlineSide(engine, { ...options, contextSources: sources });
      furnish(side.host, site, setup.corpus);
      // The cursor has rested, so the prompt with this context is the one that answers.
      side.rest(states[0]);
      await side.session.suggestions.rest();
      for (const state of states) keys[name].push({ state, ms: 0, seen: (await side.ask(state)).text });
      await side.settle();
      await side.session.close();
    }
  }
  const figures = Object.entries(keys).map(([name, replayed]) => {
    const { keys, saved, shown, whollyRight } = tally(replayed);
    return [name, { keys, keysSaved: saved / keys, whollyRight: whollyRight / shown }] as const;
  });
  const sources = Object.fromEntries(figures);
  return { sources, pointsGained: 100 * (sources.on.keysSaved - sources.off.keysSaved) };
}

/** Six files of the same language, picked at random, stand for the open ones. */
function furnish(host: MemoryHost, { file, start }: Site, corpus: readonly SourceFile[]): void {
  const random = seededRandom(start);
  const uris = kinOf(file, corpus).map(({ path, text }) => ({ uri: host.write(path, text).uri, order: random() }));
  host.openUris = uris
    .sort((a, b) => a.order - b.order)
    .slice(0, 6)
    .map(({ uri }) => uri);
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
