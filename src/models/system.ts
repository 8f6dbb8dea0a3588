// Whether llama.cpp's binaries can run on this system at all, which is worth knowing before gigabytes are downloaded.
import { release } from "node:os";
import { Problem } from "../protocol/problem";

export interface System {
  readonly platform: string;
  /** The version that this process runs on, which inside a Snap is not the distribution's. */
  readonly glibc?: string;
  readonly isSnap: boolean;
  /** The kernel's release. macOS 14 has Darwin 23. */
  readonly release?: string;
}

export function thisSystem(): System {
  const { platform, env } = process;
  if (platform !== "linux") return { platform, isSnap: false, release: release() };
  // Otherwise the report looks up the name of every open socket.
  const report = Object.assign(process.report, { excludeNetwork: true });
  const { header } = report.getReport() as { header: { glibcVersionRuntime?: string } };
  return {
    platform,
    glibc: header.glibcVersionRuntime,
    isSnap: env.SNAP !== undefined && process.execPath.startsWith(env.SNAP),
  };
}

export function refuseUnusableSystem({ platform, glibc, isSnap, release = "" }: System = thisSystem()): void {
  const darwin = platform === "darwin" ? Number.parseInt(release) : Infinity;
  if (darwin < MIN_DARWIN)
    throw new Problem(`The engine needs macOS 14 or later, and this is macOS ${darwin > 19 ? darwin - 9 : 10}.`, {
      code: "system-unsupported",
      remedy: 'Update macOS, or connect to a server such as Ollama and set draftline.draftModel to "none".',
    });
  if (platform !== "linux" || (glibc && glibc.localeCompare(MIN_GLIBC, "en", { numeric: true }) >= 0)) return;
  const has = glibc ? `has ${glibc}` : "has another C library";
  throw new Problem(
    `The engine needs glibc ${MIN_GLIBC} or later, and this ${isSnap ? "Snap package" : "system"} ${has}.`,
    {
      code: "system-unsupported",
      remedy: isSnap
        ? "Install the .deb, .rpm or archive in place of the Snap."
        : "Use Ubuntu 22.04, Debian 12, RHEL 9 or something newer.",
    },
  );
}

const MIN_GLIBC = "2.34";
const MIN_DARWIN = 23;
