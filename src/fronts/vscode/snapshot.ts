// Copies a bounded window of a document, so that a key costs the same in any size of file.
import * as vscode from "vscode";
import { SNAPSHOT_CHARS, type Snapshot } from "../../features/completion/anchor";

export function takeSnapshot(document: vscode.TextDocument, position: vscode.Position): Snapshot {
  const offset = document.offsetAt(position);
  // One more than is needed, since a position cannot lie between a CR and its LF.
  const start = document.positionAt(Math.max(0, offset - SNAPSHOT_CHARS.before - 1));
  const end = document.positionAt(offset + SNAPSHOT_CHARS.after + 1);
  const cells = neighbouringCells(document);
  return {
    uri: document.uri.toString(),
    path: projectPath(document.uri),
    languageId: document.languageId,
    offset,
    before: cells.before + document.getText(new vscode.Range(start, position)),
    after: document.getText(new vscode.Range(position, end)) + cells.after,
  };
}

/** The document as it will be once the item that is selected in the IntelliSense list has been taken. */
export function withListItem(document: vscode.TextDocument, { range, text }: vscode.SelectedCompletionInfo): Snapshot {
  const { before, after, offset, ...rest } = takeSnapshot(document, range.start);
  return {
    ...rest,
    before: before + text,
    after: after.slice(document.getText(range).length),
    offset: offset + text.length,
  };
}

export function projectPath(uri: vscode.Uri): string {
  const file = notebookOf(uri)?.uri ?? uri;
  const isInProject = vscode.workspace.getWorkspaceFolder(file) !== undefined;
  return isInProject ? vscode.workspace.asRelativePath(file, false) : file.path.slice(file.path.lastIndexOf("/") + 1);
}

export function notebookOf({ scheme, path }: vscode.Uri): vscode.NotebookDocument | undefined {
  return scheme === "vscode-notebook-cell"
    ? vscode.workspace.notebookDocuments.find(({ uri }) => uri.path === path)
    : undefined;
}

/** The cells in the same language, as far as the window reaches. Their outputs are left out. */
function neighbouringCells(document: vscode.TextDocument): { before: string; after: string } {
  const cells = (notebookOf(document.uri)?.getCells() ?? [])
    .map((cell) => cell.document)
    .filter(({ languageId }) => languageId === document.languageId);
  const index = cells.indexOf(document);
  const gap = document.eol === vscode.EndOfLine.CRLF ? "\r\n\r\n" : "\n\n";
  let [before, after] = ["", ""];
  for (let i = index - 1; i >= 0 && before.length < SNAPSHOT_CHARS.before; i--) {
    before = `${cells[i]?.getText().slice(-SNAPSHOT_CHARS.before)}${gap}${before}`;
  }
  for (let i = index + 1; i < cells.length && after.length < SNAPSHOT_CHARS.after; i++) {
    after += `${gap}${cells[i]?.getText().slice(0, SNAPSHOT_CHARS.after)}`;
  }
  return { before, after };
}
