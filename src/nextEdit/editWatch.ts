// Feeds the edit history from what the editor reports, and tells the user's own edits from all others.
import type { Edit } from "../protocol/edits";
import type { Document } from "../workspace/document";
import type { DocumentChange } from "../workspace/typing";
import { EditHistory, type Author, type FileText } from "./history";

export class EditWatch {
  readonly history = new EditHistory();
  /** The editor does not say what an edit removed, so each document's text from before the edit is kept here. */
  private readonly copies = new WeakMap<Document, { readonly version: number; readonly text: string }>();

  /** Also keeps a copy of the text, to interpret the following edit. Undefined for a document that is too large. */
  fileOf(document: Document): FileText | undefined {
    const { uri, path, version } = document;
    if (this.copies.get(document)?.version !== version) {
      if (this.copies.has(document)) this.history.forget(uri);
      if (document.slice(MAX_FILE_CHARS, MAX_FILE_CHARS + 2) !== "") return void this.copies.delete(document);
      this.copies.set(document, { version, text: document.slice(0) });
    }
    return { uri, path, languageId: document.languageId, text: this.copies.get(document)?.text ?? "" };
  }

  note(change: DocumentChange): Author {
    const { document, edits } = change;
    const { uri, path, version } = document;
    const copy = this.copies.get(document);
    if (!copy) return "other";
    const author = authorOf(change, copy.text);
    this.copies.delete(document);
    // A copy that has missed a version no longer matches the offsets of these edits.
    if (copy.version !== version - 1 || edits.length > MAX_EDITS) {
      this.history.forget(uri);
      return "other";
    }
    const text = edits.reduce((old, edit) => this.history.note({ uri, path, text: old }, edit, author), copy.text);
    const isReload = author === "other" && !document.isDirty;
    if (text.length <= MAX_FILE_CHARS) this.copies.set(document, { version, text });
    if (text.length > MAX_FILE_CHARS || isReload) this.history.forget(uri);
    return author;
  }
}

/** A key changes one place, at the cursor. Quotes or brackets around a selection change two. */
function authorOf({ document, edits, caretBefore: caret, isNextEdit }: DocumentChange, textBefore: string): Author {
  if (edits[0]?.isUndoOrRedo) return "undo";
  if (isNextEdit) return "prediction";
  if (caret?.document !== document || caret.selects === "several-cursors") return "other";
  const isAtCaret = ({ offset, removedLength }: Edit): boolean => {
    const removesLines = textBefore
      .slice(offset, offset + removedLength)
      .trim()
      .includes("\n");
    const holdsCaret = offset <= caret.offset && caret.offset <= offset + removedLength;
    return holdsCaret && (caret.selects === "selection" || !removesLines);
  };
  return edits.length <= (caret.selects ? 2 : 1) && edits.some(isAtCaret) ? "user" : "other";
}

const MAX_FILE_CHARS = 1_000_000;
/** Each edit costs a copy of the text. */
const MAX_EDITS = 50;
