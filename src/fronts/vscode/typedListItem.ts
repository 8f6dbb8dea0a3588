// Tab on a list item that is typed out already would seem to do nothing, so there it takes what we offer too.
import * as vscode from "vscode";
import { contextKey } from "./contextKey";
import { registerCommands } from "./notice";

export class TypedListItem implements vscode.Disposable {
  /** With it the window needs no answer from us, and a key that follows Tab at once cannot get in between. */
  private readonly setIsTyped = contextKey("listItemIsTyped");
  private lastChange: { readonly place: string; readonly line: string; readonly isRewrite: boolean } | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => this.followChange(event)),
    // The flag is set 50 ms or more after a key. A Tab that comes sooner takes the item, and then asks here.
    registerCommands({ _ifItemWasTyped: (id: string) => this.runIfRewritten(id) }),
  );

  /** The editor names the selected item only when it asks for a suggestion. */
  select(document: vscode.TextDocument, item: vscode.SelectedCompletionInfo | undefined): void {
    this.setIsTyped(item !== undefined && document.getText(item.range) === item.text);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async runIfRewritten(commandId: string): Promise<void> {
    const { lastChange } = this;
    if (!lastChange?.isRewrite) return;
    // The window's answer comes behind any key that followed Tab, which must not be written over.
    await vscode.commands.executeCommand("noop");
    if (lastChange === this.lastChange) await vscode.commands.executeCommand(commandId);
  }

  private followChange({ document, contentChanges: [change] }: vscode.TextDocumentChangeEvent): void {
    if (!change || document !== vscode.window.activeTextEditor?.document) return;
    const { lineNumber, text: line } = document.lineAt(change.range.start.line);
    const before = this.lastChange;
    const place = `${document.uri.toString()} ${lineNumber}`;
    const isRewrite = change.rangeLength === change.text.length && place === before?.place && line === before.line;
    this.lastChange = { place, line, isRewrite };
    this.setIsTyped(false);
  }
}
