// Matches paths against the entries of `draftline.exclude`, however the user may have meant them.
import { LRUCache } from "lru-cache";
import { normalize } from "pathe";
import picomatch from "picomatch/posix";

/** Each glob only adds: a leading "!" has no meaning, so no list can undo another. */
export function globMatcher(globs: readonly string[]): Matcher {
  return matchers.memo(JSON.stringify(globs), { context: globs });
}

export function isAbsoluteGlob(glob: string): boolean {
  return /^\s*(?:~|\$HOME|[a-z]:)?[\\/]/i.test(glob);
}

type Matcher = (path: string) => boolean;

function compile(globs: readonly string[]): Matcher {
  const patterns = new Set(
    globs
      .flatMap((entry) => [entry, ...entry.replaceAll(", ", ",").split(/,(?![^{]{0,200}\})/)])
      .flatMap(readingsOf)
      .flatMap((glob) => [`**/${glob}`, `**/${glob}/**`]),
  );
  const matches = picomatch([...patterns], { dot: true, nocase: true, nonegate: true });
  return (path) => matches(path.normalize().replace(/^\/+/, ""));
}

/**
 * A backslash may be an escape or Windows's separator, and a bracket may be syntax or part of a name, as in
 * `app/(admin)/[id]`. To exclude too much is the lesser harm, so every reading counts.
 */
function readingsOf(entry: string): string[] {
  const glob = entry.trim().normalize();
  if (glob === "") return [];
  const spelled = glob.replace(/^\$\{workspaceFolder\}/, "./").replace(/\*\*(?=[^/\\*])/g, "**/*");
  // Any folder may be the one that a path leads up to, or that it names as the project itself.
  const path = normalize(spelled)
    .replace(/^(?:\.\.\/)+/, "")
    .replace(/^\.\/?$/, "*");
  const literals = [/[()]/g, /[()[\]]/g, /[()[\]{}!@+|"]/g].map((marks) => path.replace(marks, "\\$&"));
  return [glob, path, ...literals].map((each) => each.replace(/^\.?\/|\/$/g, "")).filter((each) => each !== "");
}

const matchers = new LRUCache<string, Matcher, readonly string[]>({
  max: 16,
  memoMethod: (_key, _stale, { context }) => compile(context),
});
