// Turns a name that the user has typed over into one offer that renames all its uses, or into none.
import { NEW_NAME, offsetAfter, type FileChanges, type FileText, type Replacement, type Span } from "../protocol/edits";
import type { Renamable, Syntax } from "../syntax/syntax";
import { lineEnd, lineStart } from "../text/lines";
import type { Document } from "../workspace/document";
import { JoinedCells } from "./notebook";
import { offerAtOnce, type Prediction } from "./offer";
import type { Mentions, ProjectFiles } from "./projectFiles";
import type { WordChange } from "./retyping";
import { changesIn, type ServiceRenames } from "./serviceRenames";

export type RenameSilence = "name-taken" | "uses-unknown";

/** All that does not depend on the new name, so that it is worked out once for all of the name's keys. */
interface Uses {
  /** In the joined cells, as they were before the user's edit. */
  readonly own: readonly Replacement[];
  readonly others: readonly FileChanges[];
  /** Names that the other files use already. */
  readonly takenElsewhere: ReadonlySet<string>;
}

/** A name that is being typed over. */
export interface RenamedName extends Renamable {
  readonly document: Document;
  readonly change: WordChange;
  readonly cells: JoinedCells;
}

export class Renames {
  private known:
    | {
        readonly cause: object;
        readonly text: string;
        readonly uses: Promise<Uses | undefined>;
        readonly abort: AbortController;
      }
    | undefined;

  constructor(
    private readonly syntax: Syntax,
    private readonly project: ProjectFiles,
    private readonly service: ServiceRenames,
  ) {}

  /** Undefined if the word is no name that the file defines. */
  async nameOf(document: Document, change: WordChange, signal: AbortSignal): Promise<RenamedName | undefined> {
    const cells = new JoinedCells(document, change.textBefore);
    // Where the user has changed several places by hand, the first of them says what is being renamed.
    const site = shifted(change.sites.at(-1) as Span, cells.ownStart);
    const name = await this.syntax.ask("renamableAt", [cells.file, site], signal);
    const isAlias = change.retypings.at(-1)?.isAlias;
    return name && (name.isAtDefinition || !isAlias) ? { ...name, document, change, cells } : undefined;
  }

  /** Undefined if no use is left to rename. */
  async offerFor(
    name: RenamedName,
    here: FileText,
    signal: AbortSignal,
  ): Promise<Prediction | RenameSilence | undefined> {
    const { change, cells } = name;
    const uses = await this.usesOf(name);
    signal.throwIfAborted();
    if (!uses) return "uses-unknown";
    const newName = name.name.replace(change.oldWord, () => change.newWord);
    const withName = (each: Replacement): Replacement => ({
      ...each,
      text: each.text.replaceAll(NEW_NAME, () => newName),
    });
    const sites = change.sites.map((site) => shifted(site, cells.ownStart));
    const isTyped = ({ start, end }: Span): boolean => sites.some((site) => start <= site.start && site.end <= end);
    const all = uses.own.map((each) => (isTyped(each) ? { ...each, text: newName } : withName(each)));
    const typed = change.sites.map((site) => ({ ...site, text: change.newWord })).sort((a, b) => a.start - b.start);
    const inCells = cells
      .split(all.filter((each) => !isTyped(each)))
      .map(({ file, changes }) =>
        file.uri === here.uri
          ? { file: here, changes: changes.map((each) => shifted(each, offsetAfter(each.start, typed) - each.start)) }
          : { file, changes },
      );
    const files = [
      ...inCells,
      ...uses.others.map(({ file, changes }) => ({ file, changes: changes.map(withName) })),
    ].filter(({ changes }) => changes.length > 0);
    if (files.length === 0) return undefined;
    const isFree =
      !uses.takenElsewhere.has(newName) &&
      (await this.syntax.ask("isNameFree", [cells.file, { start: name.start, end: name.end }, newName, all], signal));
    if (!isFree) return "name-taken";
    const { text } = cells.file;
    return {
      source: "rename",
      edit: offerAtOnce(files, summaryOf(files, name.document)),
      key: JSON.stringify([here.uri, text.slice(lineStart(text, name.start), lineEnd(text, name.start)), newName]),
      causes: change.retypings,
    };
  }

  forget(): void {
    this.known?.abort.abort();
    this.known = undefined;
    this.service.forget();
  }

  private usesOf(name: RenamedName): Promise<Uses | undefined> {
    const cause = name.change.retypings[0] as object;
    const { text } = name.cells.file;
    if (this.known?.cause !== cause || this.known.text !== text) {
      this.known?.abort.abort();
      const abort = new AbortController();
      this.known = { cause, text, abort, uses: this.findUses(name, abort.signal) };
    }
    return this.known.uses;
  }

  private async findUses(name: RenamedName, signal: AbortSignal): Promise<Uses | undefined> {
    const { document, isPublic } = name;
    const project =
      isPublic && !document.neighbours ? await this.project.mentioning(document, name.name, signal) : ALONE;
    const found = (await this.byTrees(name, project, signal)) ?? (await this.byService(name, project));
    if (!found) return undefined;
    const checked = name.kind === "topLevel" ? found.others : [];
    const names = await Promise.all(checked.map(({ file }) => this.syntax.ask("lexicalNamesIn", [file], signal)));
    return { ...found, takenElsewhere: new Set(names.flatMap((each) => each ?? [])) };
  }

  private async byTrees(
    name: RenamedName,
    project: Mentions,
    signal: AbortSignal,
  ): Promise<Omit<Uses, "takenElsewhere"> | undefined> {
    const { cells, kind } = name;
    // Nearly every Python parameter could be named by a caller, so one unread file must not rule out all their renames.
    if (!project.isComplete && kind !== "keywordParameter") return undefined;
    const edits = await this.syntax.ask(
      "renameEdits",
      [cells.file, { start: name.start, end: name.end }, project],
      signal,
    );
    const changesOf = new Map(edits);
    const others = project.files.map((file) => ({ file, changes: changesOf.get(file.uri) ?? [] }));
    return (
      edits && { own: changesOf.get(cells.file.uri) ?? [], others: others.filter(({ changes }) => changes.length > 0) }
    );
  }

  /** Undefined if the service has not answered, or would change a file that may not be read. */
  private async byService(
    { document, change, cells, name, start, homeNames }: RenamedName,
    project: Mentions,
  ): Promise<Omit<Uses, "takenElsewhere"> | undefined> {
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
}

function shifted<T extends Span>(span: T, by: number): T {
  return { ...span, start: span.start + by, end: span.end + by };
}

function summaryOf(files: readonly FileChanges[], document: Document): string {
  const count = files.reduce((sum, { changes }) => sum + changes.length, 0);
  const [first] = files;
  const unit = document.neighbours ? "cells" : "files";
  const place =
    files.length > 1
      ? ` in ${files.length} ${unit}`
      : first?.file.uri === document.uri
        ? ""
        : document.neighbours
          ? " in another cell"
          : ` in ${first?.file.path}`;
  return `renames ${count} ${count === 1 ? "use" : "uses"}${place}`;
}

const ALONE: Mentions = { files: [], uris: [], isComplete: true };
