// Draftline's reading of Git's ignore rules, held against `git check-ignore` itself.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, normalize } from "pathe";
import { expect, test } from "vitest";
import { isGitIgnored } from "../../src/workspace/privacy/gitIgnore";
import { compiledRules } from "../../src/workspace/privacy/ignoreRules";
import { diskFiles } from "../../src/storage/diskFiles";
import { scratchFolder } from "../fixtures/engine";

const scratch = scratchFolder();

/** A home folder with a repository in `app`. */
function setUp(variables: Record<string, string> = {}) {
  const home = normalize(realpathSync(mkdtempSync(scratch("home "))));
  const inHome = Object.entries(variables).map(([name, path]) => [name, join(home, path)]);
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...Object.fromEntries(inHome) };
  const git = (folder: string, command: string) => {
    const options = ["user.name=A", "user.email=a@example.com", "protocol.file.allow=always"].flatMap((each) => [
      "-c",
      each,
    ]);
    execFileSync("git", [...options, ...command.split(" ")], { cwd: join(home, folder), env, stdio: "pipe" });
  };
  const write = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), text);
    }
  };
  const byDraftline = (project: string, name: string) =>
    isGitIgnored(join(home, project, name), join(home, project), { ...diskFiles, env });
  /** Git is asked in the file's own folder, so that the nearest repository answers. */
  async function expectIgnored(project: string, ignored: string[], kept: string[]) {
    for (const name of [...ignored, ...kept]) {
      write({ [join(project, name)]: "" });
      const path = join(home, project, name);
      const byGit = spawnSync("git", ["check-ignore", path], { cwd: dirname(path), env }).status;
      const expected = ignored.includes(name) ? [0, true] : [1, false];
      expect([byGit, await byDraftline(project, name)], name).toEqual(expected);
    }
  }
  git("", "init -b main app");
  git("app", "commit --allow-empty -m first");
  return { git, write, expectIgnored, byDraftline };
}

test("deeper files override shallower ones, which override info/exclude and then the global file", async () => {
  const { write, expectIgnored } = setUp();
  write({
    ".config/git/ignore": "*.mine\nscratch/\n",
    "app/.git/info/exclude": "local.ts\n!kept.mine\n",
    "app/.gitignore": "\uFEFFbuild/\r\n*.log\r\n!scratch/\r\n/docs/**/*.md\r\n",
    "app/build/.gitignore": "!*.py",
    "app/src/.gitignore": "!keep.log\n/made.ts\n!build/",
  });
  await expectIgnored(
    "app",
    ["a.mine", "src/local.ts", "build/deep/a.js", "build/back.py", "src/made.ts", "src/build/a.log", "docs/a/b.md"],
    ["kept.mine", "scratch/a.ts", "src/keep.log", "made.ts", "src/build/a.js", "src/docs/b.md"],
  );
  await expectIgnored("app/src", ["debug.log", "local.ts"], ["a.ts"]);
});

test.each([
  ["false", ["a.log"], ["B.LOG"]],
  ["true", ["a.log", "B.LOG"], []],
])("core.ignoreCase = %s", async (value, ignored, kept) => {
  const { git, write, expectIgnored } = setUp();
  git("app", `config core.ignoreCase ${value}`);
  write({ "app/.gitignore": "*.log" });
  await expectIgnored("app", ignored, kept);
});

test("a worktree shares its repository's info/exclude, and not the .gitignore around it", async () => {
  const { git, write, expectIgnored } = setUp();
  git("app", "worktree add trees/fix");
  write({ "app/.git/info/exclude": "mine.ts", "app/.gitignore": "trees/\n*.js" });
  await expectIgnored("app/trees/fix", ["mine.ts"], ["a.js"]);
});

test("a submodule and a nested repository have rules of their own", async () => {
  const { git, write, expectIgnored, byDraftline } = setUp();
  git("", "clone app library");
  git("app", "submodule add ../library module");
  git("app", "init nested");
  git("app", "init vendor/clone");
  write({
    "app/.gitignore": "*.js\nvendor/",
    "app/.git/modules/module/info/exclude": "one.ts",
    "app/nested/.git/info/exclude": "two.ts",
  });
  await expectIgnored("app", ["module/one.ts", "nested/two.ts"], ["module/a.js", "nested/a.js", "nested/one.ts"]);
  expect(await byDraftline("app", "vendor/clone/a.ts")).toBe(true);
});

const CHOICE = "[core]\n\texcludesFile = ~/chosen\n";
const includedIf = (condition: string) => ({ ".gitconfig": `[includeIf "${condition}"]\npath = work`, work: CHOICE });

test.each<[string, Record<string, string>, string, Record<string, string>?]>([
  ["XDG_CONFIG_HOME", { "xdg/git/ignore": "chosen.ts" }, "chosen.ts", { XDG_CONFIG_HOME: "xdg" }],
  ["GIT_CONFIG_GLOBAL", { other: CHOICE }, "chosen.ts", { GIT_CONFIG_GLOBAL: "other" }],
  ["~/.gitconfig", { ".gitconfig": CHOICE }, "chosen.ts"],
  ["~/.config/git/config", { ".config/git/config": CHOICE }, "chosen.ts"],
  ["the repository", { ".gitconfig": "[core]\nexcludesfile = x", "app/.git/config": CHOICE }, "chosen.ts"],
  ["a relative path", { ".gitconfig": "[core]\nexcludesfile = ../chosen" }, "chosen.ts"],
  ["quotes and comments", { ".gitconfig": '# a\r\n[Core] ExcludesFile="~/cho"\\\r\nsen ; b\r\n' }, "chosen.ts"],
  ["another section", { ".gitconfig": '[core "x"]\nexcludesfile = ~/chosen' }, "default.ts"],
  ["an include", { ".gitconfig": "[include]\npath = dot/more", "dot/more": CHOICE }, "chosen.ts"],
  ["an include for this folder", includedIf("gitdir:~/app/"), "chosen.ts"],
  ["an include for this name", includedIf("gitdir/i:APP/"), "chosen.ts"],
  ["an include for another folder", includedIf("gitdir:~/other/"), "default.ts"],
  ["an include for this branch", includedIf("onbranch:ma*"), "chosen.ts"],
  ["an include for this remote", includedIf("hasconfig:remote.*.url:https://example.com/**"), "chosen.ts"],
])("the global ignore file, by %s", async (_name, files, ignored, variables) => {
  const { git, write, expectIgnored } = setUp(variables);
  git("app", "remote add origin https://example.com/a/b.git");
  write({ ".config/git/ignore": "default.ts", chosen: "chosen.ts", ...files });
  await expectIgnored(
    "app",
    [ignored],
    ["chosen.ts", "default.ts"].filter((name) => name !== ignored),
  );
});

test("a folder that is no repository keeps its .gitignore, and Git's own folder is never context", async () => {
  const { write, byDraftline } = setUp();
  write({ "plain/.gitignore": "out/", ".gitconfig": "[include]\npath = .gitconfig\n".repeat(9) });
  expect(await byDraftline("plain", "out/a.js")).toBe(true);
  expect(await byDraftline("plain", "a.js")).toBe(false);
  expect(await byDraftline("app", ".git/config")).toBe(true);
});

test("in a long file a later rule still overrules an earlier one, also for the folders above", async () => {
  const { write, expectIgnored } = setUp();
  const filler = Array.from({ length: 120 }, (_, i) => `other${i}/`);
  write({ "app/.gitignore": ["out/", "*.log", "lib/*.tmp", ...filler, "!out/", "!keep.log", "late.ts"].join("\n") });
  await expectIgnored("app", ["out/a.log", "lib/a.tmp", "late.ts", "other119/a.ts"], ["out/deep/a.ts", "out/keep.log"]);
});

test("an ignore file's rules are compiled once, and again when its text changes", async () => {
  const rules = await compiledRules("a.js", false);
  expect(await compiledRules("a.js", false)).toBe(rules);
  expect((await compiledRules("b.js", false))[0].test("a.js").ignored).toBe(false);
});
