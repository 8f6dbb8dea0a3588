// Installs a conda-forge program for tests and benchmarks, once per user.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import which from "which";
import { DEV_CACHE } from "./devCache";

/** Returns the prefix of an environment that holds `spec`: one or more packages, separated by spaces. */
export async function condaEnvironment(name: string, spec: string): Promise<string> {
  const prefix = path.join(DEV_CACHE, "conda", name);
  // Written last, so that an interrupted install or a changed spec starts again.
  const receipt = path.join(prefix, "installed-spec.txt");
  if (existsSync(receipt) && (await readFile(receipt, "utf8")) === spec) return prefix;

  const micromamba = await which(process.env.MAMBA_EXE ?? "micromamba", { nothrow: true });
  if (!micromamba) {
    throw new Error(
      `${name} is installed with micromamba, which is not on PATH. Install micromamba and run this again.`,
    );
  }
  console.error(`Installing ${spec} in ${prefix}...`);
  await rm(prefix, { recursive: true, force: true });
  const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  const install = spawn(micromamba, ["create", ...options, ...spec.split(/\s+/)], { stdio: ["ignore", 2, 2] });
  const [exitCode] = await once(install, "exit");
  if (exitCode !== 0) throw new Error(`micromamba could not install ${spec}; its output is above.`);
  await writeFile(receipt, spec);
  return prefix;
}
