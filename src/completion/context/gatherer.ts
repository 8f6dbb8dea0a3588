// Gathers passages of other files while the cursor rests, and seldom changes them, so that the KV caches stay valid.
import QuickLRU from "quick-lru";
import type { SourcedPassage } from "../../protocol/sources";
import type { Clock } from "../../time/clock";
import type { Snapshot } from "../anchor";
import { importedPaths } from "./imports";
import { nearbyText, termsOf } from "./names";
import { declarations, similarPassages } from "./passages";

/** A document's view of its project. No method gives an excluded file, and only `head` gives the document itself. */
export interface Project {
  /** The start of the document, where its imports are. */
  head(): string;
  /** Undefined if there is no such file. */
  read(path: string): Promise<SourcedPassage | undefined>;
  /** Open and recently edited files, whole. */
  recentFiles(): Promise<SourcedPassage[]>;
  /** The definitions of the names near the cursor, as far as they can be had quickly. */
  definitions(): Promise<SourcedPassage[]>;
}

const CONTEXT_SOURCES = ["definitions", "imports", "similar"] as const;
export type ContextSource = (typeof CONTEXT_SOURCES)[number];

type Found = Partial<Record<ContextSource, readonly SourcedPassage[]>>;

interface Gathered {
  offset: number;
  readonly found: Found;
  readonly passages: readonly SourcedPassage[];
  readonly at: number;
}

export class ContextGatherer {
  private readonly gathered = new QuickLRU<string, Gathered>({ maxSize: 16 });
  private gathering: Promise<unknown> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly sources: readonly ContextSource[] = CONTEXT_SOURCES,
  ) {}

  passagesFor({ uri }: Snapshot): readonly SourcedPassage[] {
    return this.gathered.get(uri)?.passages ?? [];
  }

  /** New context makes the models prefill the whole prompt again, so context is gathered only after a real move. */
  async refresh(snapshot: Snapshot, project: Project): Promise<void> {
    while (this.gathering) await this.gathering;
    const last = this.gathered.get(snapshot.uri);
    // At the top of a new file, each line says much about what the file will need, so a shorter move counts there.
    const farChars = Math.min(REGATHER_CHARS, Math.max(MIN_REGATHER_CHARS, last?.offset ?? 0));
    const near = last && Math.abs(last.offset - snapshot.offset) < farChars ? last : undefined;
    // A language server that is still starting finds nothing.
    const asksAgain = near?.found.definitions?.length === 0 && this.clock.now() - near.at > ASK_AGAIN_MS;
    if (near && !asksAgain) return;
    const gathering = gather(near ? ["definitions"] : this.sources, snapshot, project);
    this.gathering = gathering;
    const found = { ...near?.found, ...(await gathering) };
    const isForgotten = this.gathering !== gathering;
    if (isForgotten) return;
    this.gathering = undefined;
    const passages = takeTurns(this.sources.map((source) => found[source] ?? []));
    this.gathered.set(snapshot.uri, { offset: (near ?? snapshot).offset, found, passages, at: this.clock.now() });
  }

  /** This document has changed, so what was gathered for the others may be out of date. */
  noteEdit(uri: string): void {
    for (const [other, entry] of this.gathered.entries()) if (other !== uri) entry.offset = Infinity;
  }

  forget(): void {
    this.gathered.clear();
    this.gathering = undefined;
  }
}

/** A source that fails gives nothing. */
async function gather(sources: readonly ContextSource[], snapshot: Snapshot, project: Project): Promise<Found> {
  const query = termsOf(nearbyText(snapshot));
  const { languageId } = snapshot;
  const finders: Record<ContextSource, () => Promise<SourcedPassage[]>> = {
    definitions: async () => project.definitions(),
    imports: async () => declarations(await importedFiles(snapshot, project), query, languageId, DECLARATION_CHARS),
    similar: async () => similarPassages(await project.recentFiles(), query, languageId, SIMILAR_PASSAGES),
  };
  const found = sources.map(async (source) => [source, await finders[source]().catch(() => [])] as const);
  return Object.fromEntries(await Promise.all(found));
}

/** Interleaves the lists, so that each source's best passage is among the passages that fit the prompt. */
function takeTurns(lists: readonly (readonly SourcedPassage[])[]): SourcedPassage[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, i) => lists.flatMap((list) => list[i] ?? [])).flat();
}

async function importedFiles({ path }: Snapshot, project: Project): Promise<SourcedPassage[]> {
  const files = await Promise.all(
    importedPaths(path, project.head()).map(async (candidates) => {
      for (const candidate of candidates) {
        const file = await project.read(candidate);
        if (file) return [file];
      }
      return [];
    }),
  );
  return files.flat();
}

const REGATHER_CHARS = 800;
const MIN_REGATHER_CHARS = 30;
const ASK_AGAIN_MS = 5000;
const DECLARATION_CHARS = 900;
const SIMILAR_PASSAGES = 3;
