// Turns a name that the user has typed over into one offer that renames all its uses, or into none.
import { NEW_NAME, offsetAfter, type FileChanges, type FileText, type Replacement, type Span } from "../protocol/edits";
import type { Syntax } from "../syntax/syntax";
import { lineEnd, lineStart } from "../text/lines";
import type { Document } from "../workspace/document";
import { JoinedCells } from "./notebook";
import { offerAtOnce, type Prediction } from "./offer";
import type { ProjectFiles } from "./projectFiles";
import type { WordChange } from "./retyping";
import { shifted, type RenamedName, type RenameUses } from "./renameUses";

export type RenameSilence = "name-taken" | "uses-unknown";

export class Renames {
  constructor(
    private readonly syntax: Syntax,
    private readonly project: ProjectFiles,
    private readonly uses: RenameUses,
  ) {}

  /** The first of the changed words that is a name which the file defines. */
  async nameAmong(
    document: Document,
    changes: readonly WordChange[],
    signal: AbortSignal,
  ): Promise<RenamedName | undefined> {
    for (const change of changes) {
      const cells = new JoinedCells(document, change.textBefore);
      // Where the user has changed several places by hand, the first of them says what is being renamed.
      const site = shifted(change.sites.at(-1) as Span, cells.ownStart);
      const name = await this.syntax.ask("renamableAt", [cells.file, site], signal);
      const isAlias = change.retypings.at(-1)?.isAlias;
      if (name && (name.isAtDefinition || !isAlias)) return { ...name, document, change, cells };
    }
    return undefined;
  }

  /** Undefined if no use is left to rename. */
  async offerFor(
    name: RenamedName,
    here: FileText,
    signal: AbortSignal,
  ): Promise<Prediction | RenameSilence | undefined> {
    const { change, cells } = name;
    const uses = await this.uses.of(name);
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
    if (!isFree || (await this.isDefinedElsewhere(name, newName, signal))) return "name-taken";
    const { text } = cells.file;
    return {
      source: "rename",
      edit: offerAtOnce(files, summaryOf(files, name.document)),
      key: JSON.stringify([here.uri, text.slice(lineStart(text, name.start), lineEnd(text, name.start)), newName]),
      causes: change.retypings,
    };
  }

  private async isDefinedElsewhere(name: RenamedName, newName: string, signal: AbortSignal): Promise<boolean> {
    if (!name.needsProjectNames) return false;
    const { files } = await this.project.mentioning(name.document, newName, signal);
    return this.syntax.ask("anyDefines", [files, newName, !name.isAtDefinition], signal);
  }
}

function summaryOf(files: readonly FileChanges[], document: Document): string {
  const count = files.reduce((sum, { changes }) => sum + changes.length, 0);
  const action = `renames ${count} ${count === 1 ? "use" : "uses"}`;
  const { uri, path } = (files[0] as FileChanges).file;
  if (files.length > 1) return `${action} in ${files.length} ${document.neighbours ? "cells" : "files"}`;
  if (uri === document.uri) return action;
  return `${action} in ${document.neighbours ? "another cell" : path}`;
}
