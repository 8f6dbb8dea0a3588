// Launches VS Code as code-server, shown in headless Chromium: this needs no screen and no desktop build.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { promisify } from "node:util";
import { chromium, type Browser } from "playwright-core";
import { vi } from "vitest";
import which from "which";
import { condaEnvironment } from "../../../scripts/condaTool";
import { START_TIMEOUT_MS, WINDOW_SIZE, type Launcher } from "./launcher";

export const launchCodeServer: Launcher = async (profile, vsix, editorEnv) => {
  const prefix = await condaEnvironment("code-server", "code-server=4.114.0");
  // Not bin/code-server, which would run on whichever Node is on PATH.
  const node = path.join(prefix, "bin/node");
  const command = [
    path.join(prefix, "share/code-server/out/node/entry.js"),
    `--user-data-dir=${profile.userData}`,
    `--extensions-dir=${profile.extensions}`,
    `--config=${path.join(profile.root, "code-server.yaml")}`,
  ];
  const env = { ...editorEnv, EXTENSIONS_GALLERY: "{}" };
  await promisify(execFile)(node, [...command, "--install-extension", vsix], { env });

  const browser = await launchChromium();
  const server = spawn(node, [...command, ...SERVER_OPTIONS], { env });
  const exited = once(server, "exit");
  const close = async (): Promise<void> => {
    await browser.close();
    server.kill();
    await exited;
  };
  try {
    const page = await browser.newPage({
      viewport: WINDOW_SIZE,
      serviceWorkers: "allow",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await page.goto(`${await addressOf(server)}?folder=${encodeURIComponent(profile.workspace)}`);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
};

const SERVER_OPTIONS = [
  "--auth=none",
  "--bind-addr=127.0.0.1:0",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
  "--disable-workspace-trust",
  "--disable-getting-started-override",
];

async function launchChromium(): Promise<Browser> {
  const executablePath = await which(process.env.CHROMIUM ?? "chromium", { nothrow: true });
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to a Chrome executable.");
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", loopbackOnly] });
}

function addressOf(server: ChildProcess): Promise<string> {
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream?.on("data", (chunk) => (output += chunk));
  return vi.waitFor(() => {
    const address = /HTTP server listening on (\S+)/.exec(output)?.[1];
    if (!address) throw new Error(`code-server did not start:\n${output}`);
    return address;
  }, START_TIMEOUT_MS);
}
