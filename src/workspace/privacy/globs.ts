// Matches paths against the entries of `draftline.exclude`, however the user may have meant them.
import QuickLRU from "quick-lru";
import { normalize } from "pathe";
import picomatch from "picomatch/posix";

/**
 * `relative` is the path within the project. Only absolute globs see the folders above, which could be called anything.
 */
export function matchesAny(globs: readonly string[], path: string, relative = path, home = ""): boolean {
  const absolute = globs.filter((glob) => ABSOLUTE.test(glob)).map((glob) => glob.replace(/^(?:~|\$HOME)/, () => home));
  return globMatcher(globs)(relative) || globMatcher(absolute)(path);
}

/** Each glob only adds: a leading "!" has no meaning, so no list can undo another. */
export function globMatcher(globs: readonly string[]): Matcher {
  const key = JSON.stringify(globs);
  const matcher = matchers.get(key) ?? compile(globs);
  matchers.set(key, matcher);
  return matcher;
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

const ABSOLUTE = /^\s*(?:~|\$HOME|[a-z]:)?[\\/]/i;
const matchers = new QuickLRU<string, Matcher>({ maxSize: 16 });
