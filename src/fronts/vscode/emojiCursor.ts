// When the editor takes grey text, it counts each emoji as one UTF-16 unit and not two, and leaves the cursor short.
import * as vscode from "vscode";

export class EmojiCursor {
  private taken: { readonly document: vscode.TextDocument; readonly end: number; readonly emojis: number } | undefined;

  noteChange({ document, contentChanges: [change] }: vscode.TextDocumentChangeEvent, hasGreyText: boolean): void {
    if (!change) return;
    const emojis = hasGreyText ? (change.text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0) : 0;
    this.taken = emojis > 0 ? { document, end: change.rangeOffset + change.text.length, emojis } : undefined;
  }

  /** Moves the cursor to where it belongs, and says whether that was needed. */
  correct({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): boolean {
    const { taken } = this;
    // A move by a key, the mouse or another extension has a `kind`. The editor's own move after taking grey text has
    // none.
    if (kind !== undefined || taken?.document !== textEditor.document) return false;
    const shortBy = taken.end - taken.document.offsetAt(textEditor.selection.active);
    // A cursor that lands inside an emoji is moved back by one more unit.
    if (shortBy <= 0 || shortBy > taken.emojis + 1) return false;
    const end = taken.document.positionAt(taken.end);
    this.taken = undefined;
    textEditor.selection = new vscode.Selection(end, end);
    return true;
  }
}
