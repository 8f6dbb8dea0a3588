// Chooses a platform's prebuilt llama.cpp back ends and copies them to where the bundled library looks.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { readJson } from "./readJson.mjs";

export const BACK_ENDS = {
  "linux-x64": ["linux-x64", "linux-x64-vulkan", "linux-x64-cuda"],
  "linux-arm64": ["linux-arm64"],
  "darwin-x64": ["mac-x64"],
  "darwin-arm64": ["mac-arm64-metal"],
  "win32-x64": ["win-x64", "win-x64-vulkan", "win-x64-cuda"],
  "win32-arm64": ["win-arm64"],
};

/** `target` is a VS Code platform name such as "linux-x64". */
export function backEndsFor(target, { cuda }) {
  if (!Object.hasOwn(BACK_ENDS, target)) {
    throw new Error(`llama.cpp is not prebuilt for ${target}, only ${Object.keys(BACK_ENDS).join(", ")}.`);
  }
  return BACK_ENDS[target].filter((name) => cuda || !isCuda(name));
}

export function isCuda(name) {
  return name.endsWith("-cuda");
}

export function copyInstalledBackEnds(wanted, destination) {
  mkdirSync(destination, { recursive: true });
  for (const name of readdirSync(destination).filter((name) => !wanted.includes(name))) {
    rmSync(path.join(destination, name), { recursive: true });
  }
  for (const name of wanted) {
    const source = binariesIn(`node_modules/@node-llama-cpp/${name}`, name);
    if (!source) {
      throw new Error(`@node-llama-cpp/${name} ${libraryVersion()} is missing. Run "npm install --include=optional".`);
    }
    cpSync(source, path.join(destination, name), { recursive: true, filter: needsCopy });
  }
}

/** The folder of binaries in an unpacked back end, unless the package is missing or is of another version. */
export function binariesIn(packageFolder, name) {
  const binaries = path.join(packageFolder, "bins", name);
  if (!existsSync(path.join(binaries, "llama-addon.node"))) return undefined;
  // The library loads whatever is in its own bins/, and the addon's interface changes between versions.
  return readJson(path.join(packageFolder, "package.json")).version === libraryVersion() ? binaries : undefined;
}

export function libraryVersion() {
  return readJson("node_modules/node-llama-cpp/package.json").version;
}

// Unchanged files are left alone: they are over 100 MB, and a running engine has them mapped.
function needsCopy(source, destination) {
  const original = statSync(source);
  const copy = statSync(destination, { throwIfNoEntry: false });
  return original.isDirectory() || copy?.size !== original.size || copy.mtimeMs < original.mtimeMs;
}
