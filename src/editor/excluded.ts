// Applies the exclusions to the editor's files.
import { LRUCache } from "lru-cache";
import * as vscode from "vscode";
import { globMatcher, isGitIgnored, isSecret } from "../completion/exclusions";
import { readExcludedGlobs } from "./settings";
import { notebookOf, projectPath } from "./snapshot";

export function exclusionOf(uri: vscode.Uri): Promise<"secret" | "excluded" | undefined> {
  return Promise.resolve(byName(uri));
}

function byName(uri: vscode.Uri): "secret" | "excluded" | undefined {
  const file = notebookOf(uri)?.uri ?? uri;
  // Within a project only the relative path counts: the folders above it could be called anything.
  const path = vscode.workspace.getWorkspaceFolder(file) ? projectPath(file) : file.path;
  if (isSecret(file.path)) return "secret";
  const globs = readExcludedGlobs(file);
  const rooted = globs.filter((glob) => glob.startsWith("/"));
  return matcherFor(globs)(path) || matcherFor(rooted)(file.path) ? "excluded" : undefined;
}

/** Only files of the workspace that are neither excluded nor ignored by Git. */
export async function mayBeContext(uri: vscode.Uri): Promise<boolean> {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder || (await exclusionOf(uri))) return false;
  const root = (await repositoryAround(folder.uri)) ?? folder.uri;
  const path = uri.path.slice(root.path.length).replace(/^\//, "");
  return !(await isGitIgnored(path, (rules) => readText(vscode.Uri.joinPath(root, rules))));
}

/** The workspace may be one folder of a repository, whose ignore files lie above it. */
async function repositoryAround(folder: vscode.Uri): Promise<vscode.Uri | undefined> {
  const hasGit = await vscode.workspace.fs.stat(vscode.Uri.joinPath(folder, ".git")).then(Boolean, () => false);
  const parent = vscode.Uri.joinPath(folder, "..");
  return hasGit ? folder : parent.path === folder.path ? undefined : repositoryAround(parent);
}

/** What is in the editor, saved or not, or else on disk. Undefined for a file that is missing, huge or a link. */
export async function readText(uri: vscode.Uri): Promise<string | undefined> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  try {
    const isLarge = open && open.offsetAt(new vscode.Position(open.lineCount, 0)) > MAX_FILE_BYTES;
    if (open && !isLarge) return open.getText();
    const { type, size } = await vscode.workspace.fs.stat(uri);
    if (type !== vscode.FileType.File || size > MAX_FILE_BYTES) return undefined;
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  } catch {
    return undefined;
  }
}

function matcherFor(globs: readonly string[]): (path: string) => boolean {
  return matchers.memo(JSON.stringify(globs), { context: globs });
}

const matchers = new LRUCache<string, (path: string) => boolean, readonly string[]>({
  max: 8,
  memoMethod: (_key, _stale, { context }) => globMatcher(context),
});
const MAX_FILE_BYTES = 200_000;
