// Names the VSIX files that `npm run package` writes.
import path from "node:path";
import manifest from "../package.json";

export const PROJECT_ROOT = path.resolve(__dirname, "..");
export const VSIX_TARGET = `${process.platform}-${process.arch}`;
export const VSIX_PATH = path.join(PROJECT_ROOT, vsixName(VSIX_TARGET));

/** `flavour` is a target, with "-cuda" after it or not. */
export function vsixName(flavour: string): string {
  return `${manifest.name}-${flavour}-${manifest.version}.vsix`;
}
