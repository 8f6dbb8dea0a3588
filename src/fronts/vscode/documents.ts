// The editor's documents and cursors, as the session sees them.
import * as vscode from "vscode";
import type { Caret, Document } from "../../workspace/document";
import type { Span } from "../../protocol/edits";

export function viewOf(document: vscode.TextDocument): Document {
  const view = views.get(document) ?? new DocumentView(document);
  views.set(document, view);
  return view;
}

/** Whether the document's line ends have changed since the last call, or since the session first saw the document. */
export function lineEndsChanged(document: vscode.TextDocument): boolean {
  const view = views.get(document);
  if (!view || view.lastEol === document.eol) return false;
  view.lastEol = document.eol;
  return true;
}

export function caretIn({ document, selection, selections }: vscode.TextEditor): Caret {
  const selects = selections.length > 1 ? "several-cursors" : selection.isEmpty ? undefined : "selection";
  return { document: viewOf(document), offset: document.offsetAt(selection.active), selects };
}

export function spanOf(document: vscode.TextDocument, { start, end }: vscode.Range): Span {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}

export function rangeOf(document: vscode.TextDocument, { start, end }: Span): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

/** The whole lines of a span. A selection of whole lines ends at the start of the next line, which is left out. */
export function linesOf(document: vscode.TextDocument, span: Span): vscode.Range {
  const { start, end } = rangeOf(document, span);
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return new vscode.Range(start.with({ character: 0 }), document.lineAt(last).range.end);
}

/** For after a click on a link, a button or the status bar, each of which takes the keyboard. */
export function focusEditor(): Thenable<unknown> {
  return vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
}

export function openDocument(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

/** The group that has the document's tab. */
export function columnOf({ uri }: vscode.TextDocument): vscode.ViewColumn {
  const holds = ({ input }: vscode.Tab): boolean =>
    (input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook) && input.uri.path === uri.path;
  const { activeTabGroup, all } = vscode.window.tabGroups;
  return [activeTabGroup, ...all].find(({ tabs }) => tabs.some(holds))?.viewColumn ?? vscode.ViewColumn.One;
}

/** Listed, since a catch-all would offer code in output panes, Git's old versions and the commit message box. */
export function writableSchemes(): string[] {
  const ofWorkspace = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  return [...new Set(["file", "untitled", "vscode-remote", "vscode-notebook-cell", ...ofWorkspace])];
}

/** The notebook's URI for a notebook's cell, and otherwise the URI itself. */
export function fileOf(uri: vscode.Uri): vscode.Uri {
  return notebookOf(uri)?.uri ?? uri;
}

export function projectPath(uri: vscode.Uri): string {
  const file = fileOf(uri);
  const isInProject = vscode.workspace.getWorkspaceFolder(file) !== undefined;
  return isInProject ? vscode.workspace.asRelativePath(file, false) : file.path.slice(file.path.lastIndexOf("/") + 1);
}

const views = new WeakMap<vscode.TextDocument, DocumentView>();

class DocumentView implements Document {
  readonly uri: string;
  lastEol: vscode.EndOfLine;

  constructor(private readonly document: vscode.TextDocument) {
    this.uri = document.uri.toString();
    this.lastEol = document.eol;
  }

  get path(): string {
    return projectPath(this.document.uri);
  }

  get languageId(): string {
    return this.document.languageId;
  }

  get eol(): string {
    return this.document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n";
  }

  get version(): number {
    return this.document.version;
  }

  get isDirty(): boolean {
    // A cell is never dirty itself.
    return (notebookOf(this.document.uri) ?? this.document).isDirty;
  }

  get obstacle(): Document["obstacle"] {
    const { document } = this;
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    const isDiffOriginal = input instanceof vscode.TabInputTextDiff && input.original.toString() === this.uri;
    if (isDiffOriginal || !writableSchemes().includes(document.uri.scheme)) return "pane";
    return vscode.workspace.getConfiguration("editor", document).get("inlineSuggest.enabled")
      ? undefined
      : "editor-off";
  }

  get neighbours(): Document["neighbours"] {
    const cells = notebookOf(this.document.uri)
      ?.getCells()
      .map((cell) => viewOf(cell.document));
    return cells && { before: cells.slice(0, cells.indexOf(this)), after: cells.slice(cells.indexOf(this) + 1) };
  }

  slice(start: number, end = Number.MAX_SAFE_INTEGER): string {
    return this.document.getText(rangeOf(this.document, { start, end }));
  }
}

function notebookOf({ scheme, path }: vscode.Uri): vscode.NotebookDocument | undefined {
  return scheme === "vscode-notebook-cell"
    ? vscode.workspace.notebookDocuments.find(({ uri }) => uri.path === path)
    : undefined;
}
