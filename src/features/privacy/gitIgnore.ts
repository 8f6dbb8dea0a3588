// Whether Git's ignore rules cover a file.
import { join } from "pathe";
import type { Files } from "../../protocol/files";
import { ignoreSettings } from "./gitConfig";
import { pathWithin } from "./paths";
import { repositoriesAround, type Repository } from "./repository";

/** `project` is the workspace folder that holds the file. Outside any repository it stands in for one. */
export async function isGitIgnored(path: string, project: string, files: Files): Promise<boolean> {
  let inner = path;
  for (const repository of await repositoriesAround(path, files)) {
    if (await ignores(repository.root, inner, repository, files)) return true;
    // The repository around a nested one has a say on its folder as a whole, and none on the project's own.
    if (!pathWithin(project, repository.root)) return false;
    inner = repository.root;
  }
  return ignores(project, inner, undefined, files);
}

/** A folder's `path` ends with a slash. */
async function ignores(root: string, path: string, repository: Repository | undefined, files: Files): Promise<boolean> {
  const { default: ignore } = await import("ignore");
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
      const text = (file && (await files.read(file))) ?? "";
      return { depth, rules: ignore({ ignorecase: ignoresCase, allowRelativePaths: true }).add(text) };
    }),
  );
  // Nothing comes back from inside an ignored folder, so each folder on the way is judged in turn.
  for (let reached = 1; reached <= names.length; reached++) {
    const above = levels.filter(({ depth }) => depth < reached);
    const verdicts = above.map(({ depth, rules }) => rules.test(names.slice(depth, reached).join("")));
    if (verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored) return true;
    // The library would judge this folder again, unaware that a stronger file may have let it in.
    for (const { depth, rules } of above) rules.add(`!/${"*/".repeat(reached - depth)}`);
  }
  return false;
}
