// Parts of a text, and changes to it. All offsets count UTF-16 units.

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A change that is yet to be made: `text` is to stand in place of the span. */
export interface Replacement extends Span {
  readonly text: string;
}

/** A change that the editor has made. In a list of edits, each offset refers to the text after the previous edit. */
export interface Edit {
  readonly offset: number;
  readonly removedLength: number;
  readonly text: string;
  readonly isUndoOrRedo?: boolean;
}

/** A file's whole text at one moment. */
export interface FileText {
  readonly uri: string;
  readonly path: string;
  readonly languageId: string;
  readonly text: string;
}

/** The changes are in the order of the text, and do not overlap. */
export interface FileChanges {
  readonly file: FileText;
  readonly changes: readonly Replacement[];
}

/** The changes are in the order of the text, and do not overlap. */
export function textWith(text: string, changes: readonly Replacement[]): string {
  const pieces = changes.map((change, i) => text.slice(changes[i - 1]?.end ?? 0, change.start) + change.text);
  return pieces.join("") + text.slice(changes.at(-1)?.end ?? 0);
}

/** Where an offset lies once the changes that end before it are made. */
export function offsetAfter(offset: number, changes: readonly Replacement[]): number {
  const earlier = changes.filter(({ start, end }) => start < offset && end <= offset);
  return earlier.reduce((sum, { start, end, text }) => sum + text.length - (end - start), offset);
}

/** Stands for the new name in the edits of a rename, which are found before the user has finished typing it. */
export const NEW_NAME = "draftlineNewName";
