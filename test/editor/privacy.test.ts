// What reaches a server from the editor, when files are links, ignored or excluded.
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { mockServer, QWEN_MARKERS } from "../remote/mockServer";
import { scenario } from "./harness/scenario";
import { Workbench } from "./harness/workbench";

const withLinks = scenario.skipIf(process.platform === "win32");

/** Gives all that the server has been sent. */
async function useServer(workbench: Workbench, settings = {}): Promise<() => string> {
  const mock = await mockServer({ markers: QWEN_MARKERS });
  await workbench.configure({
    "draftline.enabled": true,
    "draftline.draftModel": "none",
    "draftline.server.url": mock.url,
    ...settings,
  });
  await expect.poll(() => workbench.status()).toContain("on server");
  return () => JSON.stringify(mock.requests);
}

async function link({ profile }: Workbench, name: string, target: string): Promise<void> {
  await rm(path.join(profile.workspace, name), { force: true });
  await symlink(target, path.join(profile.workspace, name));
}

async function expectRefusal(workbench: Workbench, command: string, reason: string): Promise<void> {
  await workbench.command(command);
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringContaining(reason));
  await workbench.command("Notifications: Clear All Notifications");
}

/** Context is gathered while the cursor rests, and goes out with the next key. */
async function typeUntilSent(workbench: Workbench, sent: () => string, text: string): Promise<void> {
  await expect.poll(() => workbench.type(" + ").then(sent), { interval: 2000 }).toContain(text);
}

const WHY = "Draftline: Why No Suggestion?";

withLinks("a link to a secret is not sent, whenever it came to point there", async ({ workbench }) => {
  const sent = await useServer(workbench, { "draftline.exclude": ["app/(admin)/**"] });
  await workbench.write(".env", "KEY=hiddenKey\n");
  await workbench.write("plain.js", "let shown;\n");
  await link(workbench, "settings.js", "plain.js");
  await workbench.goTo("settings.js", 2, 1);
  await workbench.type("let first = ");
  await expect.poll(sent).toContain("let first");

  await link(workbench, "settings.js", ".env");
  await workbench.type("hiddenTyping + ");
  await expectRefusal(workbench, WHY, "holds secrets");
  await expectRefusal(workbench, "Draftline: Edit Selection…", "holds secrets");
  // The unsaved text may have come from the secret.
  await link(workbench, "settings.js", "plain.js");
  await expectRefusal(workbench, WHY, "holds secrets");

  await workbench.open("app/(admin)/page.js", "let hiddenPage;\n");
  await workbench.type("let more = ");
  await expectRefusal(workbench, WHY, "draftline.exclude");
  expect(sent()).not.toContain("hidden");
});

withLinks("context comes only from files that really are the project's own", async ({ workbench }) => {
  const { workspace, root } = workbench.profile;
  const outside = await mkdtemp(path.join(root, "outside-"));
  const exporting = (word: string) => `export function total(${word}) {\n  return total(${word});\n}\n`;
  execFileSync("git", ["init", workspace], { stdio: "ignore" });
  await workbench.write(".git/info/exclude", "mine.js");
  await workbench.write("mine.js", exporting("hiddenByGit"));
  await workbench.write("server.key.bak", exporting("hiddenKey"));
  await workbench.write("real.js", exporting("shownWord"));
  await writeFile(path.join(outside, "far.js"), exporting("hiddenOutside"));
  await link(workbench, "lib", outside);
  await link(workbench, "key.js", "server.key.bak");
  await link(workbench, "near.js", "real.js");
  for (const tab of ["key.js", "lib/far.js"]) {
    await workbench.goTo(tab, 1, 1);
    await workbench.command("View: Keep Editor");
  }
  const imports = ["mine", "key", "lib/far", "near"].map((name) => `import { total } from "./${name}";\n`);
  await workbench.open("main.js", `${imports.join("")}total(▮);\n`);

  const sent = await useServer(workbench);
  await typeUntilSent(workbench, sent, "shownWord");
  expect(sent()).not.toContain("hidden");
});

withLinks("a staged backup of a secret is named in the diff, and its text left out", async ({ workbench }) => {
  await workbench.write("add.js", "let shown;\n");
  await workbench.write("terraform.tfstate.backup", "hiddenState\n");
  await workbench.write("src/private/a.js", "let hiddenCode;\n");
  for (const args of [["init"], ["add", "."], ["config", "diff.external", "true"], ["config", "color.ui", "always"]])
    execFileSync("git", args, { cwd: workbench.profile.workspace, stdio: "ignore" });
  const sent = await useServer(workbench, { "git.enabled": true, "draftline.exclude": ["src\\private"] });
  await workbench.press("Control+Shift+G");
  await workbench.page.locator(".scm-view", { hasText: "Staged Changes" }).waitFor();
  await workbench.command("Draftline: Write Commit Message");
  await expect.poll(sent).toMatch(/let shown.*terraform\.tfstate\.backup/);
  expect(sent()).not.toContain("hidden");
  await workbench.press("ControlOrMeta+Shift+E");
});

/** An extension that serves the disk under the scheme `mirror`, and tells of links as a remote file system does. */
const MIRROR = `
  const fs = require("node:fs");
  const vscode = require("vscode");
  const stat = ({ path }) => {
    if (!fs.existsSync(path)) throw vscode.FileSystemError.FileNotFound();
    const [entry, link] = [fs.statSync(path), fs.lstatSync(path).isSymbolicLink() ? vscode.FileType.SymbolicLink : 0];
    return { type: link | vscode.FileType[entry.isFile() ? "File" : "Directory"], ctime: 0, mtime: 0, size: entry.size };
  };
  exports.activate = () => void vscode.workspace.registerFileSystemProvider("mirror", {
    stat,
    readFile: (uri) => stat(uri) && fs.readFileSync(uri.path),
    readDirectory: (uri) => fs.readdirSync(uri.path).map((name) => [name, stat(vscode.Uri.joinPath(uri, name)).type]),
    watch: () => new vscode.Disposable(() => {}),
    writeFile() {}, createDirectory() {}, delete() {}, rename() {},
    onDidChangeFile: new vscode.EventEmitter().event,
  }, { isCaseSensitive: true });`;

scenario.runIf(process.platform === "linux" && process.env.DRAFTLINE_EDITOR !== "desktop")(
  "in a virtual workspace, where no link can be followed, a link counts as a secret",
  async ({ workbench }) => {
    const manifest = { publisher: "test", name: "mirror", version: "0.0.0", engines: { vscode: "^1.99.0" } };
    const entry = { main: "main.js", activationEvents: ["onFileSystem:mirror"] };
    await workbench.write("mirror/package.json", JSON.stringify({ ...manifest, ...entry }));
    const extension = path.dirname(await workbench.write("mirror/main.js", MIRROR));
    await workbench.write("real/.env", "KEY=hiddenKey\n");
    await workbench.write("real/.gitignore", "made.js");
    await workbench.write("real/made.js", "export function total(hiddenByGit) {}\n");
    await workbench.write("real/near.js", "export function total(shownWord) {}\n");
    await workbench.write("real/main.js", 'import { total } from "./made";\nimport { total } from "./near";\ntotal');
    await link(workbench, "real/settings.js", ".env");
    await link(workbench, "opened", "real");
    const sent = await useServer(workbench);

    const address = new URL(workbench.page.url());
    const payload = [["extensionDevelopmentPath", `vscode-remote://${address.host}${extension}`]];
    address.searchParams.set("folder", `mirror:${workbench.profile.workspace}/opened`);
    address.searchParams.set("payload", JSON.stringify(payload));
    const page = await workbench.page.context().browser().newPage();
    onTestFinished(() => page.goto("about:blank").then(() => page.close()));
    await page.goto(address.href);
    const window = new Workbench(page, workbench.profile);
    await window.waitForActivation();
    await expect.poll(() => window.status()).toContain("on server");
    const openAtEnd = async (name: string) => {
      await page.getByRole("treeitem", { name }).dblclick();
      await page.locator(".tab.active", { hasText: name }).waitFor();
      await window.waitForEditor();
      await window.press("Control+End");
    };

    await openAtEnd("settings.js");
    await window.type("let hiddenTyping = ");
    await expectRefusal(window, WHY, "holds secrets");
    await window.command("View: Revert and Close Editor");
    await openAtEnd("main.js");
    await typeUntilSent(window, sent, "shownWord");
    await window.command("View: Revert and Close Editor");
    expect(sent()).not.toContain("hidden");
  },
);
