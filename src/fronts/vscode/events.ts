// Tells the session what happens in the editor.
import * as vscode from "vscode";
import type { Session } from "../../session/session";
import { caretIn, viewOf, writableSchemes } from "./documents";

export function followEditor(session: Session, secrets: vscode.SecretStorage): vscode.Disposable {
  function moved(isByKey = false): void {
    const editor = vscode.window.activeTextEditor;
    session.caretMoved(editor && caretIn(editor), isByKey);
  }
  moved();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => moved()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (textEditor === vscode.window.activeTextEditor) moved(kind === vscode.TextEditorSelectionChangeKind.Keyboard);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      if (contentChanges.length === 0 || !writableSchemes().includes(document.uri.scheme)) return;
      const isUndoOrRedo = reason !== undefined;
      const edits = contentChanges.map(({ rangeOffset, rangeLength, text }) => ({
        offset: rangeOffset,
        removedLength: rangeLength,
        text,
        isUndoOrRedo,
      }));
      session.edited(viewOf(document), edits);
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
    vscode.window.onDidChangeWindowState(() => session.focusChanged()),
    secrets.onDidChange(() => session.secretsChanged()),
  );
}
