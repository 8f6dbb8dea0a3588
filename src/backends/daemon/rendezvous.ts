// Where a user's windows find their supervisor, and how exactly one is elected when several start together.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { link, lstat, mkdir, readdir, readFile, readlink, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { connect, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { dataDirectory } from "../../storage/dataDirectory";
import { hasCode } from "../../storage/problems";

export class Rendezvous {
  private readonly own = `${randomBytes(6).toString("hex")}.sock`;

  /** Rejects if anyone but this user could reach into the folder. */
  static async open(folder = defaultFolder()): Promise<Rendezvous> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (!IS_WINDOWS) {
      const stats = await lstat(folder);
      if (!stats.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0)
        throw new Error(`${folder} is not a folder that only you can open`);
      if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) throw new Error(`${folder} is too long a path for a socket`);
    }
    return new Rendezvous(folder, await secretIn(folder));
  }

  private constructor(
    readonly folder: string,
    readonly secret: string,
  ) {}

  /** Undefined if no supervisor is alive. */
  async connect(): Promise<Socket | undefined> {
    return connectTo(IS_WINDOWS ? this.pipe : this.slot(await this.highestSlot()));
  }

  /** Stands for election, and returns whether `server` won and is now the server that windows reach. */
  async claim(server: Server): Promise<boolean> {
    const { own } = this;
    try {
      await once(server.listen(IS_WINDOWS ? this.pipe : join(this.folder, own)), "listening");
    } catch (error) {
      if (hasCode(error, "EADDRINUSE", "EACCES")) return false;
      throw error;
    }
    return IS_WINDOWS || this.publish(own);
  }

  /** Whether a new window would still reach the server that was given to `claim`. */
  isStillClaimed(): Promise<boolean> {
    const check = async (): Promise<boolean> =>
      IS_WINDOWS
        ? (await readFile(join(this.folder, "secret"), "utf8")) === this.secret
        : basename(await realpath(this.slot(await this.highestSlot()))) === this.own;
    return check().catch((error: unknown) => !hasCode(error, "ENOENT"));
  }

  /**
   * A dead socket cannot be replaced safely, since another process may have replaced it a moment ago. So the highest
   * numbered link counts, and a successor creates the next number, which only one process can do.
   */
  private async publish(own: string): Promise<boolean> {
    for (;;) {
      const last = await this.highestSlot();
      const rival = await connectTo(this.slot(last));
      rival?.destroy();
      if (rival) return false;
      if (!(await created(symlink(own, this.slot(last + 1))))) continue;
      // The number may have been free only because a later winner had cleared it away.
      if ((await this.highestSlot()) === last + 1) return this.clearBelow(last + 1).then(() => true);
      await rm(this.slot(last + 1), { force: true });
    }
  }

  private async clearBelow(winner: number): Promise<void> {
    for (const number of (await this.slots()).filter((slot) => slot < winner)) {
      const socket = await readlink(this.slot(number)).catch(() => undefined);
      const living = await connectTo(this.slot(number));
      living?.destroy();
      if (living) continue;
      if (socket) await rm(join(this.folder, socket), { force: true });
      await rm(this.slot(number), { force: true });
    }
  }

  private async slots(): Promise<number[]> {
    return (await readdir(this.folder)).filter((name) => /^\d+$/.test(name)).map(Number);
  }

  private async highestSlot(): Promise<number> {
    return Math.max(0, ...(await this.slots()));
  }

  private slot(number: number): string {
    return join(this.folder, String(number));
  }

  private get pipe(): string {
    return `\\\\.\\pipe\\draftline-${createHash("sha256").update(this.secret).digest("hex").slice(0, 32)}`;
  }
}

const IS_WINDOWS = process.platform === "win32";
/** macOS allows 103 bytes for the whole path. */
const MAX_FOLDER_BYTES = 84;

function defaultFolder(): string {
  if (IS_WINDOWS) return join(dataDirectory(), "run");
  return join(process.env.XDG_RUNTIME_DIR || tmpdir(), `draftline-${process.getuid?.()}`);
}

export async function secretIn(folder: string): Promise<string> {
  const path = join(folder, "secret");
  // Written under another name first, so that nobody reads it half-written.
  const fresh = `${path}.${randomBytes(6).toString("hex")}`;
  await writeFile(fresh, randomBytes(32).toString("hex"), { mode: 0o600 });
  await created(link(fresh, path)).finally(() => rm(fresh));
  return readFile(path, "utf8");
}

function created(creation: Promise<void>): Promise<boolean> {
  return creation.then(
    () => true,
    (error: unknown) => {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    },
  );
}

async function connectTo(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ECONNREFUSED", "ECONNRESET")) return undefined;
    throw error;
  }
}
