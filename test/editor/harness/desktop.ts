// Launches desktop VS Code, downloaded by @vscode/test-electron, with Playwright attached to its window.
import path from "node:path";
import { downloadAndUnzipVSCode, runVSCodeCommand } from "@vscode/test-electron";
import { _electron as electron } from "playwright-core";
import { DEV_CACHE } from "../../../scripts/devCache";
import { START_TIMEOUT_MS, WINDOW_SIZE, type Launcher } from "./launcher";

export const launchDesktop: Launcher = async (profile, vsix, editorEnv) => {
  // The release that code-server has, since the selectors are VS Code's internals.
  const download = { version: "1.114.0", cachePath: path.join(DEV_CACHE, "vscode") };
  const folders = [`--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`];
  await runVSCodeCommand([...folders, "--install-extension", vsix], download);

  // A terminal inside VS Code can set this, and Electron would then start as plain Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = editorEnv;
  const app = await electron.launch({
    executablePath: await downloadAndUnzipVSCode(download),
    args: [...folders, "--disable-updates", "--disable-workspace-trust", "--skip-welcome", profile.workspace],
    env: env as Record<string, string>,
    timeout: START_TIMEOUT_MS,
  });
  try {
    const page = await app.firstWindow();
    await page.setViewportSize(WINDOW_SIZE);
    return { page, close: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
};
