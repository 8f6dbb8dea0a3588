// Model-labelled cases of each kind of junk, and of its look-alikes. `▮` marks the cursor.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Cursor } from "../../src/protocol/suggestion";
import { polish } from "../../src/text/polish";
import { documentAfterTab, parseCases, streamed } from "./cases";

const AS_WRITTEN = Symbol("the raw text, inserted unchanged");
/** The last column is what stands between the text before the cursor and the end of the cursor's line after Tab. */
type Row = [name: string, languageId: string, marked: string, raw: string, expected: string | null | typeof AS_WRITTEN];

function cursorOf(languageId: string, marked: string): Cursor {
  const [before = "", after = ""] = marked.split("▮");
  return { languageId, before, after };
}

function check([, languageId, marked, text, expected]: Row, brokenOffBefore?: string): void {
  const cursor = cursorOf(languageId, marked);
  const { before, after } = cursor;
  const document =
    expected === AS_WRITTEN ? before + text + after : expected && before + expected + after.replace(/^[^\r\n]*/, "");
  for (const tokenLength of [1, 3, 10_000]) {
    expect(documentAfterTab({ text, brokenOffBefore }, cursor, tokenLength)).toBe(document);
  }
}

function kind(name: string, rows: Row[]): void {
  describe(name, () => test.each(rows)("%s", (...row) => check(row)));
}

test.each(parseCases(readFileSync(new URL("model-labelled-cases.jsonl", import.meta.url), "utf8")))(
  "$id",
  ({ model, cursor, accepted }) => expect(accepted).toContain(documentAfterTab(model, cursor)),
);

// prettier-ignore
kind("closers", [
  ["only the inner pair", "go", "f(g(▮))\n", "a), b", "a), b)"],
  ["a call that goes on", "javascript", "fetch(▮);\n", "url).then(read);", "url).then(read);"],
  ["a semicolon that the model left out", "javascript", "run(▮);\n", "a)\nstop()", "a);"],
  ["a comment before the semicolon", "c", "run(▮);\n", "a) // go", "a);"],
  ["a comment after the semicolon", "c", "run(▮);\n", "a); // go", "a); // go"],
  ["a lone semicolon", "java", "int n = ▮;\n", "a + b;", "a + b;"],
  ["a header and its body", "typescript", "if (▮)\n", "ok) {\n  go();\n}", "ok) {\n  go();\n}"],
  ["a callback", "javascript", "it('x', () => {▮});\n", "\n  go();\n});\n\nit('y', () => {", "\n  go();\n});"],
  ["a body without its closer", "rust", "fn one() -> u8 {▮}\n", "\n    1\n", "\n    1\n}"],
  ["a bracket in a string", "python", "print(▮)\n", '":)")', '":)")'],
  ["an escaped quote", "json", '{"a": "▮"}\n', 'say \\"hi\\""}', 'say \\"hi\\""}'],
  ["a quote that is still to come", "python", 'print("▮)\n', 'hi")', 'hi")'],
  ["a bracket that is still to come", "python", "print(len(▮)\n", "xs)", "xs))"],
  ["a format string", "python", 'print(f"{▮}")\n', 'name}")', 'name}")'],
  ["a template literal", "typescript", "log(`${▮}`);\n", "n} items`);", "n} items`);"],
  ["triple quotes", "python", 'def f():\n    """▮"""\n', 'Adds."""', 'Adds."""'],
  ["a docstring closed below", "python", 'def f():\n    """\n    ▮\n    """\n', 'Adds.\n    """\n    pass', "Adds."],
  ["a docstring not yet closed", "python", 'def f():\n    """▮\n\ndef g():\n    """G."""\n', 'F."""', AS_WRITTEN],
  ["a block comment", "css", "/* ▮ */\n", "Reset */", "Reset */"],
  ["an end tag", "html", "<b>▮</b>\n", "Hi</b>", "Hi</b>"],
  ["an attribute", "html", '<a href="▮">Home</a>\n', '/">Home</a>', '/">Home</a>'],
  ["a character literal", "c", "if (c == '▮')\n", "x')", "x')"],
  ["a link", "markdown", "See [it](▮)\n", "a.md)", "a.md)"],
  ["SQL", "sql", "SELECT * FROM t WHERE id IN (▮);\n", "1, 2);", "1, 2);"],
  ["a shell substitution", "shellscript", 'now="$(▮)"\n', 'date)"', 'date)"'],
  ["spaces inside braces", "typescript", 'import { ▮ } from "a";\n', 'b } from "a";', 'b } from "a";'],
  ["a closer on a later line", "python", "f(\n    a,\n    ▮\n)\n", "b)", "b"],
  ["nothing but the closer", "javascript", "f(a▮);\n", ");", null],
  ["an unknown language", "unheard-of", "f(▮)\n", "a[0])", "a[0])"],
]);

// prettier-ignore
kind("copies of what follows", [
  ["a line half typed", "go", "\tret▮\n\treturn nil\n", "urn nil", null],
  ["a Ruby end", "ruby", "def f\n  ▮\nend\n", "go\nend", "go"],
  ["only an end", "lua", "if a then\n  go()\n  ▮\nend\n", "end", null],
  ["a YAML key", "yaml", "a:\n  ▮\n  port: 80\n", "host: x\n  port: 80\n  tls: no", "host: x"],
  ["an SQL clause", "sql", "SELECT ▮\nFROM t\nWHERE a;\n", "id\nFROM t\nWHERE a;", "id"],
  ["a declaration with another body", "python", "▮\ndef main():\n    run()\n", "import os\ndef main():\n    pass", "import os"],
  ["a fence that closes below", "markdown", "```sh\n▮\n```\n", "ls\n```\n\nThen", "ls"],
  ["a new item that starts alike", "json", '[\n  ▮\n  {\n    "k": 1,\n    "v": 2\n  }\n]', '{\n    "k": 1,\n    "v": 9\n  },', AS_WRITTEN],
  ["a new test with the same annotation", "java", "  ▮\n  @Test\n  void b() {}\n", "@Test\n  void a() {}", AS_WRITTEN],
  ["the same statement further in", "python", "def f(a):\n    ▮\n    return None\n", "if a:\n        return None", AS_WRITTEN],
  ["a line that only starts alike", "python", "▮\nimport os.path\n", "import os", AS_WRITTEN],
]);

// prettier-ignore
kind("repetition", [
  ["lines after a good one", "go", "\t▮\n", "open()\n" + "\tread()\n".repeat(12), "open()\n\tread()"],
  ["a pair of lines", "python", "▮\n", "a += 1\nb += 1\n".repeat(9), "a += 1\nb += 1"],
  ["a first copy half typed", "python", "cache.▮\n", "clear()" + "\ncache.clear()".repeat(9), "clear()"],
  ["words in a comment", "rust", "// ▮\n", "it is " + "very ".repeat(30), null],
  ["endless digits", "c", "int n = ▮\n", "1" + "0".repeat(200), null],
  ["endless blank lines", "c", "▮\n", "a();\n\n\n\n\n\nb();", "a();"],
  ["zeros", "c", "int a[] = {▮};\n", "0, ".repeat(31) + "0", AS_WRITTEN],
  ["constants", "python", "a = [▮]\n", "False, ".repeat(9) + "False", AS_WRITTEN],
  ["a ruler", "python", "# ▮\n", "-".repeat(100), AS_WRITTEN],
  ["rows of a grid", "python", "g = [\n    ▮\n]\n", "[0, 0, 0]," + "\n    [0, 0, 0],".repeat(7), AS_WRITTEN],
  ["a table's rule", "markdown", "| a |\n▮\n", "| --- ".repeat(9) + "|", AS_WRITTEN],
  ["empty cells", "html", "<tr>\n  ▮\n</tr>\n", "<td></td>" + "\n  <td></td>".repeat(6), AS_WRITTEN],
  ["three of a statement", "python", "▮\n", "step()\nstep()\nstep()", AS_WRITTEN],
]);

// prettier-ignore
kind("markers and fences", [
  ["StarCoder's", "go", "x := ▮\n", "1<fim_middle>2", "1"],
  ["DeepSeek's", "go", "x := ▮\n", "1<｜end▁of▁sentence｜>", "1"],
  ["Code Llama's", "go", "x := ▮\n", "1 <EOT>", "1"],
  ["a chat turn", "ruby", "x = ▮\n", "1<|im_end|>\n<|im_start|>user", "1"],
  ["half a marker", "go", "x := ▮\n", "1<|endof", "1"],
  ["one in an open string", "python", 'print("▮")\n', "hi<|endoftext|>", 'hi")'],
  ["one in Markdown", "markdown", "It ▮\n", "works.<|endoftext|>", "works."],
  ["a closing fence", "python", "x = ▮\n", "1\n```\nThis sets x.", "1"],
  ["a fenced block", "python", "def f(a):\n    ▮\n", "```python\nif a:\n    go()\nreturn a\n```", "if a:\n        go()\n    return a"],
  ["a fence in JavaScript", "javascript", "▮\n", "```js\ngo();\n```\nDone.", "go();"],
  ["a marker as a string", "python", "EOS = ▮\n", '"<|endoftext|>"', AS_WRITTEN],
  ["operators", "haskell", "p = ▮\n", "a <|> b <|> c", AS_WRITTEN],
  ["struck-out text", "html", "<p>▮\n", "<s>old</s> new", AS_WRITTEN],
  ["a fence in a doc comment", "rust", "/// ▮\n", "```\n/// go();\n/// ```", AS_WRITTEN],
  ["a fence in a string", "python", "s = ▮\n", '"""\n```py\nx\n```\n"""', AS_WRITTEN],
]);

// prettier-ignore
kind("whitespace and characters", [
  ["CRLF from the model", "c", "a();\n▮\n", "b();\r\nc();", "b();\nc();"],
  ["CRLF on both sides", "c", "a();\r\n▮", "b();\r\nc();\r\n", "b();\r\nc();"],
  ["CRLF around a body", "c", "void f() {▮}\r\n", "\n  go();\n}", "\r\n  go();\r\n}"],
  ["tabs into two spaces", "javascript", "function f() {\n  ▮\n}\n", "if (a) {\n\t\tgo();\n\t}", "if (a) {\n    go();\n  }"],
  ["two spaces into tabs", "c", "void f() {\n\t▮\n}\n", "if (a) {\n    go();\n  }\n  end();", "if (a) {\n\t\tgo();\n\t}\n\tend();"],
  ["a recipe in spaces", "makefile", "all:▮\n", "\n    cc a.c", "\n\tcc a.c"],
  ["a tab in YAML", "yaml", "a:▮\n", "\n\tb: 1", "\n  b: 1"],
  ["spaces in a raw string", "go", "func f() {\n\t▮\n}\n", "s := `\n    a\nb`", AS_WRITTEN],
  ["doubled indentation on every line", "python", "def f():\n    a = 1\n    ▮\n", "    b = 2\n        c = 3", "b = 2\n    c = 3"],
  ["indentation that is called for", "python", "def f(a):\n    if a:\n    ▮\n", "    go()", AS_WRITTEN],
  ["a trailing newline", "python", "def f():\n    ▮\n", "go()\n    ", "go()"],
  ["half an emoji", "javascript", "// ▮\n", "done \ud83c", "done"],
  ["a broken character in a new string", "python", "x = ▮\n", '"caf\uFFFD', null],
  ["a whole emoji", "javascript", "// ▮\n", "done 🎉", AS_WRITTEN],
]);

// prettier-ignore
kind("the end of the block", [
  ["fi", "shellscript", "if a; then\n  ▮\nfi\n", "go\nfi\necho done", "go"],
  ["the next rule", "css", "a {\n  ▮\n}\n", "color: red;\n}\nb {", "color: red;"],
  ["the next key", "yaml", "a:\n  ▮\nb: 2\n", "x: 1\nc: 3", "x: 1"],
  ["the next function", "python", "def a():▮\n", "\n    pass\n\ndef b():\n    pass", "\n    pass"],
  ["the next function, from a name", "python", "def a▮\n", "dd():\n    pass\n\n\ndef b():", "dd():\n    pass"],
  ["a closer that is missing", "go", "func f() {\n\t▮\n", "go()\n}\n\nfunc g() {", "go()\n}"],
  ["an inner closer that is missing", "c", "void f() {\n  if (a) {\n    ▮\n}\n", "go();\n  }\n}", "go();\n  }"],
  ["a missing end", "ruby", "def f\n  ▮\n", "go\nend\n\ndef g", "go\nend"],
  ["an else that follows", "python", "if a:\n    ▮\nelse:\n    b()\n", "go()\nelse:\n    c()", "go()"],
  ["a name that starts like end", "python", "if a:\n    ▮\n", "go()\nendpoint = 1", "go()"],
  ["JSX", "typescriptreact", "(\n  <p>\n    ▮\n  </p>\n);\n", "Don't {go}\n  </p>\n);", "Don't {go}"],
  ["a missing except", "python", "try:\n    ▮\n", "go()\nexcept OSError:\n    pass", AS_WRITTEN],
  ["its own elif", "python", "def f(a):\n    ▮\n", "if a:\n        b()\n    elif c:\n        d()\n    return a", AS_WRITTEN],
  ["its own end", "lua", "function f()\n  ▮\nend\n", "for i = 1, 3 do\n    go(i)\n  end", AS_WRITTEN],
  ["a directive", "c", "void f() {\n  ▮\n}\n", "a();\n#ifdef X\n  b();\n#endif", AS_WRITTEN],
  ["a here-document", "shellscript", "f() {\n  ▮\n}\n", "cat <<EOF\n}\nEOF", AS_WRITTEN],
  ["case patterns", "shellscript", "case $1 in\n  ▮\nesac\n", "a) go ;;\n  *) echo $# ;;", AS_WRITTEN],
]);

// prettier-ignore
kind("mid-line", [
  ["one line only", "python", "max(▮, b)\n", "a\nprint(a)", "a, b)"],
  ["the other arguments again", "python", "max(▮, b)\n", "a,b)", "a, b)"],
  ["a call with the same ending", "python", "max(▮, b)\n", "min(a, b)", AS_WRITTEN],
  ["a keyword and its space", "javascript", "x = ▮fetch(u);\n", "await ", AS_WRITTEN],
  ["a keyword and the call again", "javascript", "x = ▮fetch(u);\n", "await fetch(u);", "await fetch(u);"],
  ["the middle of a name", "java", "a.get▮Name();\n", "UserName();", "UserName();"],
  ["an operand like the next", "python", "a = pi * ▮r\n", "r * ", AS_WRITTEN],
  ["a copy that ends differently", "sql", "SELECT ▮ FROM t;\n", "a FROM t WHERE b;", "a FROM t;"],
  ["a wrapper", "python", "return ▮items\n", "len(items)", "len(items)"],
  ["another version of the line", "python", "t = ▮price + tax\n", "price * 2", null],
  ["a statement's end before an operator", "c", "a = ▮ * r;\n", "pi;", "pi * r;"],
  ["a comment that would hide the rest", "python", "f(▮, b)\n", "a  # first", "a, b)"],
  ["parameters", "python", "def f(▮):\n    pass\n", "a, b):\n    return a", "a, b):"],
  ["inside two pairs", "c", "if (f(▮)) {\n", "a) && b) {\n", "a) && b) {"],
]);

// prettier-ignore
kind("look-alikes", [
  ["lifetimes", "rust", "fn f(▮)\n", "a: &'a str, b: Cow<'a, str>)", "a: &'a str, b: Cow<'a, str>)"],
  ["a brace as a character", "rust", "fn f() {\n    ▮\n}\n", "let c = '}';\n    go(c);", AS_WRITTEN],
  ["a regular expression", "javascript", "s.replace(▮);\n", "/[)/]\\)/g, ''", AS_WRITTEN],
  ["a division", "javascript", "f(▮);\n", "a / b) / c;", "a / b) / c;"],
  ["an apostrophe in a comment", "go", "func f() {\n\t// don't\n\t▮\n}\n", "go()\n}", "go()"],
  ["an apostrophe in prose", "markdown", "(It's ▮)\n", "Bo's)", "Bo's)"],
  ["a call in a comment", "python", "# see f(▮)\n", "g(x)", AS_WRITTEN],
  ["a nested tag", "html", "<div>▮</div>\n", "<div>a</div>", AS_WRITTEN],
  ["a nested generic", "java", "List<▮> a;\n", "List<String>", AS_WRITTEN],
  ["a nested list", "json", '{"a": [▮]}\n', "[1], [2]", AS_WRITTEN],
  ["an inner call whose outer call closes below", "c", "f(g(a, ▮\n  c);\n", "b),", AS_WRITTEN],
  ["a template literal with another below", "javascript", "f(`a▮\n);\ng(`\\``);\n", "b`,", AS_WRITTEN],
  ["a URL", "css", "a { b: url(▮); }\n", "http://a.b/c);", "http://a.b/c); }"],
  ["a window that starts in a docstring", "python", `end.\n    """\n${"a = 1\n".repeat(2000)}f(▮)\n`, '")")', '")")'],
]);

// prettier-ignore
describe("broken off", () => test.each<[...Row, hint: string]>([
  ["the rest of a name", "python", "us▮\n", "er", "er", "."],
  ["inside a word", "python", "x = ▮\n", "user.na", "user", "me"],
  ["with no hint", "python", "x = ▮\n", "user.name", "user", ""],
  ["a member", "python", "x = ▮\n", "user.name", "user.name", "\n"],
  ["arguments", "python", "f(▮)\n", "a, b, ", "a, b)", "c"],
  ["an operator", "python", "x = ▮\n", "a +", "a", " b"],
  ["an open call", "python", "x = ▮\n", "load(path", "load", ","],
  ["an open string", "python", "x = ▮\n", 'f"Hello', null, " "],
  ["a decimal", "python", "x = ▮\n", "3", null, ".14"],
  ["words in a string", "python", 'f("▮")\n', "no such fi", 'no such")', "le"],
  ["a contraction", "python", "# ▮\n", "we don", "we", "'t"],
  ["some of the pairs", "python", "f(g(▮))\n", "a), b", "a), b)", " +"],
  ["half a later line", "python", "▮\n", "a = 1\nb = a", "a = 1", " +"],
  ["a whole later line", "python", "▮\n", "a = 1\nb = a", "a = 1\nb = a", "\n"],
  ["a header without a body", "python", "▮\n", "a = 1\nif a:\n    ", "a = 1", "go"],
  ["an open block", "c", "▮\n", "a();\nif (a) {\n  b();\n", "a();", "}"],
  ["a body in braces", "c", "void f() {▮}\n", "\n  a();\n  b(", "\n  a();\n}", "1"],
  ["half a tag", "html", "▮\n", 'Hi <a href="x"', "Hi", ">"],
  ["before a word", "javascript", "x = ▮fetch(u);\n", "await ", null, "f"],
])("%s", (name, languageId, marked, raw, expected, hint) => check([name, languageId, marked, raw, expected], hint)));

test.each([
  ["blank", "x▮\n", { text: " \n" }],
  ["unsure", "x▮\n", { text: "y", brokenOffBefore: "z" }],
  ["already-there", "▮\ngo()\n", { text: "go()\nstop()" }],
  ["repetition", "▮\n", { text: "a.b()".repeat(20) }],
])("the reason %s survives streaming", (reason, marked, model) => {
  const cursor = cursorOf("python", marked);
  expect(polish(streamed(model, cursor), cursor)).toEqual({ reason });
});
