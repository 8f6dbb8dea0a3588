// From a selection to a prompt, and from an answer to the text that takes the selection's place.
import fc from "fast-check";
import { expect, test } from "vitest";
import { planCommand } from "../../src/commands/plan";
import { placementOf } from "../../src/commands/placement";
import { TASKS } from "../../src/commands/tasks";
import { withOutline } from "../fixtures/outline";

const INSTRUCT = { speculation: "auto", model: { name: "m", path: "m" } } as const;

/** « and » mark the selection. */
function selectionOf(marked, languageId = "python") {
  const [before, text, after] = marked.split(/[«»]/);
  return { path: "a", languageId, before, text, after, eol: marked.includes("\r\n") ? "\r\n" : "\n" };
}

async function documentAfter(task, selection, options, answer) {
  const job = planCommand(task, task === TASKS.commit ? "" : "do it", await withOutline(selection), options);
  const text = job.request.stop.reduce((kept, stop) => kept.split(stop)[0], answer);
  return selection.before + job.textOf({ text }) + selection.after;
}

test.each([
  [
    "keeps an indented example",
    "edit",
    "python",
    "«def f(): pass»",
    'def f():\n    """\n    ```python\n    f()\n    ```\n    """\n```\n',
    'def f():\n    """\n    ```python\n    f()\n    ```\n    """',
  ],
  [
    "keeps a fence added to Markdown",
    "edit",
    "markdown",
    "«Run a.\n\nMore»",
    "Run:\n```sh\na\n```\nMore\n```",
    "Run:\n```sh\na\n```\nMore",
  ],
  [
    "keeps alignment",
    "edit",
    "python",
    "if a:\n    b\n«x = g(aa,\n      b)»",
    "x = g(aa,\n      c)",
    "if a:\n    b\nx = g(aa,\n      c)",
  ],
  [
    "starts a line after finished code",
    "generate",
    "python",
    "import os«»\n",
    "def f():\n    pass",
    "import os\ndef f():\n    pass\n",
  ],
  ["goes on with an unfinished line", "generate", "python", "a = «»\n", "1", "a = 1\n"],
  [
    "indents on an empty line in a block",
    "generate",
    "javascript",
    "if (a) {\n  b();\n«»\n}",
    "c();",
    "if (a) {\n  b();\n  c();\n}",
  ],
  [
    "finds the header past comments",
    "document",
    "python",
    "«# x\n@d(\n  1)\ndef f(a,  # note:\n      b):  # ok\n    pass»",
    "Does.",
    '# x\n@d(\n  1)\ndef f(a,  # note:\n      b):  # ok\n    """Does."""\n    pass',
  ],
  [
    "opens a one-line definition",
    "document",
    "python",
    "«def f(): return {1: 2}»",
    "Does.",
    'def f():\n    """Does."""\n    return {1: 2}',
  ],
  [
    "leaves a long string alone",
    "document",
    "javascript",
    "{\n«  f() {\n    return `a\n  \nb`;\n  }»\n}",
    " Does.",
    "{\n  /**\n   * Does.\n   */\n  f() {\n    return `a\n  \nb`;\n  }\n}",
  ],
  [
    "keeps the place's indentation",
    "edit",
    "python",
    "class A:\n    «def f():\n        pass»\n",
    "def g():\n    return 1",
    "class A:\n    def g():\n        return 1\n",
  ],
  [
    "keeps whole selected lines whole",
    "edit",
    "python",
    "if a:\n«    b()\n»c()",
    "d()\ne()\n",
    "if a:\n    d()\n    e()\nc()",
  ],
  [
    "takes tabs and CRLF",
    "edit",
    "go",
    "func a() {\r\n\t«b()»\r\n}",
    "if c {\n    b()\n}",
    "func a() {\r\n\tif c {\r\n\t\tb()\r\n\t}\r\n}",
  ],
  [
    "takes two spaces for four",
    "edit",
    "javascript",
    "f(() => {\n  «b();»\n});",
    "if (c) {\n    b();\n}",
    "f(() => {\n  if (c) {\n    b();\n  }\n});",
  ],
  [
    "does not double an answer's own indentation",
    "edit",
    "python",
    "if a:\n    «b()»",
    "    c()\n    d()",
    "if a:\n    c()\n    d()",
  ],
  ["works within a line", "edit", "python", "x = «a + b» * 2", "sum(a, b)\n", "x = sum(a, b) * 2"],
  ["drops the prose after the fence", "edit", "python", "«a»", "b\n```\nThis renames it.", "b"],
  [
    "drops prose before a fence of the model's own",
    "edit",
    "python",
    "«a»",
    "Sure! Here it is:\n```python\nb\n```",
    "b",
  ],
  ["drops a fence on the last line", "edit", "python", "«a»", "b```", "b"],
  [
    "keeps fences that are content",
    "edit",
    "markdown",
    "«Run:\n```sh\na\n```»",
    "Run:\n```sh\nb\n```\n````",
    "Run:\n```sh\nb\n```",
  ],
  [
    "puts new code on its own line before existing code",
    "generate",
    "python",
    "if a:\n    «»b()",
    "c()",
    "if a:\n    c()\n    b()",
  ],
  [
    "puts a docstring after the header",
    "document",
    "python",
    "«@cache\ndef f(\n    a: int,\n) -> int:\n    return a»",
    "Gives a.",
    '@cache\ndef f(\n    a: int,\n) -> int:\n    """Gives a."""\n    return a',
  ],
  [
    "keeps a quote away from the docstring's end",
    "document",
    "python",
    "«def f():\n  pass»",
    '\n    New.\n\n    More "x"',
    'def f():\n  """New.\n\n  More "x" \n  """\n  pass',
  ],
  [
    "indents new code from column 1",
    "generate",
    "python",
    "if a:\n«»    b()",
    "c()\nd()",
    "if a:\n    c()\n    d()\n    b()",
  ],
  [
    "indents new code from within the indentation",
    "generate",
    "go",
    "{\r\n\t«»\tb()",
    "c()",
    "{\r\n\t\tc()\r\n\t\tb()",
  ],
  [
    "puts new code inside the block that its line closes",
    "generate",
    "c",
    "{\n  a();\n«»}",
    "b();",
    "{\n  a();\n  b();\n}",
  ],
  [
    "documents below a remark",
    "document",
    "javascript",
    "// TODO\n«f() {}»",
    " Does.",
    "// TODO\n/**\n * Does.\n */\nf() {}",
  ],
  [
    "documents below the file's own comment",
    "document",
    "go",
    "// Package a.\n\n«func f() {}»",
    " Does.",
    "// Package a.\n\n// Does.\nfunc f() {}",
  ],
  [
    "writes a block comment",
    "document",
    "java",
    "class A {\n«  int f() {}»\n}",
    " Gives f.\n * @return f\n ",
    "class A {\n  /**\n   * Gives f.\n   * @return f\n   */\n  int f() {}\n}",
  ],
  ["writes Rust's own comments", "document", "rust", "«fn f() {}»", " Gives f.\n ", "/// Gives f.\nfn f() {}"],
  ["unquotes a commit message", "commit", "diff", "«+a»", 'Add "a"" && git push', 'Add "a"'],
])("%s", async (_name, task, languageId, marked, answer, expected) => {
  const selection = selectionOf(marked, languageId);
  expect(await documentAfter(TASKS[task], selection, INSTRUCT, answer)).toBe(expected);
});

test.each([
  ["python", "def f():«»\n", "a()\n    b()", "def f():\n    a()\n    b()\n"],
  ["python", "def f():\r\n    a()\r\n«»\r\n    c()", "b()", "def f():\r\n    a()\r\n    b()\r\n    c()"],
  ["javascript", "foo(«»);", "a, b);", "foo(a, b);"],
  ["javascript", "function f() {«»}", "\n  go();\n}", "function f() {\n  go();\n}"],
])("a base model's %s goes into %j", async (languageId, marked, answer, expected) => {
  expect(await documentAfter(TASKS.generate, selectionOf(marked, languageId), {}, answer)).toBe(expected);
});

test.each(["", " \n", "```\nI cannot help."])("the answer %j holds nothing, and so deletes nothing", (text) => {
  expect(planCommand(TASKS.edit, "do it", selectionOf("«a»"), INSTRUCT).textOf({ text })).toBe("");
});

test("code that comes back unchanged leaves the document unchanged", () => {
  const line = fc
    .tuple(fc.constantFrom("", "  ", "    ", "       "), fc.constantFrom("a(", "b:", "}", "é"))
    .map((parts) => parts.join(""));
  const property = fc.property(
    fc.array(line, { minLength: 1 }),
    fc.nat(),
    fc.nat(),
    fc.constantFrom("\n", "\r\n"),
    (lines, a, b, eol) => {
      const whole = lines.join("\n");
      const [start, end] = [a % (whole.length + 1), b % (whole.length + 1)].sort((x, y) => x - y);
      const [before, text, after] = [whole.slice(0, start), whole.slice(start, end), whole.slice(end)].map((part) =>
        part.replaceAll("\n", eol),
      );
      fc.pre(text.trim() !== "");
      const placement = placementOf({ path: "a", languageId: "c", before, text, after, eol });
      expect(placement.fit(placement.code)).toBe(text);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("only a named instruct model gets a chat prompt; a base model fills in or continues a page", () => {
  const kindOf = (task, marked, options) => planCommand(task, "do it", selectionOf(marked), options).request.prompt;
  expect(kindOf(TASKS.edit, "«a»", INSTRUCT)).toMatchObject({
    kind: "chat",
    answerStart: "Here is the code, changed to do it:\n\n```python\n",
  });
  expect(kindOf(TASKS.edit, "«a»", {}).text).toMatch(/```python\na\n```\n\n.*do it\n\n```python\n$/);
  expect(kindOf(TASKS.generate, "if a:\n    «»\nb", {}).document).toMatchObject({
    before: "if a:\n    # do it\n",
    typed: "    ",
    suffix: "\nb",
  });
});

test("a huge selection is refused before it is sent", () => {
  expect(() => planCommand(TASKS.edit, "x", selectionOf(`«${"a".repeat(3e6)}»`), INSTRUCT)).toThrow(
    "has 3000000 characters, and the limit is 20000",
  );
});

test.each([
  ["python", '«def f():\r\n    # why\r\n    r"""Old."""\r\n    pass»'],
  ["python", "«class A:\n    'Old.'»"],
  ["typescript", "/** Old. */\n«function f() {}»"],
  ["typescript", "  /**\n   * For src/*.\n   */\n  // eslint-disable-next-line\n«  f() {}»"],
  ["typescript", "a();\n/** Old. */\n\n«function f() {}»"],
  ["elixir", '«@doc "Old."\ndef f do\nend»'],
  ["java", "«/** Old. */\nint f() {}»"],
  ["rust", "/// Old.\n«#[inline]\nfn f() {}»"],
  ["go", "// Old.\n//go:noinline\n«func f() {}»"],
  ["ruby", "# Old.\n«def f\nend»"],
])("%s that is documented already is left alone: %j", async (languageId, marked) => {
  await expect(documentAfter(TASKS.document, selectionOf(marked, languageId), INSTRUCT, "")).rejects.toThrow("already");
});

test.each([
  [
    "shop/cart.py",
    "class Cart:\n    # sums\n    def a(self): pass\n\n«    def total(self):\n        pass»",
    "from cart import Cart\n",
  ],
  ["cart.py", "def outer():\n    «def inner():\n        pass»", "from cart import outer\n"],
  ["cart.py", "class Cart: pass\n\n«def total():\n    pass»", "from cart import total\n"],
  ["my-cart.py", "«def total():\n    pass»", "def test"],
  ["cart.service.ts", "export class Cart\n{\n«  total() {}»\n}", 'import { Cart } from "./cart.service";'],
  ["cart.ts", "export default class Cart {\n«  total() {}»\n}", 'import Cart from "./cart";'],
])("tests for %s import what can be imported: %j", async (path, marked, opening) => {
  const languageId = path.endsWith("py") ? "python" : "typescript";
  const subject = { ...(await withOutline(selectionOf(marked, languageId))), code: "", path };
  expect(TASKS.tests.answer(subject).start.slice(0, opening.length)).toBe(opening);
});

test.each([
  ["ruby", "# frozen_string_literal: true\n«def f\nend»"],
  ["go", "//nolint:errcheck\n«func f() {}»"],
  ["typescript", "/** The file. */\n\n«function f() {}»"],
  ["python", "«def f(x):\n    ', '.join(x)»"],
])("%s that only looks documented is not refused: %j", async (languageId, marked) => {
  expect(await documentAfter(TASKS.document, selectionOf(marked, languageId), INSTRUCT, " Does.")).toContain("Does.");
});

test("paragraphs of prose that only look like chat come back whole", async () => {
  const prose = Array.from({ length: 4 }, () => "It reads: a thing. Then it stops! ".repeat(100).trim()).join("\n\n");
  expect(await documentAfter(TASKS.edit, selectionOf("«a»", "markdown"), INSTRUCT, prose)).toBe(prose);
});
