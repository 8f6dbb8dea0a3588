// The suggestion that is shown as grey text. The editor reports only a whole accept, so all else is told from its
// edits.
import { EventEmitter } from "node:events";
import type { Edit } from "../protocol/edits";
import type { Suggestion } from "../protocol/suggestion";
import { isInIndentation, type Caret, type Document } from "./document";

/** Identifies one suggestion while the user types through it, though the editor asks for it anew after each key. */
export interface Appearance {
  readonly languageId: string;
}

/** What one edit added at the grey text. */
export interface Addition {
  readonly document: Document;
  readonly offset: number;
  readonly text: string;
  /** How much of the text the document had already, such as a closing bracket that was stepped over. */
  readonly replacedLength: number;
}

interface GreyTextEvents {
  change: [];
  /** Not emitted for a suggestion beside the IntelliSense list, where Tab is usually meant for the list's item. */
  shown: [Appearance];
  /** Tab is reported twice, as a part and then as the whole. Only the first report carries the addition. */
  taken: [Appearance, extent: "part" | "whole", Addition | undefined];
}

interface Showing {
  readonly appearance: Appearance;
  readonly document: Document;
  offset: number;
  /** What is left of each alternative that the user has followed so far. */
  rests: readonly Suggestion[];
  isBeingTaken: boolean;
  /**
   * What the last edit added. Only the cursor's event, which follows the edit, says whether the text was typed or
   * taken.
   */
  added?: Addition;
}

export class GreyText extends EventEmitter<GreyTextEvents> {
  private onScreen: Showing | undefined;
  /**
   * The last suggestion at the cursor itself. It is followed even while the list hides it, so that it is counted only
   * once.
   */
  private atCursor: Showing | undefined;
  private lastEdit: { readonly appearance: Appearance; addition: Addition | undefined } | undefined;

  get isOnScreen(): boolean {
    return this.onScreen !== undefined;
  }

  /** Beside the list, the suggestion starts at `offset` only once the list's item has been taken. */
  show(document: Document, offset: number, offered: readonly Suggestion[], isBesideList: boolean): void {
    // A closing bracket that the editor inserted meanwhile may have changed the end of the text.
    const isAlike = ({ text: rest }: Suggestion): boolean =>
      rest !== "" && offered.some(({ text }) => text.startsWith(rest) || rest.startsWith(text));
    const same = this.showingsIn(document).find((showing) => showing.offset === offset && showing.rests.some(isAlike));
    const continued = same ?? (isBesideList ? this.atCursor : undefined);
    const appearance = continued?.appearance ?? { languageId: document.languageId };
    this.onScreen = { appearance, document, offset, rests: offered, isBeingTaken: false };
    if (!isBesideList) {
      this.atCursor = this.onScreen;
      this.emit("shown", appearance);
    }
    this.emit("change");
  }

  hide(): void {
    this.onScreen = undefined;
    this.emit("change");
  }

  /** The rest of a suggestion that is being taken by words or lines. Asking a model anew could give another text. */
  restBeingTaken({ document, offset }: Caret): Suggestion[] {
    const { onScreen } = this;
    const isHere = onScreen?.document === document && onScreen.offset === offset;
    return isHere && onScreen.isBeingTaken ? onScreen.rests.filter(({ text }) => text !== "") : [];
  }

  edited(document: Document, edits: readonly Edit[]): void {
    for (const edit of edits) {
      for (const showing of this.showingsIn(document)) {
        showing.added = additionTo(showing, edit);
        const takesListItem = edit.offset + edit.text.length === showing.offset;
        if (!showing.added && !takesListItem) this.drop(showing);
      }
      const { added, appearance } = this.onScreen ?? {};
      this.lastEdit =
        added?.document === document && appearance
          ? { appearance, addition: added }
          : {
              appearance: { languageId: document.languageId },
              addition: { document, offset: edit.offset, text: edit.text, replacedLength: edit.removedLength },
            };
    }
  }

  cursorMoved(caret: Caret | undefined, isByKey: boolean): void {
    for (const showing of new Set([this.onScreen, this.atCursor])) {
      if (!showing || (showing.document === caret?.document && showing.offset === caret.offset)) continue;
      if (showing.document === caret?.document) this.advance(showing, caret.offset, isByKey);
      else this.drop(showing);
    }
  }

  /** The editor reports a whole accept after the edit that inserted the text. */
  acceptedWhole(): void {
    this.reportTaken("whole");
    this.lastEdit = undefined;
    this.atCursor = undefined;
    this.hide();
  }

  /** Whether a suggestion that was followed to its end held more back. */
  get hasMore(): boolean {
    return this.onScreen?.rests.some(({ hasMore }) => hasMore) ?? false;
  }

  private advance(showing: Showing, cursor: number, isByKey: boolean): void {
    const { added, document, offset } = showing;
    if (added?.offset !== offset) return this.drop(showing);
    // A typed bracket comes with its closing one, which stays ahead of the cursor.
    const passed = isByKey ? added.text.slice(0, Math.max(0, cursor - offset)) : added.text;
    const followed = showing.rests.filter((rest) => passed !== "" && rest.text.startsWith(passed));
    if (followed.length === 0) return this.drop(showing);
    showing.offset += passed.length;
    showing.rests = followed.map((rest) => ({
      ...rest,
      text: rest.text.slice(passed.length),
      replaceAfter: Math.max(0, rest.replaceAfter - added.replacedLength),
    }));
    // Before grey text that begins with indentation, Tab only indents.
    const onlyIndents =
      !showing.isBeingTaken && /^[ \t]+$/.test(passed) && isInIndentation({ document, offset: showing.offset });
    showing.isBeingTaken = !isByKey && !onlyIndents && showing === this.onScreen;
    if (showing.isBeingTaken) this.reportTaken("part");
  }

  private reportTaken(extent: "part" | "whole"): void {
    const { lastEdit } = this;
    if (!lastEdit) return;
    const { appearance, addition } = lastEdit;
    lastEdit.addition = undefined;
    this.emit("taken", appearance, extent, addition);
  }

  private showingsIn(document: Document): Showing[] {
    return [...new Set([this.onScreen, this.atCursor])].filter((each): each is Showing => each?.document === document);
  }

  private drop(showing: Showing): void {
    if (this.atCursor === showing) this.atCursor = undefined;
    if (this.onScreen === showing) this.hide();
  }
}

/** Undefined for an edit elsewhere. In taking a suggestion, the editor writes again the part that was typed already. */
function additionTo({ document, offset }: Showing, edit: Edit): Addition | undefined {
  const rewritten = offset - edit.offset;
  if (edit.isUndoOrRedo || rewritten < 0 || rewritten > edit.removedLength) return undefined;
  return { document, offset, text: edit.text.slice(rewritten), replacedLength: edit.removedLength - rewritten };
}
