// Files that only the editor can reach: those of a remote or a virtual workspace.
import * as vscode from "vscode";
import { foldersAbove, type Files } from "../../protocol/files";
import { openDocument } from "./documents";

/** The file system that holds `uri`. It can tell that a path is a link, but never where the link leads. */
export function providedFiles(uri: vscode.Uri, folders: readonly string[]): Files {
  const at = (path: string): vscode.Uri => uri.with({ path: path.replace(/^(?!\/)/, "/") });
  const mayBeLink = (path: string): Thenable<boolean> =>
    vscode.workspace.fs.stat(at(path)).then(
      ({ type }) => (type & vscode.FileType.SymbolicLink) !== 0,
      (error: vscode.FileSystemError) => error.code !== "FileNotFound",
    );

  async function trail(path: string): Promise<string[] | undefined> {
    // The way to a workspace folder is the user's own choice, links and all.
    const steps = [`${path}/`, ...foldersAbove(path)].filter(
      (step) => step !== "/" && !folders.some((folder) => `${folder}/`.startsWith(step)),
    );
    const links = await Promise.all(steps.map((step) => mayBeLink(step.slice(0, -1))));
    return links.includes(true) ? undefined : [path];
  }

  return {
    trail: (path) => (path === uri.path ? untilReloaded(uri, () => trail(path)) : trail(path)),
    read: async (path) =>
      vscode.workspace.fs.readFile(at(path)).then(
        (bytes) => new TextDecoder().decode(bytes),
        () => undefined,
      ),
    stamp: ruleFilesStamp,
    // The other computer's environment is out of reach, but a project usually lies in its user's home.
    env: { HOME: /^\/(?:root|(?:home|Users)\/[^/]+)(?=\/)/.exec(uri.path)?.[0] },
  };
}

/** One stamp for all files, since asking after each would cost a key a trip over the network. */
function ruleFilesStamp(): string {
  if (!ruleWatcher) {
    ruleWatcher = vscode.workspace.createFileSystemWatcher("**/{.gitignore,.git/config,.git/HEAD,.git/info/exclude}");
    const count = (): void => void ruleChanges++;
    ruleWatcher.onDidCreate(count);
    ruleWatcher.onDidChange(count);
    ruleWatcher.onDidDelete(count);
  }
  // The editor watches nothing outside the workspace, where the user's global rules are.
  return `${ruleChanges} ${Math.floor(Date.now() / UNWATCHED_MS)}`;
}

let ruleWatcher: vscode.FileSystemWatcher | undefined;
let ruleChanges = 0;
const UNWATCHED_MS = 60_000;

type Trail = Promise<string[] | undefined>;

/**
 * Caches a dirty document's trail, to spare each key a trip over the network. Such a document is not reloaded, so it
 * takes no text from a new link.
 */
async function untilReloaded(uri: vscode.Uri, ask: () => Trail): Trail {
  const document = openDocument(uri.toString());
  if (!document?.isDirty) return ask();
  reloads ??= vscode.workspace.onDidChangeTextDocument(({ document }) => document.isDirty || trails.delete(document));
  const asking = trails.get(document) ?? ask();
  trails.set(document, asking);
  const trail = await asking;
  if (!trail) trails.delete(document);
  return trail;
}

const trails = new WeakMap<vscode.TextDocument, Trail>();
let reloads: vscode.Disposable | undefined;
