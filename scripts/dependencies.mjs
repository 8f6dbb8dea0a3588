// Installs the npm packages when one is missing or stale, so that a fresh clone needs no set-up step.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readJson } from "./readJson.mjs";

export function installMissingDependencies() {
  const { dependencies, devDependencies } = readJson("package.json");
  if (Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) return;
  console.error("Installing dependencies...");
  // As the `prepare` script, this inherits the flags of an `npm install --global` or `npm pack --dry-run`.
  const here = "--global=false --location=project --dry-run=false";
  // npm's report goes to stderr, since the command that follows may own stdout.
  execSync(`npm install ${here} --no-save --include=dev --no-audit --no-fund --loglevel=error`, {
    stdio: ["ignore", 2, 2],
  });
}

// Every version in package.json is exact, so equality is enough.
function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === version;
}
