// Which answers are drawn in place, and the form of a commit message.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inStyleOf } from "../../src/commands/commitStyle";
import { smallChanges } from "../../src/commands/smallChanges";

const CODE = "function f(a) {\n  go(a);\n  return a;\n}";

test.each([
  ["a rename", CODE.replaceAll("a", "b"), true, true],
  ["one added line", CODE.replace("  go", "  check(a);\n  go"), true, true],
  ["two added lines", CODE.replace("  go", "  one();\n  two();\n  go"), true, false],
  ["a long new line", CODE.replace("go(a)", `go(${"x".repeat(90)})`), true, false],
  ["an answer that has only begun", "function f(b) {\n  go(", false, true],
  ["one that has begun with a comment of three lines", "/**\n * Goes.\n */\nfunction f(a) {\n ", false, false],
])("%s", (_name, answer, isFinished, isSmall) => {
  expect(smallChanges(CODE, answer, 0, isFinished) !== undefined).toBe(isSmall);
});

test("what is drawn is what Accept would do", () => {
  const lines = fc.array(fc.constantFrom("a = 1;", "  b(a);", "}", "", "\tc(é, 😀);"), { maxLength: 6 });
  const property = fc.property(lines, lines, fc.constantFrom("\n", "\r\n"), (before, after, eol) => {
    const old = before.join(eol);
    const answer = after.join(eol);
    const changes = smallChanges(old, answer, 0, true);
    fc.pre(changes !== undefined);
    const drawn = changes.reduceRight(
      (text, { start, end, text: own }) => text.slice(0, start) + own + text.slice(end),
      old,
    );
    expect(drawn).toBe(answer);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const SCOPED = ["fix(parser): keep commas", "feat(cli): add --json"];
test.each([
  [[], "Add a flag.", "a.py", "Add a flag."],
  [["Keep commas", "Add a flag"], "feat: add retries.", "a.py", "Add retries"],
  [["Keep commas"], "Updated the limit", "a.py", "Update the limit"],
  [["Added commas"], "Updated the limit", "a.py", "Updated the limit"],
  [["keep commas.", "add a flag."], "Add retries", "a.py", "add retries."],
  [["fix: keep commas", "chore: bump"], "Add retries", "src/net/a.py", "feat: add retries"],
  [SCOPED, "Handle an empty file", "src/parser/lexer.ts", "fix(parser): handle an empty file"],
  [SCOPED, "perf(cli): cache the URL", "src/net/get.ts", "perf(net): cache the URL"],
  [SCOPED, "URL is explained", "docs/usage.md, new file", "docs: URL is explained"],
  [["net: close the socket", "mm: free pages"], "Free the buffer", "fs/read.c", "fs: free the buffer"],
  [["fix(ui): a", "fix(ui): b"], "feat(x)!: drop v1", "src/build/client.ts", "feat(build)!: drop v1"],
  [["[net] Add a", "[ui] Add b"], "Add retries", "net/get.c", "[net] Add retries"],
  [["PROJ-12: Add a", "PROJ-9: Add b"], "Add retries", "net/get.c", "Add retries"],
  [["Исправить запятые"], "добавить флаг", "a.py", "Добавить флаг"],
])("after %j, %j", (recent, message, path, expected) => {
  expect(inStyleOf(recent, message, `${path}\n+code`)).toBe(expected);
});
