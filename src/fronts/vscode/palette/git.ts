// The staged diff, the log and the commit message box, through the built-in Git extension.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { badInput } from "../../../protocol/problem";
import { STAGED_DIFF_ARGUMENTS } from "../../../commands/commands";

/** The little that is used of the Git extension's exports. */
interface GitExtension {
  readonly enabled: boolean;
  getAPI(version: 1): {
    readonly git: { readonly path: string };
    readonly repositories: readonly GitApiRepository[];
    getRepository(uri: vscode.Uri): GitApiRepository | null;
  };
}

export interface GitApiRepository {
  readonly rootUri: vscode.Uri;
  readonly inputBox: { value: string };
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
export async function findRepository(root?: vscode.Uri): Promise<GitApiRepository | undefined> {
  const git = await gitExtension()?.activate();
  const api = git?.enabled ? git.getAPI(1) : undefined;
  if (!api?.repositories.length) {
    throw badInput("No Git repository can be reached from here.", "Open a folder that is under Git.");
  }
  const known = root ? api.getRepository(root) : api.repositories.length === 1 ? api.repositories[0] : undefined;
  const choices = api.repositories.map((repository) => ({ label: repository.rootUri.path, repository }));
  return known ?? (await vscode.window.showQuickPick(choices, { title: "Which repository?" }))?.repository;
}

/** The Git extension's own diff follows the user's configuration, which may colour it or hand it to another tool. */
export async function stagedDiff({ rootUri }: GitApiRepository): Promise<string> {
  const program = gitExtension()?.exports.getAPI(1).git.path ?? "git";
  const options = { cwd: rootUri.fsPath, maxBuffer: MAX_DIFF_MB * 1e6 };
  try {
    return (await promisify(execFile)(program, STAGED_DIFF_ARGUMENTS, options)).stdout;
  } catch (error) {
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")
      throw badInput(
        `The staged changes are over ${MAX_DIFF_MB} MB.`,
        "Stage the large files after the message is written.",
      );
    const cause = stderr.split("\n")[0] || String(code);
    throw badInput(`Git could not list the staged changes: ${cause}`, 'Check that "git diff --cached" works there.');
  }
}

function gitExtension(): vscode.Extension<GitExtension> | undefined {
  return vscode.workspace.isTrusted ? vscode.extensions.getExtension<GitExtension>("vscode.git") : undefined;
}

const MAX_DIFF_MB = 50;
