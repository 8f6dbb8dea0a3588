// Offers the completer's suggestions as ghost text, and tells it where the cursor rests.
import * as vscode from "vscode";
import type { Snapshot } from "../completion/anchor";
import { REST_MS } from "../completion/answer";
import type { Completer } from "../completion/completer";
import type { EngineService } from "../service/engineService";
import { isEnabled, readCompleterOptions } from "./settings";
import { takeSnapshot } from "./snapshot";

export function offerCompletions(completer: Completer, service: EngineService): vscode.Disposable {
  const isActive = (document: vscode.TextDocument): boolean => service.state.kind === "ready" && isEnabled(document);

  // The editor's cancellation is ignored: it comes on every key, and the completer knows which runs are still of use.
  async function provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.InlineCompletionItem[]> {
    if (!isActive(document)) return [];
    const { suggestion } = await completer.suggest(takeSnapshot(document, position), readCompleterOptions(document));
    if (!suggestion) return [];
    const range = new vscode.Range(position, position.translate(0, suggestion.replaceAfter));
    return [new vscode.InlineCompletionItem(suggestion.text, range)];
  }

  let resting: NodeJS.Timeout | undefined;
  function onCursorMoved(): void {
    clearTimeout(resting);
    resting = setTimeout(() => {
      const editor = vscode.window.activeTextEditor;
      const isUsable = editor && vscode.window.state.focused && vscode.languages.match(SELECTOR, editor.document) > 0;
      if (!isUsable || !isActive(editor.document)) return completer.stop();
      completer.rest(takeSnapshot(editor.document, editor.selection.active), readCompleterOptions(editor.document));
    }, REST_MS);
  }
  service.on("state", onCursorMoved);

  return vscode.Disposable.from(
    vscode.languages.registerInlineCompletionItemProvider(SELECTOR, { provideInlineCompletionItems }),
    vscode.window.onDidChangeTextEditorSelection(onCursorMoved),
    vscode.window.onDidChangeActiveTextEditor(onCursorMoved),
    vscode.window.onDidChangeWindowState(onCursorMoved),
    new vscode.Disposable(() => clearTimeout(resting)),
  );
}

/** Asks the editor to come back for an answer that was too late, if the cursor is still where it was asked for. */
export function showLateAnswer({ uri, offset }: Snapshot): void {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.toString() !== uri || editor.document.offsetAt(editor.selection.active) !== offset) return;
  void vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
}

const SELECTOR = ["file", "untitled", "vscode-remote", "vscode-vfs", "vscode-notebook-cell"].map((scheme) => ({
  scheme,
}));
