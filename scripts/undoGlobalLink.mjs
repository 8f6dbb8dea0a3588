// Repairs `npm install --global GIT-URL`, which would otherwise leave a link to a deleted folder.
//
// To build a git package, npm runs a second `npm install` in a temporary clone. That one inherits --global, so it sets
// aside the folder that the first is filling and links the clone in its place. This puts the folder back.
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, realpathSync, renameSync, rmSync, unlinkSync } from "node:fs";
import path from "node:path";
import { installMissingDependencies } from "./dependencies.mjs";
import { readJson } from "./readJson.mjs";

// npm sets the first only in such a clone. From a checkout, `npm install --global .` means to make the link.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
  const root = execSync("npm root --global", { encoding: "utf8" }).trim();
  const installed = path.join(root, "draftline");
  const setAside = readdirSync(root).find((name) => name.startsWith(".draftline-"));
  if (setAside && existsSync(installed) && realpathSync(installed) === realpathSync(".")) {
    unlinkSync(installed);
    renameSync(path.join(root, setAside), installed);
    completeBackEnds(installed);
  }
}

// A back end that was still downloading has had some of its files written through the link, into the clone.
function completeBackEnds(installed) {
  rmSync("node_modules", { recursive: true, force: true });
  installMissingDependencies();
  const folders = Object.keys(readJson("package.json").optionalDependencies).map((name) => `node_modules/${name}`);
  for (const folder of folders.filter(existsSync)) cpSync(folder, path.join(installed, folder), { recursive: true });
}
