// A command's answer while the user works on: the keyboard, Escape, several answers, and edits near its place.
import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { chain, mockServer } from "../remote/mockServer";
import { scenario } from "./harness/scenario";
import { holdAnswers, useServer } from "./harness/server";

const FILE = "def add(a, b):\n    ▮return a - b\n\n\n# notes:\n";
const ORIGINAL = FILE.replace("▮", "");
const REWRITTEN = ORIGINAL.replace("a - b", "a + b");
const REWRITE = chain("```python", "\n", "def add(a, b):", "\n    return a + b", "\n```\n");
const TYPED = " fifty-six characters that are typed while it is working";

async function serve(workbench, next = REWRITE, settings = {}) {
  const mock = await mockServer({ models: ["coder-instruct"], next });
  await useServer(workbench, mock, { "draftline.trigger": "manual", ...settings });
  return mock;
}

async function proposeEdit(workbench) {
  const mock = await serve(workbench);
  await workbench.open("add.py", FILE);
  await workbench.instruct("Draftline: Edit Selection…", "fix the sign");
  await workbench.showDiff();
  return mock;
}

async function refusedAccept(workbench) {
  await workbench.review("Accept");
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringContaining("Nothing was overwritten"));
}

scenario("every key typed while the answer arrives goes into the file", async ({ workbench }) => {
  const mock = await serve(workbench);
  const release = holdAnswers(mock);
  await workbench.open("add.py", FILE);
  await workbench.instruct("Draftline: Edit Selection…", "fix the sign");
  await workbench.goTo("add.py", 5, 9);
  await workbench.type(TYPED.slice(0, 4));
  release();
  await workbench.type(TYPED.slice(4));
  await workbench.waitForAnswer();
  await workbench.type(".");
  await expect.poll(() => workbench.text()).toBe(ORIGINAL.replace("notes:", `notes:${TYPED}.`));
  await workbench.picture("preview-beside");
  await workbench.review("Accept");
  await expect.poll(() => workbench.text()).toBe(REWRITTEN.replace("notes:", `notes:${TYPED}.`));
});

scenario.for([
  ["before the first token", 0],
  ["while the answer streams", 2],
])("Escape %s ends the command", async ([, tokens], { workbench }) => {
  const mock = await serve(workbench);
  holdAnswers(mock, tokens);
  await workbench.open("add.py", FILE);
  await workbench.press("Shift+End");
  await workbench.instruct("Draftline: Edit Selection…", "fix the sign");
  await expect.poll(() => workbench.notifications()).toEqual([expect.stringContaining("Edit Selection")]);
  await expect.poll(() => mock.completions.some(({ isOpen }) => isOpen)).toBe(true);
  if (tokens > 0) await expect.poll(() => workbench.drawing()).toContain("+Draftline is writing…");
  await workbench.press("Escape");
  await expect.poll(() => workbench.log.text()).toContain("finish=cancel");
  await expect.poll(() => workbench.tabs()).toEqual(["add.py"]);
  await expect.poll(() => mock.completions.some(({ isOpen }) => isOpen)).toBe(false);
});

scenario("a command is refused in a preview, and elsewhere gets a preview of its own", async ({ workbench }) => {
  await proposeEdit(workbench);
  await workbench.focusPreview();
  await workbench.picture("preview-focused");
  await workbench.command("Draftline: Write Tests");
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringContaining("not your file"));
  await workbench.press("ControlOrMeta+1");
  await workbench.open("other.py", FILE);
  await workbench.instruct("Draftline: Edit Selection…", "fix the sign");
  await workbench.waitForAnswer(2);
  await workbench.command("Draftline: Accept");
  expect(await workbench.save("other.py")).toBe(REWRITTEN);
  await workbench.command("Draftline: Accept");
  await expect.poll(() => workbench.activeTab()).toBe("add.py");
  expect(await workbench.save("add.py")).toBe(REWRITTEN);
});

scenario("a Try Again that is empty or is escaped leaves the answer that there was", async ({ workbench }) => {
  const mock = await proposeEdit(workbench);
  mock.next = {};
  await workbench.review("Try Again");
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringContaining("was empty"));
  await workbench.waitForAnswer();
  holdAnswers(mock);
  await workbench.command("Draftline: Try Again");
  await expect.poll(() => workbench.notifications()).toContainEqual(expect.stringContaining("reading the code"));
  await expect.poll(() => mock.completions.some(({ isOpen }) => isOpen)).toBe(true);
  await workbench.press("Escape");
  await expect.poll(() => workbench.log.text()).toContain("finish=cancel");
  await workbench.review("Accept");
  await expect.poll(() => workbench.text()).toBe(REWRITTEN);
});

scenario(
  "a finished answer outlasts Escape in the file, and its notice's links leave the keyboard there",
  async ({ workbench }) => {
    await proposeEdit(workbench);
    await workbench.instruct("Draftline: Edit Selection…", "fix it again");
    await workbench.waitForAnswer(2);
    await workbench.picture("two-answers");
    await workbench.review("Discard");
    await expect.poll(() => workbench.notifications()).toHaveLength(1);
    await workbench.press("ControlOrMeta+End");
    await workbench.type("1");
    await workbench.press("Escape");
    await workbench.command("Draftline: Accept");
    await expect.poll(() => workbench.text()).toBe(`${REWRITTEN}1`);
  },
);

scenario("Accept brings its own file to the front, so undo spares the work in another", async ({ workbench }) => {
  await proposeEdit(workbench);
  await workbench.open("other.txt", "▮");
  await workbench.type("my work.");
  await workbench.focusPreview();
  await workbench.clickAbovePreview("Accept");
  await expect.poll(() => workbench.tabs()).toEqual(["add.py", "other.txt"]);
  await expect.poll(() => workbench.text()).toBe(REWRITTEN);
  await workbench.press("ControlOrMeta+Z");
  await expect.poll(() => workbench.text()).toBe(ORIGINAL);
  await workbench.goTo("other.txt", 1, 1);
  expect(await workbench.text()).toBe("my work.");
});

scenario("text appended to the last line is a conflict, and Try Again takes it in", async ({ workbench }) => {
  const mock = await proposeEdit(workbench);
  await workbench.press("End");
  await workbench.type(" - 1");
  await expect.poll(() => workbench.previewText()).toContain("You have edited this code");
  await refusedAccept(workbench);
  await workbench.picture("conflict");
  await workbench.command("Draftline: Try Again");
  await expect.poll(() => mock.completions.at(-1).body.prompt).toContain("return a - b - 1\n```");
  await expect.poll(() => workbench.previewText()).toBe(REWRITTEN);
});

scenario.for([
  ["text typed on its line", (workbench) => workbench.type("# TODO later"), "def f():\n    a = 1\n    # TODO later\n"],
  [
    "its function deleted",
    async (workbench) => {
      await workbench.press("ControlOrMeta+Shift+Home");
      await workbench.press("Delete");
    },
    "\n",
  ],
])("new code is not inserted after %s", async ([, interfere, expected], { workbench }) => {
  await serve(workbench);
  await workbench.open("new.py", "def f():\n    a = 1\n    ▮\n");
  await workbench.instruct("Draftline: Generate Code…", "add");
  await workbench.waitForAnswer();
  await interfere(workbench);
  await refusedAccept(workbench);
  expect(await workbench.text()).toBe(expected);
});

scenario(
  "a commit message goes into its box in the repository's style, unless the user is typing there",
  async ({ workbench }) => {
    const git = (...args) => execFileSync("git", args, { cwd: workbench.profile.workspace, stdio: "ignore" });
    await workbench.write("add.py", ORIGINAL);
    git("init");
    git(
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.invalid",
      "commit",
      "--allow-empty",
      "-m",
      "chore: begin",
    );
    git("add", "add.py");
    const mock = await serve(workbench, chain("-m", ' "', 'Add a function"', "\n"), { "git.enabled": true });
    await workbench.open("add.py", ORIGINAL);
    await workbench.press("Control+Shift+G");
    await workbench.page.locator(".scm-view", { hasText: "Staged Changes" }).waitFor();
    await workbench.command("Draftline: Write Commit Message");
    await expect.poll(() => workbench.commitBox.innerText()).toMatch(/^feat:\sadd\sa\sfunction$/);
    await workbench.picture("commit");

    const release = holdAnswers(mock);
    await workbench.command("Draftline: Write Commit Message");
    await expect.poll(() => mock.completions.some(({ isOpen }) => isOpen)).toBe(true);
    await workbench.commitBox.click();
    await workbench.press("ControlOrMeta+A");
    await workbench.type("Mine");
    release();
    await workbench.waitForAnswer();
    await workbench.type(" too.");
    await expect.poll(() => workbench.commitBox.innerText()).toMatch(/^Mine\stoo\.$/);

    await workbench.write("later.py", "staged = 'later'\n");
    git("add", "later.py");
    await workbench.review("Try Again");
    await expect.poll(() => mock.completions.at(-1).body.prompt).toContain("staged = 'later'");
    await expect.poll(() => workbench.notifications()).toEqual([expect.stringContaining("“feat: add a function”")]);
    expect(await workbench.tabs()).toEqual(["add.py"]);
    await workbench.review("Accept");
    await expect.poll(() => workbench.commitBox.innerText()).toMatch(/Mine\stoo\.\s+feat:\sadd\sa\sfunction/);
    await workbench.press("ControlOrMeta+Shift+E");
  },
);
