// Chooses a platform's prebuilt llama.cpp back ends and copies them to where the bundled library looks.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";

/** `target` is a VS Code platform name such as "linux-x64". */
export function copyBackEnds(target, destination, { cuda }) {
  const wanted = BACK_ENDS[target]?.filter((name) => cuda || !name.endsWith("-cuda"));
  if (!wanted) throw new Error(`llama.cpp is not prebuilt for ${target}, only ${Object.keys(BACK_ENDS).join(", ")}.`);

  mkdirSync(destination, { recursive: true });
  for (const name of readdirSync(destination).filter((name) => !wanted.includes(name))) {
    rmSync(path.join(destination, name), { recursive: true });
  }
  for (const name of wanted) {
    const source = `node_modules/@node-llama-cpp/${name}/bins/${name}`;
    if (!existsSync(source)) throw new Error(`${source} is missing. Run "npm install --include=optional".`);
    cpSync(source, path.join(destination, name), { recursive: true, filter: needsCopy });
  }
}

const BACK_ENDS = {
  "linux-x64": ["linux-x64", "linux-x64-vulkan", "linux-x64-cuda"],
  "linux-arm64": ["linux-arm64"],
  "darwin-x64": ["mac-x64"],
  "darwin-arm64": ["mac-arm64-metal"],
  "win32-x64": ["win-x64", "win-x64-vulkan", "win-x64-cuda"],
  "win32-arm64": ["win-arm64"],
};

// Unchanged files are left alone: they are over 100 MB, and a running engine has them mapped.
function needsCopy(source, destination) {
  const original = statSync(source);
  const copy = statSync(destination, { throwIfNoEntry: false });
  return original.isDirectory() || copy?.size !== original.size || copy.mtimeMs < original.mtimeMs;
}
