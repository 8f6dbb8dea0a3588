// Feeds the edit history from what the editor reports, and tells the user's own edits from all others.
import type { Edit, FileText } from "../protocol/edits";
import type { Document } from "../workspace/document";
import type { DocumentChange } from "../workspace/typing";
import { EditHistory, type Author } from "./history";
import { Retypings } from "./retyping";

export class EditWatch {
  readonly history = new EditHistory();
  readonly retypings = new Retypings();
  /** The editor does not say what an edit removed, so each document's text from before the edit is kept here. */
  private readonly copies = new WeakMap<Document, { readonly version: number; readonly text: string }>();

  /** Also keeps a copy of the text, to interpret the following edit. Undefined for a document that is too large. */
  fileOf(document: Document): FileText | undefined {
    const { uri, path, version } = document;
    if (this.copies.get(document)?.version !== version) {
      if (this.copies.has(document)) this.forget(uri);
      if (document.slice(MAX_FILE_CHARS, MAX_FILE_CHARS + 2) !== "") return void this.copies.delete(document);
      this.copies.set(document, { version, text: document.slice(0) });
    }
    return { uri, path, languageId: document.languageId, text: this.copies.get(document)?.text ?? "" };
  }

  /** `isOurs` is for the changes of a rename or a fix, which are no examples. */
  note(change: DocumentChange, isOurs: boolean): Author {
    const { document, edits } = change;
    const { uri, path, version } = document;
    const copy = this.copies.get(document);
    if (!copy) return "other";
    const author = isOurs ? "other" : authorOf(change, copy.text);
    this.copies.delete(document);
    // A copy that has missed a version no longer matches the offsets of these edits.
    if (copy.version !== version - 1 || edits.length > MAX_EDITS) {
      this.forget(uri);
      return "other";
    }
    let { text } = copy;
    for (const edit of edits) {
      const file = { uri, path, languageId: document.languageId, text };
      this.retypings.note(file, edit, author);
      text = this.history.note(file, edit, author);
    }
    const isReload = author === "other" && !isOurs && !document.isDirty;
    if (text.length <= MAX_FILE_CHARS) this.copies.set(document, { version, text });
    if (text.length > MAX_FILE_CHARS || isReload) this.forget(uri);
    return author;
  }

  /** Forgets the edits of one file or, with no `uri`, of all files. */
  forget(uri?: string): void {
    this.history.forget(uri);
    this.retypings.forget(uri);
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
