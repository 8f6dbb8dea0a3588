// Packs the built extension into this platform's VSIX, and holds it to its size limit.
import { statSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { runScript } from "./runScript";
import { PROJECT_ROOT, VSIX_PATH, VSIX_TARGET } from "./vsix";

const LIMIT_MB = 45;

runScript(async () => {
  await createVSIX({
    cwd: PROJECT_ROOT,
    packagePath: VSIX_PATH,
    target: VSIX_TARGET,
    dependencies: false, // They are all in the bundles.
    allowMissingRepository: true,
    rewriteRelativeLinks: false, // There is no repository address to rewrite them to.
  });
  const sizeMb = statSync(VSIX_PATH).size / 1e6;
  if (sizeMb > LIMIT_MB && process.env.DRAFTLINE_CUDA !== "1") {
    throw new Error(`The VSIX is ${sizeMb.toFixed(1)} MB, over the limit of ${LIMIT_MB} MB. Check .vscodeignore.`);
  }
});
