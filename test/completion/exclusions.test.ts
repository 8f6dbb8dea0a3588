// Which files are kept from the models.
import { expect, test } from "vitest";
import { globMatcher, isGitIgnored, isSecret } from "../../src/completion/exclusions";

test.each([
  ".env",
  "app/.env.local",
  "prod.env",
  "/home/a/.ssh/config",
  "keys/ID_RSA",
  "tls/server.PEM",
  ".aws/credentials",
  "gcp-credentials.json",
  "k8s/secrets.yaml",
  ".npmrc",
  ".env-prod",
  "secrets/db.yml",
  "file:///home/a/.kube/config",
  "C:\\Users\\a\\.aws\\config",
])("%s is a secret", (path) => expect(isSecret(path)).toBe(true));

test.each(["src/env.ts", "environment.py", "src/credentials.ts", "secrets/manager.go", "keyboard.key.ts", "monkey.js"])(
  "%s is not",
  (path) => expect(isSecret(path)).toBe(false),
);

test.each([
  [["*.sql"], "db/dump.sql", true],
  [["private/"], "a/private/b/c.ts", true],
  [["./src/{a,b}/**"], "src/b/.x", true],
  [["my notes/*"], "my notes/é.md", true],
  [["*.sql", "!dump.sql"], "dump.sql", true],
  [["!dump.sql"], "other.sql", false],
  [["", " "], "a.ts", false],
  [[], "a.ts", false],
])("the globs %j on %s: %s", (globs, path, isMatched) => {
  expect(globMatcher(globs)(path)).toBe(isMatched);
});

test.each([
  ["src/a.ts", false],
  ["build/deep/a.js", true],
  ["src/debug.log", true],
  ["src/keep.log", false],
  ["src/made.ts", true],
  ["made.ts", false],
  ["mine.ts", true],
  ["build/back.py", true],
])("Git ignores %s: %s", async (path, isIgnored) => {
  const rules = {
    ".gitignore": "build/\r\n*.log\r\n",
    "build/.gitignore": "!*.py",
    "src/.gitignore": "!keep.log\n/made.ts",
    ".git/info/exclude": "mine.ts",
  };
  expect(await isGitIgnored(path, async (file) => rules[file])).toBe(isIgnored);
});
