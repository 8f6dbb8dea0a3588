// Copies a bounded window of a document, so that a key costs the same in any size of file.
import * as vscode from "vscode";
import { SNAPSHOT_CHARS, type Snapshot } from "../completion/anchor";

export function takeSnapshot(document: vscode.TextDocument, position: vscode.Position): Snapshot {
  const offset = document.offsetAt(position);
  // One more than is needed, since a position cannot lie between a CR and its LF.
  const start = document.positionAt(Math.max(0, offset - SNAPSHOT_CHARS.before - 1));
  const end = document.positionAt(offset + SNAPSHOT_CHARS.after + 1);
  return {
    uri: document.uri.toString(),
    path: projectPath(document.uri),
    languageId: document.languageId,
    offset,
    before: document.getText(new vscode.Range(start, position)),
    after: document.getText(new vscode.Range(position, end)),
  };
}

export function projectPath(uri: vscode.Uri): string {
  const isInProject = vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  return isInProject ? vscode.workspace.asRelativePath(uri, false) : uri.path.slice(uri.path.lastIndexOf("/") + 1);
}
