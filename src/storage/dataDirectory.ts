// Finds the per-user folder that the editor and the command line share.
import { homedir } from "node:os";
import { join } from "node:path";
import { absolutePath } from "./modelName";

export function dataDirectory(env: NodeJS.ProcessEnv = process.env, platform = process.platform): string {
  if (env.DRAFTLINE_HOME) return absolutePath(env.DRAFTLINE_HOME);
  if (platform === "darwin") return join(homedir(), "Library", "Application Support", "draftline");
  if (platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "draftline");
  return join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "draftline");
}
