// Opens the sample in the user's VS Code, with this checkout as an extension and a profile of its own.
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import spawn from "cross-spawn";
import which from "which";
import { DEV_CACHE } from "./devCache";
import { SAMPLE_END, SAMPLE_PATH } from "./sample";
import { PROJECT_ROOT } from "./vsix";

/** Returns false when there is no VS Code, or it does not start. */
export async function openInVsCode(model: string): Promise<boolean> {
  const searchPath = [process.env.PATH, ...installFolders()].join(path.delimiter);
  const code = await which("code", { path: searchPath, nothrow: true });
  if (!code) return false;

  // A workspace cannot choose the model, so the only way round the user's own settings is another user data folder.
  const home = path.join(DEV_CACHE, "start");
  const workspace = path.join(home, "sample");
  const sample = path.join(workspace, path.basename(SAMPLE_PATH));
  await mkdir(workspace, { recursive: true });
  await copyFile(SAMPLE_PATH, sample);
  await mkdir(path.join(home, "data", "User"), { recursive: true });
  const settings = { "draftline.model": model, "workbench.startupEditor": "none", "chat.disableAIFeatures": true };
  await writeFile(path.join(home, "data", "User", "settings.json"), JSON.stringify(settings, null, 2));

  const options = [
    `--user-data-dir=${path.join(home, "data")}`,
    `--extensions-dir=${path.join(home, "extensions")}`,
    `--extensionDevelopmentPath=${PROJECT_ROOT}`,
    "--disable-workspace-trust",
  ];
  const { status } = spawn.sync(code, [...options, workspace, "--goto", `${sample}:${SAMPLE_END}`], {
    stdio: "inherit",
  });
  return status === 0;
}

function installFolders(): string[] {
  switch (process.platform) {
    case "darwin":
      return ["/", homedir()].map((root) =>
        path.join(root, "Applications/Visual Studio Code.app/Contents/Resources/app/bin"),
      );
    case "win32":
      return [path.join(homedir(), "AppData/Local/Programs"), process.env.ProgramFiles ?? "C:/Program Files"].map(
        (root) => path.join(root, "Microsoft VS Code/bin"),
      );
    default:
      return ["/usr/share/code/bin", "/snap/bin", "/opt/visual-studio-code/bin"];
  }
}
