// Gets any platform's back end at the library's exact version: from node_modules, or else through npm.
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { extract } from "tar";
import { binariesIn, libraryVersion } from "./backEnds.mjs";
import { readJson } from "./readJson.mjs";

/** Returns the folder of its binaries. A download is unpacked under `scratch`, which the caller deletes. */
export async function obtainBackEnd(name: string, scratch: string): Promise<string> {
  const location = `node_modules/@node-llama-cpp/${name}`;
  const installed = binariesIn(location, name);
  if (installed) return installed;

  const spec = `@node-llama-cpp/${name}@${libraryVersion()}`;
  const folder = mkdtempSync(path.join(scratch, `${name}-`));
  const tarball = download(spec, folder);
  checkHash(spec, tarball, readJson("package-lock.json").packages[location]?.integrity);
  await extract({ file: tarball, cwd: folder, strip: 1 });
  const binaries = binariesIn(folder, name);
  if (!binaries)
    throw new Error(`What npm fetched as ${spec} does not hold that version's binaries. ${CHECK_REGISTRY}`);
  return binaries;
}

const CHECK_REGISTRY = "Check the registry in your npm configuration.";

// npm itself fetches it, so the user's registry, proxy, credentials and cache all apply.
function download(spec: string, folder: string): string {
  console.error(`Fetching ${spec}...`);
  const args = ["pack", spec, "--pack-destination", folder, "--loglevel=error"];
  const { status, stderr, error } = spawn.sync("npm", args, { encoding: "utf8" });
  const [tarball] = readdirSync(folder);
  if (status === 0 && tarball) return path.join(folder, tarball);
  throw new Error(
    `${error?.message ?? stderr.trim()}\n\nnpm could not fetch ${spec}. ` +
      `No other version will do, since a back end must match node-llama-cpp. ${CHECK_REGISTRY}`,
  );
}

function checkHash(spec: string, tarball: string, locked: string | undefined): void {
  if (!locked) return console.error(`package-lock.json has no hash for ${spec}, so only npm's own check was made.`);
  const actual = `sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}`;
  if (locked.split(" ").includes(actual)) return;
  throw new Error(`${spec} has the hash ${actual}, but package-lock.json has ${locked}. ${CHECK_REGISTRY}`);
}
