// Names the VSIX that `npm run package` writes on this platform.
import path from "node:path";
import manifest from "../package.json";

export const PROJECT_ROOT = path.resolve(__dirname, "..");
export const VSIX_TARGET = `${process.platform}-${process.arch}`;
export const VSIX_PATH = path.join(PROJECT_ROOT, `${manifest.name}-${VSIX_TARGET}-${manifest.version}.vsix`);
