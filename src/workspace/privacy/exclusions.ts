// Which files Draftline keeps away from, judged by every path that names a file while its links are followed.
import { normalize } from "pathe";
import type { Files } from "../../protocol/files";
import { isGitIgnored } from "./gitIgnore";
import { pathWithin } from "./paths";
import { isSecret } from "./secrets";

export type Exclusion = keyof typeof EXCLUSIONS;

export const EXCLUSIONS = {
  secret: "This file looks as if it holds secrets, so no model reads it.",
  excluded: "This file matches draftline.exclude.",
};

export interface Workspace {
  readonly files: Files;
  readonly folders: readonly string[];
  /** The user's exclusions for one of `folders`, or for a file that lies in none. */
  globsOf(folder?: string): readonly string[];
}

/** Why no model may see the file, or undefined. A link that cannot be followed could lead to any secret. */
export async function exclusionIn(workspace: Workspace, path: string): Promise<Exclusion | undefined> {
  const trail = await trailIn(workspace, path);
  return trail ? exclusionAlong(trail, workspace) : "secret";
}

/** True only for a file that really lies in the workspace, and is neither excluded nor ignored by Git. */
export async function mayBeContext(workspace: Workspace, path: string): Promise<boolean> {
  const trail = await trailIn(workspace, path);
  if (trail?.at(-1)?.root === undefined || (await exclusionAlong(trail, workspace))) return false;
  const ignored = trail.map(async ({ path, root }) => root !== undefined && isGitIgnored(path, root, workspace.files));
  return !(await Promise.all(ignored)).includes(true);
}

/** One of a file's paths, and the workspace folder that holds it. `root` is that folder as this path spells it. */
interface Place {
  readonly path: string;
  readonly folder?: string;
  readonly root?: string;
}

/** The places of every path that names the file. A path that lies in several folders has a place in each. */
async function trailIn({ files, folders }: Workspace, path: string): Promise<Place[] | undefined> {
  // A folder may itself have been opened through a link.
  const rootsOf = async (folder: string): Promise<Required<Omit<Place, "path">>[]> =>
    ((await files.trail(folder)) ?? [folder]).map((root) => ({ folder, root: normalize(root) }));
  const [trail, roots] = await Promise.all([files.trail(path), Promise.all(folders.map(rootsOf))]);
  return trail?.map(normalize).flatMap((path): Place[] => {
    const holders = roots.flat().filter(({ root }) => pathWithin(root, path) !== undefined);
    return holders.length > 0 ? holders.map((holder) => ({ ...holder, path })) : [{ path }];
  });
}

async function exclusionAlong(trail: readonly Place[], workspace: Workspace): Promise<Exclusion | undefined> {
  if (trail.some(({ path, root }) => isSecret(path, root))) return "secret";
  for (const { path, root, folder = trail[0]?.folder } of trail) {
    const globs = workspace.globsOf(folder);
    if (globs.length === 0) continue;
    // Most users have no globs, and need not wait for the library at start-up.
    const { matchesAny } = await import("./globs");
    if (matchesAny(globs, path, pathWithin(root, path), workspace.files.env.HOME)) return "excluded";
  }
  return undefined;
}
