// The one owner of the cursor, the current keystroke, and what is on offer there. Fronts report here; features listen.
import { EventEmitter } from "node:events";
import type { Edit, Replacement } from "../protocol/edits";
import type { Caret, Document } from "./document";
import type { Keystroke } from "./keystroke";
import { Offers } from "./offers";
import { cursorAfter, TrackedRanges } from "./trackedRange";

export interface DocumentChange {
  readonly document: Document;
  readonly edits: readonly Edit[];
  readonly caretBefore: Caret | undefined;
  /** Whether this is the edit that `expectNextEdit` announced. */
  readonly isNextEdit: boolean;
}

export interface SuggestionRequest extends Caret {
  readonly isExplicit?: boolean;
  readonly listItem?: Replacement;
}

interface TypingEvents {
  /** Emitted for an edit of any document. If the document has the cursor, `keystroke` follows. */
  edit: [DocumentChange];
  /** `current` is undefined while no file has the cursor. */
  keystroke: [current: Keystroke | undefined, previous: Keystroke | undefined];
  /** The editor has confirmed that a key made the current keystroke, and will soon ask for a suggestion. */
  typed: [Keystroke];
}

export class Typing extends EventEmitter<TypingEvents> {
  current: Keystroke | undefined;
  readonly offers = new Offers(() => this.current);
  readonly ranges = new TrackedRanges();
  private stale = new AbortController();
  /** The editor reports a key twice: first its edit, then where that left the cursor. */
  private awaitsCursor = false;
  private nextEdit: { readonly uri: string; readonly cursorAt: number; replacement?: Replacement } | undefined;

  /** The document already holds the edits. */
  edited(document: Document, edits: readonly Edit[]): void {
    const previous = this.current;
    const isNextEdit = this.completesNextEdit(document, edits);
    const hasCursor = previous?.document === document;
    this.ranges.follow(document, edits);
    this.offers.greyText.edited(document, edits);
    if (hasCursor) {
      const offset = edits.reduce(cursorAfter, previous.offset);
      this.begin({ document, offset, selects: previous.selects }, isNextEdit ? "nextEdit" : "edit");
      this.awaitsCursor = !isNextEdit;
      if (!isNextEdit) this.nextEdit = undefined;
    }
    this.emit("edit", { document, edits, caretBefore: previous, isNextEdit });
    if (hasCursor) this.announce(previous);
  }

  /**
   * `isByKey` tells typing from taking a word of the grey text. `isOvertaken` says that another key is already waiting,
   * so that no model starts on this one.
   */
  moved(caret: Caret | undefined, isByKey = false, isOvertaken = false): void {
    const previous = this.current;
    const followsEdit = this.awaitsCursor && caret?.document === previous?.document;
    this.awaitsCursor = false;
    this.offers.greyText.cursorMoved(caret, isByKey);
    if (!this.isAt(caret)) {
      const isByNextEdit = caret?.document.uri === this.nextEdit?.uri && caret?.offset === this.nextEdit?.cursorAt;
      this.begin(caret, isByNextEdit ? "nextEdit" : followsEdit ? "edit" : "move");
      if (isByNextEdit && !this.nextEdit?.replacement) this.nextEdit = undefined;
      if (!followsEdit) this.offers.listItem = undefined;
      this.announce(previous);
    }
    if (this.current && followsEdit && isByKey && !isOvertaken) this.emit("typed", this.current);
  }

  /** The editor asks for a suggestion. Only these requests reveal the selected item of the IntelliSense list. */
  requested({ isExplicit, listItem, ...caret }: SuggestionRequest): Keystroke {
    if (!this.isAt(caret)) this.moved(caret);
    const previous = this.current as Keystroke;
    this.offers.listItem = listItem;
    if (!isExplicit && isSameItem(listItem, previous.listItem)) {
      this.offers.update();
      return previous;
    }
    this.begin(caret, isExplicit ? "request" : previous.cause, listItem);
    this.announce(previous);
    return this.current as Keystroke;
  }

  /** Escape has closed the list and the grey text. */
  escaped(): void {
    const previous = this.current;
    this.offers.listItem = undefined;
    this.offers.greyText.hide();
    this.begin(previous, "escape");
    this.announce(previous);
  }

  /** A next edit's Tab is about to make `replacement`, or only to jump, and will leave the cursor at `cursorAt`. */
  expectNextEdit(uri: string, cursorAt: number, replacement?: Replacement): void {
    this.nextEdit = { uri, cursorAt, replacement };
  }

  /**
   * Makes all work for the current keystroke stale with no key pressed, since the settings or the models have changed.
   */
  renew(): void {
    const previous = this.current;
    if (!previous) return;
    this.begin(previous, previous.cause, previous.listItem);
    this.announce(previous);
  }

  /** The current keystroke, if nothing but `renew` has happened since `earlier`. */
  renewalOf(earlier: Keystroke): Keystroke | undefined {
    const { current } = this;
    const isSame =
      current?.version === earlier.version && current.cause === earlier.cause && current.listItem === earlier.listItem;
    return isSame && this.isAt(earlier) ? current : undefined;
  }

  isAt(caret: Caret | undefined): boolean {
    const { current } = this;
    return (
      caret?.document === current?.document &&
      caret?.document.version === current?.version &&
      caret?.offset === current?.offset &&
      caret?.selects === current?.selects
    );
  }

  private begin(caret: Caret | undefined, cause: Keystroke["cause"], listItem?: Replacement): void {
    const superseded = this.stale;
    this.stale = new AbortController();
    if (caret) {
      const { document, offset, selects } = caret;
      this.current = {
        document,
        offset,
        selects,
        version: document.version,
        cause,
        listItem,
        signal: this.stale.signal,
      };
    } else this.current = undefined;
    superseded.abort(SUPERSEDED);
  }

  private announce(previous: Keystroke | undefined): void {
    this.emit("keystroke", this.current, previous);
    this.offers.update();
  }

  /** A key of the user's may come between a next edit's Tab and its edit, so the text is compared. */
  private completesNextEdit(document: Document, edits: readonly Edit[]): boolean {
    const { nextEdit } = this;
    if (nextEdit?.uri !== document.uri || !nextEdit.replacement) return false;
    const { start, end, text } = nextEdit.replacement;
    nextEdit.replacement = undefined;
    const growth = edits.reduce((sum, edit) => sum + edit.text.length - edit.removedLength, 0);
    return growth === text.length - (end - start) && document.slice(start, start + text.length) === text;
  }
}

function isSameItem(a: Replacement | undefined, b: Replacement | undefined): boolean {
  return a?.start === b?.start && a?.end === b?.end && a?.text === b?.text;
}

/** Made once, since an error costs a stack trace, and every key aborts. */
const SUPERSEDED = new DOMException("Another key came first.", "AbortError");
