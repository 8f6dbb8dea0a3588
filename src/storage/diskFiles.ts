// This computer's own files, for telling which of them are private.
import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import type { Files } from "../protocol/files";

export const diskFiles: Files = {
  // Synchronous: a few system calls are cheaper than a turn of the event loop, and leave nothing to cache.
  trail(path) {
    try {
      return Promise.resolve([...new Set(followLinks(isAbsolute(path) ? path : process.cwd() + sep + path))]);
    } catch {
      return Promise.resolve(undefined);
    }
  },
  async read(path) {
    try {
      const entry = await stat(path);
      return entry.isFile() && entry.size <= MAX_FILE_BYTES
        ? new TextDecoder().decode(await readFile(path))
        : undefined;
    } catch {
      return undefined;
    }
  },
  stamp(path) {
    try {
      const entry = statSync(path, { throwIfNoEntry: false });
      return entry?.isFile() ? `${entry.ino} ${entry.size} ${entry.mtimeMs} ${entry.ctimeMs}` : entry && "no file";
    } catch {
      return undefined;
    }
  },
  get env() {
    return { HOME: homedir(), ...process.env };
  },
};

/** One link at a time, since `realpath` would not tell that the middle of a chain is called `.env`. */
function followLinks(path: string, linksLeft = MAX_LINKS): string[] {
  const { root } = parse(path);
  const names = path.slice(root.length).split(sep === "/" ? "/" : /[\\/]/);
  let reached = root;
  for (const [i, name] of names.entries()) {
    reached = join(reached, name);
    const entry = lstatSync(reached, { throwIfNoEntry: false });
    if (!entry || (entry.isFile() && i < names.length - 1)) return [resolve(path)];
    if (!entry.isSymbolicLink()) continue;
    if (linksLeft === 0) throw new Error(`The links at ${path} form a loop.`);
    const target = readlinkSync(reached);
    const start = isAbsolute(target) ? target : dirname(reached) + sep + target;
    return [resolve(path), ...followLinks([start, ...names.slice(i + 1)].join(sep), linksLeft - 1)];
  }
  return [reached, systemSpelling(reached)];
}

/** Undoes Windows's short names and substituted drives. On some RAM disks and shares that fails, so the path stays. */
function systemSpelling(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

const MAX_LINKS = 40;
const MAX_FILE_BYTES = 5_000_000;
