// Tells the session what happens in the editor.
import * as vscode from "vscode";
import type { Edit } from "../../protocol/edits";
import type { Session } from "../../session/session";
import { caretIn, lineEndsChanged, viewOf, writableSchemes } from "./documents";
import { EmojiCursor } from "./emojiCursor";

export function followEditor(session: Session, secrets: vscode.SecretStorage): vscode.Disposable {
  const emojiCursor = new EmojiCursor();
  function moved(isByKey = false): void {
    const editor = vscode.window.activeTextEditor;
    session.typing.moved(editor && caretIn(editor), isByKey);
  }
  moved();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => moved()),
    vscode.window.onDidChangeTextEditorSelection((change) => {
      if (change.textEditor !== vscode.window.activeTextEditor) return;
      // The editor hides the grey text when an extension moves the cursor.
      if (emojiCursor.correct(change)) session.suggestions.emit("askAgain");
      else moved(change.kind === vscode.TextEditorSelectionChangeKind.Keyboard);
    }),
    vscode.workspace.onDidChangeTextDocument((change) => {
      emojiCursor.noteChange(change, session.typing.offers.greyText.isOnScreen);
      const edits = writableSchemes().includes(change.document.uri.scheme) ? editsOf(change) : [];
      if (edits.length > 0) session.typing.edited(viewOf(change.document), edits);
    }),
    // This is also how the editor says that a document's language has changed.
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document === vscode.window.activeTextEditor?.document) session.languageChanged();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["draftline", "editor.inlineSuggest"].some((section) => change.affectsConfiguration(section)))
        session.settingsChanged((name) => change.affectsConfiguration(`draftline.${name}`));
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => session.settingsChanged()),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      // The editor hides its grey text when it loses the focus, and does not say so.
      if (!focused) session.typing.offers.greyText.hide();
      session.focusChanged();
    }),
    secrets.onDidChange(() => session.secretsChanged()),
  );
}

function editsOf({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Edit[] {
  const isUndoOrRedo = reason !== undefined;
  const edits = contentChanges.map(({ rangeOffset, rangeLength, text }) => ({
    offset: rangeOffset,
    removedLength: rangeLength,
    text,
  }));
  const all = lineEndsChanged(document) && edits.length === 0 ? lineEndEdits(document) : edits;
  return all.map((edit) => ({ ...edit, isUndoOrRedo }));
}

/** The editor reports a change between CRLF and LF with no edits, though it moves every offset after the first line. */
function lineEndEdits(document: vscode.TextDocument): Edit[] {
  const isCrlf = document.eol === vscode.EndOfLine.CRLF;
  return Array.from({ length: document.lineCount - 1 }, (_, line) => ({
    offset: document.offsetAt(document.lineAt(line).range.end),
    removedLength: isCrlf ? 0 : 1,
    text: isCrlf ? "\r" : "",
  }));
}
