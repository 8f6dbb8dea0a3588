// Feeds the edit history from what the editor reports, and tells the user's own edits from all others.
import { EditHistory, type Author, type FileText } from "./history";
import type { Caret, Document, Edit } from "../workspace/host";

export class EditWatch {
  readonly history = new EditHistory();
  /** It moves with the text, before the editor has said so. */
  caret: Caret | undefined;
  /** The editor does not say what an edit removed, so the text before it is kept here. */
  private readonly copies = new WeakMap<Document, { readonly version: number; readonly text: string }>();

  moved(caret: Caret | undefined): void {
    this.caret = caret;
    if (caret) this.fileOf(caret.document);
  }

  /** Undefined for one that is too large. */
  fileOf(document: Document): FileText | undefined {
    const { uri, path, version } = document;
    if (this.copies.get(document)?.version !== version) {
      this.history.forget(this.copies.has(document) ? uri : "");
      if (document.slice(MAX_FILE_CHARS, MAX_FILE_CHARS + 2) !== "") return void this.copies.delete(document);
      this.copies.set(document, { version, text: document.slice(0) });
    }
    return { uri, path, languageId: document.languageId, text: this.copies.get(document)?.text ?? "" };
  }

  /** `isPredicted` says that the edit is a prediction's. */
  note(document: Document, edits: readonly Edit[], isPredicted: boolean): Author {
    const { uri, path, version } = document;
    let text = this.copies.get(document)?.text;
    if (text === undefined) return "other";
    const author = edits[0]?.isUndoOrRedo ? "undo" : isPredicted ? "prediction" : this.authorOf(document, edits, text);
    const isLarge = edits.length > MAX_EDITS;
    for (const edit of isLarge ? [] : edits) {
      text = this.history.note({ uri, path, text }, edit, author);
      const { caret } = this;
      if (caret?.document === document && edit.offset <= caret.offset)
        this.caret = { ...caret, offset: Math.max(edit.offset, caret.offset - edit.removedLength) + edit.text.length };
    }
    // A change of line ends is reported as no edit at all, and the next look then takes a new copy.
    const isInStep = !isLarge && text.length <= MAX_FILE_CHARS && document.slice(text.length - 1).length <= 2;
    if (isInStep) this.copies.set(document, { version, text });
    else this.copies.delete(document);
    if (!isInStep || (author === "other" && !document.isDirty)) this.history.forget(uri);
    return author;
  }

  /** A key changes one place, at the cursor. Quotes or brackets around a selection change two. */
  private authorOf(document: Document, edits: readonly Edit[], text: string): Author {
    const { caret } = this;
    if (caret?.document !== document || caret.selects === "several-cursors") return "other";
    const isAtCaret = ({ offset, removedLength }: Edit): boolean =>
      offset <= caret.offset &&
      caret.offset <= offset + removedLength &&
      (caret.selects === "selection" ||
        !text
          .slice(offset, offset + removedLength)
          .trim()
          .includes("\n"));
    return edits.length <= (caret.selects ? 2 : 1) && edits.some(isAtCaret) ? "user" : "other";
  }
}

export const MAX_FILE_CHARS = 1_000_000;
/** Each costs a copy of the text. */
const MAX_EDITS = 50;
