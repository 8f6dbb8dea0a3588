// Applies the exclusions to the editor's files.
import * as vscode from "vscode";
import { exclusionIn, mayBeContext, type Exclusion, type Workspace } from "../../features/privacy/exclusions";
import type { Files } from "../../protocol/files";
import { diskFiles } from "../../storage/diskFiles";
import { openDocument, providedFiles } from "./providedFiles";
import { readExcludedGlobs } from "./settings";
import { notebookOf } from "./snapshot";

export async function exclusionOf(uri: vscode.Uri): Promise<Exclusion | undefined> {
  const file = notebookOf(uri)?.uri ?? uri;
  const exclusion = await exclusionIn(workspaceAround(file), pathOf(file));
  const document = openDocument(uri);
  if (!document) return exclusion;
  // A link may have been removed or pointed elsewhere, while the editor still holds the text that it led to.
  if (exclusion === "secret") secretVersions.set(document, document.version);
  else if (!document.isDirty && secretVersions.get(document) !== document.version) secretVersions.delete(document);
  return secretVersions.has(document) ? "secret" : exclusion;
}

/** What is in the editor, saved or not, or else on disk. Undefined for a file that is missing, huge or private. */
export async function contextText(uri: vscode.Uri): Promise<string | undefined> {
  const text = await readText(uri);
  if (text === undefined || (await exclusionOf(uri))) return undefined;
  return (await mayBeContext(workspaceAround(uri), pathOf(uri))) ? text : undefined;
}

function workspaceAround(uri: vscode.Uri): Workspace {
  const roots = (vscode.workspace.workspaceFolders ?? [])
    .map((folder) => folder.uri)
    .filter(({ scheme, authority }) => scheme === uri.scheme && authority === uri.authority);
  const folders = roots.map(pathOf);
  const isProvided = roots.length > 0 || vscode.workspace.fs.isWritableFileSystem(uri.scheme);
  return {
    folders,
    files: uri.scheme === "file" ? diskFiles : isProvided ? providedFiles(uri, folders) : NO_FILES,
    globsOf: (folder) => readExcludedGlobs(roots.find((root) => pathOf(root) === folder) ?? uri),
  };
}

function pathOf(uri: vscode.Uri): string {
  return uri.scheme === "file" ? uri.fsPath : uri.path;
}

async function readText(uri: vscode.Uri): Promise<string | undefined> {
  const open = openDocument(uri);
  try {
    const isLarge = open && open.offsetAt(new vscode.Position(open.lineCount, 0)) > MAX_FILE_BYTES;
    if (open && !isLarge) return open.getText();
    const { type, size } = await vscode.workspace.fs.stat(uri);
    if (!(type & vscode.FileType.File) || size > MAX_FILE_BYTES) return undefined;
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  } catch {
    return undefined;
  }
}

/** An untitled document, or an old version from Git, has only its name. */
const NO_FILES: Files = { trail: (path) => Promise.resolve([path]), read: () => Promise.resolve(undefined), env: {} };
const secretVersions = new WeakMap<vscode.TextDocument, number>();
const MAX_FILE_BYTES = 200_000;
