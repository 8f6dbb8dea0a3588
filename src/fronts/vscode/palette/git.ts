// The staged diff, the log and the commit message box, through the built-in Git extension.
import * as vscode from "vscode";
import { badInput } from "../../../protocol/problem";

/** The little that is used of the Git extension's exports. */
interface GitExtension {
  readonly enabled: boolean;
  getAPI(version: 1): {
    readonly repositories: readonly Repository[];
    getRepository(uri: vscode.Uri): Repository | null;
  };
}

export interface Repository {
  readonly rootUri: vscode.Uri;
  readonly inputBox: { value: string };
  diff(staged: boolean): Promise<string>;
  log(options: { maxEntries: number }): Promise<{ message: string }[]>;
}

/** Git's exports are missing when it runs on another host, and in Restricted Mode. */
export function watchGit(): vscode.Disposable {
  const update = (): void =>
    void vscode.commands.executeCommand("setContext", "draftline.canReachGit", gitExtension() !== undefined);
  update();
  return vscode.extensions.onDidChange(update);
}

/** `root` is given when the command comes from a repository's own title bar. */
export async function findRepository(root?: vscode.Uri): Promise<Repository | undefined> {
  const git = await gitExtension()?.activate();
  const api = git?.enabled ? git.getAPI(1) : undefined;
  if (!api?.repositories.length) {
    throw badInput("No Git repository can be reached from here.", "Open a folder that is under Git.");
  }
  const known = root ? api.getRepository(root) : api.repositories.length === 1 ? api.repositories[0] : undefined;
  const choices = api.repositories.map((repository) => ({ label: repository.rootUri.path, repository }));
  return known ?? (await vscode.window.showQuickPick(choices, { title: "Which repository?" }))?.repository;
}

function gitExtension(): vscode.Extension<GitExtension> | undefined {
  return vscode.workspace.isTrusted ? vscode.extensions.getExtension<GitExtension>("vscode.git") : undefined;
}
