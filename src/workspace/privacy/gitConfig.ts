// Reads the two Git settings that bear on what is ignored, from all the files in which Git looks for them.
import { dirname, join } from "pathe";
import picomatch from "picomatch/posix";
import type { Files } from "../../protocol/files";
import { pathFrom, type GitFolders } from "./repository";

export async function ignoreSettings(
  repository: GitFolders | undefined,
  files: Files,
): Promise<{ excludesFile?: string; ignoresCase: boolean }> {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, GIT_CONFIG_NOSYSTEM } = files.env;
  const configHome = XDG_CONFIG_HOME || (HOME && join(HOME, ".config"));
  const fromHome = (path: string): string => path.replace(/^~(?=\/)/, HOME ?? "~");

  async function entriesAt(path: string | undefined, depth = 0): Promise<Entry[]> {
    if (!path || depth > MAX_INCLUDE_DEPTH || ++filesRead > MAX_FILES) return [];
    const entries: Entry[] = [];
    for (const [key, value] of parse((await files.read(path)) ?? "")) {
      const condition = /^includeif\.(.*)\.path$/.exec(key)?.[1];
      const includes = condition === undefined ? key === "include.path" : await holds(condition, dirname(path));
      if (!includes) entries.push([key, value]);
      else
        for (const entry of await entriesAt(pathFrom(dirname(path), fromHome(value)), depth + 1)) entries.push(entry);
    }
    return entries;
  }

  async function holds(condition: string, folder: string): Promise<boolean> {
    const [, kind, pattern] = /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.+)/.exec(condition) ?? [];
    if (!repository || !pattern) return false;
    const matches = (texts: readonly string[], glob: string): boolean =>
      texts.some((text) => picomatch(glob.replace(/\/$/, "/**"), { dot: true, nocase: kind === "gitdir/i" })(text));
    if (kind === "onbranch") return matches([repository.head.replace("ref: refs/heads/", "").trim()], pattern);
    if (kind?.startsWith("gitdir")) {
      const glob = pattern.startsWith("./") ? join(folder, pattern) : pathFrom("**", fromHome(pattern));
      return matches([repository.gitDir], glob);
    }
    const own = parse((await files.read(join(repository.commonDir, "config"))) ?? "");
    const urls = own.flatMap(([key, value]) => (/^remote\..*\.url$/.test(key) ? value : []));
    return matches(urls, pattern);
  }

  let filesRead = 0;
  const paths = [
    isTrue(GIT_CONFIG_NOSYSTEM) ? undefined : (GIT_CONFIG_SYSTEM ?? "/etc/gitconfig"),
    GIT_CONFIG_GLOBAL ?? [configHome && join(configHome, "git/config"), HOME && join(HOME, ".gitconfig")],
    repository && [join(repository.commonDir, "config"), join(repository.gitDir, "config.worktree")],
  ].flat();
  const config = new Map((await Promise.all(paths.map((path) => entriesAt(path)))).flat());
  const excludesFile = config.get("core.excludesfile") ?? (configHome && join(configHome, "git/ignore"));
  return {
    excludesFile: excludesFile ? pathFrom(repository?.root ?? "/", fromHome(excludesFile)) : undefined,
    ignoresCase: !repository || isTrue(config.get("core.ignorecase")),
  };
}

type Entry = readonly [key: string, value: string];

/** Keys are spelled as `git config --list` prints them. */
function parse(text: string): Entry[] {
  let section = "";
  const lines = text.replace(/\\\r?\n/g, "").split("\n");
  return lines.flatMap((line): Entry[] => {
    const [header = "", name, subsection] = /^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]/.exec(line) ?? [];
    if (name) section = name.toLowerCase() + (subsection === undefined ? "" : `.${unquoted(subsection)}`);
    const [, key, value = "true"] = SETTING.exec(line.slice(header.length)) ?? [];
    return key ? [[`${section}.${key.toLowerCase()}`, unquoted(value.trim())]] : [];
  });
}

function unquoted(text: string): string {
  return text.replace(/\\(.)|"/g, "$1");
}

function isTrue(value = ""): boolean {
  return /^(?:true|yes|on|1)$/i.test(value);
}

/** The value ends where a comment starts outside quotes. */
const SETTING = /^\s*([a-z][\w-]*)(?:\s*=((?:[^"\\#;]|\\.|"(?:[^"\\]|\\.)*")*))?/i;
const MAX_INCLUDE_DEPTH = 10;
/** A file that includes itself a few times would otherwise be read millions of times. */
const MAX_FILES = 100;
