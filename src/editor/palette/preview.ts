// The diff editor in which an answer appears. Its right side is a read-only page of ours; the document is not touched.
import * as vscode from "vscode";

export const PREVIEW_SCHEME = "draftline-preview";

export class Preview implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private page: { readonly uri: vscode.Uri; readonly text: () => string } | undefined;
  private refreshing: NodeJS.Timeout | undefined;
  private opened = 0;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return uri.toString() === this.page?.uri.toString() ? this.page.text() : "";
  }

  /** The page takes the file's name, and with it the file's highlighting. */
  async open(title: string, path: string, original: vscode.Uri | undefined, text: () => string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: PREVIEW_SCHEME, path: `/${path}`, query: `${++this.opened}` });
    this.page = { uri, text };
    await vscode.commands.executeCommand("vscode.diff", original ?? uri.with({ query: "empty" }), uri, title, {
      preview: false,
    });
  }

  get isOpen(): boolean {
    return this.tabs().length > 0;
  }

  /** At most ten times a second, since the editor compares the two sides anew each time. */
  refresh(): void {
    this.refreshing ??= setTimeout(() => {
      this.refreshing = undefined;
      if (this.page) this.changes.fire(this.page.uri);
    }, 100);
  }

  async close(): Promise<void> {
    const tabs = this.tabs();
    this.page = undefined;
    await vscode.window.tabGroups.close(tabs);
  }

  private tabs(): vscode.Tab[] {
    const isOurs = ({ input }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputTextDiff && input.modified.toString() === this.page?.uri.toString();
    return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOurs));
  }
}
