// Finds every use of a name that is being typed over: by the language service's answer, or else by the trees.
import type { FileChanges, Replacement, Span } from "../protocol/edits";
import type { Renamable, Syntax } from "../syntax/syntax";
import type { Document } from "../workspace/document";
import type { JoinedCells } from "./notebook";
import type { Mentions, ProjectFiles } from "./projectFiles";
import type { WordChange } from "./retyping";
import { changesIn, type ServiceRenames } from "./serviceRenames";

/** A name that is being typed over. */
export interface RenamedName extends Renamable {
  readonly document: Document;
  readonly change: WordChange;
  readonly cells: JoinedCells;
}

interface Places {
  /** In the joined cells, as they were before the user's edit. */
  readonly own: readonly Replacement[];
  readonly others: readonly FileChanges[];
}

/** All that does not depend on the new name, so that it is worked out once for all of the name's keys. */
export interface Uses extends Places {
  /** Names that the other files use already. */
  readonly takenElsewhere: ReadonlySet<string>;
}

interface Lookup {
  readonly cause: object;
  readonly text: string;
  readonly uses: Promise<Uses | undefined>;
  readonly abort: AbortController;
}

export class RenameUses {
  private last: Lookup | undefined;

  constructor(
    private readonly syntax: Syntax,
    private readonly project: ProjectFiles,
    private readonly service: ServiceRenames,
  ) {}

  /** Undefined unless every use is known. */
  async of(name: RenamedName): Promise<Uses | undefined> {
    const cause = name.change.retypings[0] as object;
    const { text } = name.cells.file;
    if (this.last?.cause !== cause || this.last.text !== text) {
      this.last?.abort.abort();
      const abort = new AbortController();
      this.last = { cause, text, abort, uses: this.find(name, abort.signal) };
    }
    const uses = await this.last.uses;
    const isBarred = uses && (await this.project.barsAny(uses.others.map(({ file }) => file.uri)));
    return isBarred ? undefined : uses;
  }

  forget(): void {
    this.last?.abort.abort();
    this.last = undefined;
    this.service.forget();
  }

  private async find(name: RenamedName, signal: AbortSignal): Promise<Uses | undefined> {
    const { document, isPublic } = name;
    const project =
      isPublic && !document.neighbours ? await this.project.mentioning(document, name.name, signal) : ALONE;
    const found = (await this.byService(name, project)) ?? (await this.byTrees(name, project, signal));
    if (!found) return undefined;
    const checked = name.kind === "topLevel" ? found.others : [];
    const names = await Promise.all(checked.map(({ file }) => this.syntax.ask("lexicalNamesIn", [file], signal)));
    return { ...found, takenElsewhere: new Set(names.flatMap((each) => each ?? [])) };
  }

  /** Undefined if the service has not answered, or would change a file that may not be read. */
  private async byService(renamed: RenamedName, project: Mentions): Promise<Places | undefined> {
    const { document, change, cells, name, start, homeNames } = renamed;
    const edits = await this.service.earlierAnswer(document.uri, change.textBefore, start - cells.ownStart);
    if (this.service.mayHaveMissed(edits, project.files, homeNames)) return undefined;
    const own: Replacement[] = [];
    const others: FileChanges[] = [];
    for (const uri of new Set(edits.map((edit) => edit.uri))) {
      const cell = cells.cell(uri);
      const file = cell ?? ((await this.project.maySearchFrom(document)) ? await this.project.read(uri) : undefined);
      const changes = file && changesIn(file, edits, name);
      if (!changes) return undefined;
      if (cell) own.push(...changes.map((each) => shifted(each, cells.startOf(uri) ?? 0)));
      else others.push({ file, changes });
    }
    return own.length > 0 ? { own: own.sort((a, b) => a.start - b.start), others } : undefined;
  }

  private async byTrees(name: RenamedName, project: Mentions, signal: AbortSignal): Promise<Places | undefined> {
    const { cells, kind, start, end } = name;
    // Nearly every Python parameter could be named by a caller, so one unread file must not rule out all their renames.
    if (!project.isComplete && kind !== "keywordParameter") return undefined;
    const edits = await this.syntax.ask("renameEdits", [cells.file, { start, end }, project], signal);
    if (!edits) return undefined;
    const changesOf = new Map(edits);
    const others = project.files.map((file) => ({ file, changes: changesOf.get(file.uri) ?? [] }));
    return { own: changesOf.get(cells.file.uri) ?? [], others: others.filter(({ changes }) => changes.length > 0) };
  }
}

export function shifted<T extends Span>(span: T, by: number): T {
  return { ...span, start: span.start + by, end: span.end + by };
}

const ALONE: Mentions = { files: [], uris: [], isComplete: true };
