// Whether Git's ignore rules cover a file.
import { join } from "pathe";
import type { Files } from "../../protocol/files";
import { inSlice } from "../../time/slices";
import { ignoreSettings } from "./gitConfig";
import { compiledRules, type RuleGroup } from "./ignoreRules";
import { pathWithin } from "./paths";
import { repositoriesAround, type GitFolders } from "./repository";

/**
 * `project` is the workspace folder that holds the file. Outside any repository, the project counts as a repository.
 */
export async function isGitIgnored(path: string, project: string, files: Files): Promise<boolean> {
  let inner = path;
  for (const repository of await repositoriesAround(path, files)) {
    if (await ignores(repository.root, inner, repository, files)) return true;
    // An outer repository judges a nested repository's folder as a whole, but never the project's own folder.
    if (!pathWithin(project, repository.root)) return false;
    inner = repository.root;
  }
  return ignores(project, inner, undefined, files);
}

/** A folder's `path` ends with a slash. */
async function ignores(root: string, path: string, repository: GitFolders | undefined, files: Files): Promise<boolean> {
  const { excludesFile, ignoresCase } = await ignoreSettings(repository, files);
  const names = pathWithin(root, path)?.split(/(?<=\/)/) ?? [];
  if (names.includes(".git/")) return true;

  // From the weakest to the strongest, each with the depth of the folder that its rules are relative to.
  const sources = [
    { depth: 0, file: excludesFile },
    { depth: 0, file: repository && join(repository.commonDir, "info/exclude") },
    ...names.map((_name, depth) => ({ depth, file: join(root, ...names.slice(0, depth), ".gitignore") })),
  ];
  const levels = await Promise.all(
    sources.map(async ({ depth, file }) => {
      const text = file && (await files.read(file));
      const groups = text ? await compiledRules(text, ignoresCase) : [];
      return groups.map((rules): Level => ({ depth, rules }));
    }),
  );
  // Nothing comes back from inside an ignored folder, so each folder on the way is judged in turn.
  for (let reached = 1; reached <= names.length; reached++)
    if (await ignoresLastName(names.slice(0, reached), levels.flat())) return true;
  return false;
}

interface Level {
  readonly depth: number;
  rules: RuleGroup;
}

/** The folders on the way to the last name are known not to be ignored. */
async function ignoresLastName(names: readonly string[], levels: readonly Level[]): Promise<boolean> {
  let isIgnored = false;
  for (const level of levels.filter(({ depth }) => depth < names.length)) {
    const path = names.slice(level.depth).join("");
    const { ignored, unignored } = await inSlice(() => level.rules.test(path));
    if (ignored || unignored) isIgnored = ignored;
    // A stronger rule may yet let this folder in. The library would not know, and would ignore all that is inside it.
    if (ignored) level.rules = level.rules.lettingInFolders(names.length - level.depth);
  }
  return isIgnored;
}
