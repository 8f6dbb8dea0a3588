// A document and a cursor in it, as every front presents them.
import type { FileText } from "../protocol/edits";
import type { TextSource } from "../protocol/sources";
import { languageOfPath } from "../text/languages";

/** A live view: the same object for as long as the document is open. */
export interface Document {
  readonly uri: string;
  /** Relative to the project's root. */
  readonly path: string;
  readonly languageId: string;
  readonly eol: string;
  readonly version: number;
  readonly isDirty: boolean;
  /** Why the editor itself can show no suggestion here. Absent if it can. */
  readonly obstacle?: "pane" | "editor-off";
  /** For a cell of a notebook, the cells above and below it. */
  readonly neighbours?: { readonly before: readonly Document[]; readonly after: readonly Document[] };
  slice(start: number, end?: number): string;
}

export interface Caret {
  readonly document: Document;
  readonly offset: number;
  readonly selects?: "selection" | "several-cursors";
}

/** A document whose text does not change, such as a file read from disk. */
export function documentOf(uri: string, path: string, text: string, eol = "\n"): Document {
  const languageId = path && languageOfPath(path);
  return { uri, path, languageId, eol, version: 0, isDirty: false, slice: (start, end) => text.slice(start, end) };
}

export function textOf(document: Document): FileText {
  const { uri, path, languageId } = document;
  return { uri, path, languageId, text: document.slice(0) };
}

/** The files that a document's text comes from: none if it has no URI. */
export function sourcesOf({ uri }: Document): TextSource[] {
  return uri === "" ? [] : [{ uri, use: "subject" }];
}

/** Whether only blanks stand between the start of the line and the cursor. */
export function isInIndentation({ document, offset }: Caret): boolean {
  const before = document.slice(Math.max(0, offset - MAX_INDENT_CHARS), offset);
  return before.slice(before.lastIndexOf("\n") + 1).trim() === "";
}

const MAX_INDENT_CHARS = 400;
