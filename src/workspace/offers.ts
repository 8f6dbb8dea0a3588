// What is on the screen at the cursor, and so which one thing a press of Tab would take.
import { EventEmitter } from "node:events";
import type { Replacement } from "../protocol/edits";
import { isInIndentation } from "./document";
import { GreyText } from "./greyText";
import type { Keystroke } from "./keystroke";

/** "answer" is a command's answer that is drawn in place. */
export type TabOwner = "list" | "greyText" | "answer" | "nextEdit" | "editor";

export class Offers extends EventEmitter<{ change: [] }> {
  readonly greyText = new GreyText();
  /** The selected item of the IntelliSense list, as the editor last reported it. */
  listItem: Replacement | undefined;
  private lastTypedItem = "";
  private hasNextEdit = false;
  private hasAnswerAtCursor = false;
  private announced = "";

  constructor(private readonly keystroke: () => Keystroke | undefined) {
    super();
    this.greyText.on("change", () => this.update());
  }

  /** Follows the order of the editor's key bindings. Only the owner may show a hint that names Tab. */
  get tabOwner(): TabOwner {
    if (this.listItem && !this.isListItemTyped) return "list";
    if (this.greyText.isOnScreen) return "greyText";
    if (this.hasAnswerAtCursor) return "answer";
    return this.hasNextEdit && !this.wantsIndent ? "nextEdit" : "editor";
  }

  /** Tab on an item that is typed out already would seem to do nothing, so the list then does not own Tab. */
  get isListItemTyped(): boolean {
    const { listItem } = this;
    const keystroke = this.keystroke();
    if (!listItem || keystroke?.offset !== listItem.start + listItem.text.length) return false;
    return keystroke.document.slice(listItem.start, keystroke.offset) === listItem.text;
  }

  /** The editor learns late that another item has been selected. Taking that item changes the word before the cursor. */
  get followsTypedItem(): boolean {
    const { document, offset = 0 } = this.keystroke() ?? {};
    return document?.slice(Math.max(0, offset - this.lastTypedItem.length), offset) === this.lastTypedItem;
  }

  /** With only blanks before the cursor, Tab indents, unless a next edit's own Tab put the cursor there. */
  get wantsIndent(): boolean {
    const keystroke = this.keystroke();
    return keystroke !== undefined && keystroke.cause !== "nextEdit" && isInIndentation(keystroke);
  }

  offerNextEdit(isOnOffer: boolean): void {
    this.hasNextEdit = isOnOffer;
    this.update();
  }

  offerAnswer(isAtCursor: boolean): void {
    this.hasAnswerAtCursor = isAtCursor;
    this.update();
  }

  /** Emits `change` if `tabOwner` or `isListItemTyped` has changed. */
  update(): void {
    if (this.listItem && this.isListItemTyped) this.lastTypedItem = this.listItem.text;
    const state = `${this.tabOwner} ${this.isListItemTyped}`;
    if (state === this.announced) return;
    this.announced = state;
    this.emit("change");
  }
}
