// Finds the Git repository around a file by reading Git's files. Running Git could execute a folder's configuration.
import { isAbsolute, join, normalize } from "pathe";
import { foldersAbove, type Files } from "../../protocol/files";
import { inSlice } from "../../time/slices";

export interface GitFolders {
  /** The top of the working tree. */
  readonly root: string;
  /** Git's folder for this working tree, and the one that all worktrees share. */
  readonly gitDir: string;
  readonly commonDir: string;
  readonly head: string;
}

/** The repositories that hold the path, the nearest first. */
export async function repositoriesAround(path: string, files: Files): Promise<GitFolders[]> {
  const found = await Promise.all(foldersAbove(normalize(path)).map((folder) => repositoryAt(folder, files)));
  return found.filter((repository) => repository !== undefined);
}

export function pathFrom(folder: string, path: string): string {
  return isAbsolute(path) ? normalize(path) : join(folder, path);
}

async function repositoryAt(root: string, files: Files): Promise<GitFolders | undefined> {
  if (await inSlice(() => files.stamp(join(root, ".git")) === undefined)) return undefined;
  // In a worktree or a submodule, `.git` is a file that points to the folder.
  const pointer = (await files.read(join(root, ".git")))?.replace(/^gitdir: /, "").trim();
  const gitDir = pathFrom(root, pointer ?? ".git");
  const [head, common] = await Promise.all(["HEAD", "commondir"].map((name) => files.read(join(gitDir, name))));
  return head === undefined ? undefined : { root, gitDir, commonDir: pathFrom(gitDir, common?.trim() ?? "."), head };
}
