// The one file of daily totals that all windows share. It changes only under a lock, and only as a whole.
import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { exclusively } from "./exclusively";
import { hasCode } from "./problems";
import { formatStored, parseStored, STORE_VERSION, type Stored } from "./statisticsFormat";

export class StatisticsFile {
  readonly #folder: string;
  readonly #path: string;

  constructor(dataDirectory: string) {
    this.#folder = join(dataDirectory, "statistics", `v${STORE_VERSION}`);
    this.#path = join(this.#folder, "totals.json");
  }

  async read(): Promise<Stored> {
    const stored = await this.#parse();
    return stored === "damaged" ? this.update((fresh) => fresh) : stored;
  }

  async update(change: (stored: Stored) => Stored): Promise<Stored> {
    await mkdir(this.#folder, { recursive: true });
    let changed = EMPTY;
    const waiting = { signal: AbortSignal.timeout(LONGEST_WAIT_MS), onWait: () => Promise.resolve() };
    await exclusively(this.#path, waiting, async (lockHeld) => {
      const stored = await this.#parse();
      lockHeld.throwIfAborted();
      if (stored === "damaged") await this.#setAside();
      changed = change(stored === "damaged" ? EMPTY : stored);
      await writeFileAtomic(this.#path, formatStored(changed), { mode: 0o600 });
    }).catch((cause: unknown) => {
      const isAboutLock = hasCode(cause, "ABORT_ERR", "download-failed");
      throw isAboutLock ? new Error("Another window is holding the file.", { cause }) : cause;
    });
    return changed;
  }

  /** The path of the last damaged file, unless it was set aside before `since`. */
  async lastSetAside(since = ""): Promise<string | undefined> {
    const name = (await this.#setAsideNames()).at(-1);
    // The "~" sorts after the random part, so a file that the reset itself set aside is not reported.
    return name && name > `${setAsidePrefix(since)}${since && "~"}` ? join(this.#folder, name) : undefined;
  }

  /** Throws for a file that cannot be read or is from a newer version. Neither is damaged, so neither is set aside. */
  async #parse(): Promise<Stored | "damaged"> {
    const text = await readFile(this.#path, "utf8").catch(unlessMissing);
    const stored = text === undefined ? EMPTY : parseStored(text);
    if (stored === "newer") throw new Error("A newer version of Draftline wrote them, so they are left as they are.");
    return stored;
  }

  async #setAside(): Promise<void> {
    const older = await this.#setAsideNames();
    const name = `${setAsidePrefix(new Date().toISOString())}-${randomUUID().slice(0, 8)}.json`;
    await rename(this.#path, join(this.#folder, name));
    for (const old of older.slice(0, 1 - MAX_SET_ASIDE)) await rm(join(this.#folder, old), { force: true });
  }

  async #setAsideNames(): Promise<string[]> {
    const names = (await readdir(this.#folder).catch(unlessMissing)) ?? [];
    return names.filter((name) => /^damaged-\d{8}T\d{9}Z-\w{8}\.json$/.test(name)).sort();
  }
}

function setAsidePrefix(isoTime: string): string {
  return `damaged-${isoTime.replace(/\W/g, "")}`;
}

function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}

const EMPTY: Stored = { days: [] };
/** Long enough for the lock of a window that crashed to go stale. */
const LONGEST_WAIT_MS = 20_000;
const MAX_SET_ASIDE = 5;
