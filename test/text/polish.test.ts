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

const counted = (count: number, item: (n: number) => string, separator: string): string =>
  Array.from({ length: count }, (_, index) => item(index + 1)).join(separator);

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
  ["a document with both", "c", "{\n    if (a)\n\tb();\n    if (c)\n\td();\n    ▮\n}\n", "if (e)\n\tf();", AS_WRITTEN],
  ["a trailing newline", "python", "def f():\n    ▮\n", "go()\n    ", "go()"],
  ["half an emoji", "javascript", "// ▮\n", "done \ud83c", "done"],
  ["a broken character in a new string", "python", "x = ▮\n", '"caf\uFFFD', null],
  ["a whole emoji", "javascript", "// ▮\n", "done 🎉", AS_WRITTEN],
  ["spaces that align among tabs", "c", "void f() {\n\ta();\n\t▮\n}\n", "b();\n\tc(1,\n          2);", AS_WRITTEN],
  ["a tab among spaces, where that is an error", "python", "def f():\n    ▮\n", "a()\n    b()\n\tc()", "a()\n    b()\n    c()"],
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
  ["below a stray quote", "perl", 'y/"//d;\nsub a {\n  say "b";\n  ▮\n}\n', "c();\n}\nd();", "c();"],
  ["in a window that starts inside a docstring", "python", `${"Words.\n".repeat(1200)}"""\ndef a():\n    ▮\n`, "b()\nc()", "b()"],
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
  ["a word that ends as the next starts", "go", "// Because it ▮ a special type\n", "has", AS_WRITTEN],
  ["a colon before another", "python", "# :rai▮ :exc:`Error`\n", "ses:", AS_WRITTEN],
  ["a comment that goes on after the cursor", "python", "▮ items.\n", "# Counts the", AS_WRITTEN],
  ["a call that takes the function after it", "javascript", "▮() => {\n  a();\n});\n", "job.then(", AS_WRITTEN],
  ["a subscript before a block", "perl", "if (▮ {\n  a();\n}\n", "$self->{old})", AS_WRITTEN],
  ["a condition before its step", "c", "for (i = 0; i < ▮ ++i) {\n}\n", "n;", AS_WRITTEN],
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
kind("spaces next to the cursor", [
  ["a padded table", "lua", "t = { ▮}\r\n", "1, 2 }", "1, 2 }"],
  ["a padded test", "shellscript", "while [[ ▮]]; do\n", "-n $a ", AS_WRITTEN],
  ["a padded placeholder in a string", "yaml", 'a: "{{ ▮}}"\n', "name ", AS_WRITTEN],
  ["a padded expression", "yaml", "os: ${{ ▮}}\n", "matrix.os }}", "matrix.os }}"],
  ["a block", "ruby", "a.map { |x| ▮}.sum\n", "x * 2 }.sum", "x * 2 }.sum"],
  ["padding that the text starts", "rust", "let p = Point {▮};\n", " x, y ", AS_WRITTEN],
  ["a padded call", "php", "if ( ▮) {\n", "$ok ) {", "$ok ) {"],
  ["a call that is not padded", "python", "f(▮)\n", "a ", "a)"],
  ["a space before a quote", "python", 'input("▮")\n', "Name: ", AS_WRITTEN],
  ["a space that is typed", "go", "\tx := ▮\r\n", " 1", "1"],
  ["a space that is typed, in a comment", "c", "// Reads the ▮\n", " file", "file"],
  ["a space that is typed, in prose", "markdown", "Run the ▮\n", " tests", "tests"],
  ["a space that is typed, below aligned code", "go", "a  := 1\nreturn ▮\n", " a", "a"],
  ["a space at the left edge", "yaml", "a: 1\n▮\n", " b: 2", "b: 2"],
  ["a space after indentation", "python", "def f():\n\ta = 1\n\t▮\n", " return a", "return a"],
  ["a space that is not typed", "python", "for row in▮\n", " rows:", AS_WRITTEN],
  ["two spaces before a comment", "python", "a = 1 ▮\n", " # one", AS_WRITTEN],
  ["two spaces in a string", "python", 'a = "b ▮"\n', " c", AS_WRITTEN],
  ["aligned columns", "c", "int  a;\nint ▮\n", " b;", AS_WRITTEN],
  ["a comment's star", "java", "/**\n▮\n */\n", " * Adds.", AS_WRITTEN],
  ["a stray one before several lines", "python", "import os\n▮\n", " import sys\nimport re", "import sys\nimport re"],
  ["one that lines up an assignment", "c", "int ab ▮\nint abc = 2;\n", " = 1;", AS_WRITTEN],
]);

// prettier-ignore
kind("quotes", [
  ["single quotes in a comment", "ruby", "# Use '▮'\r\n", "fast' here", "fast' here"],
  ["backticks in a comment", "rust", "/// Returns `▮`\n", "None` if empty.", "None` if empty."],
  ["a call in a comment", "go", '// Call open("▮")\n', 'a", 1) first.', 'a", 1) first.'],
  ["a docstring", "python", 'def f():\n    """\n    Mode "▮"\n    """\n', 'r" reads.', 'r" reads.'],
  ["a fence", "markdown", "```py\nprint('▮')\n```\n", "a', end='')", "a', end='')"],
  ["an HTML comment", "html", '<!-- the "▮" -->\n', 'main" menu', 'main" menu -->'],
  ["the middle of a comment", "c", '// "▮" is the default\n', 'auto"', 'auto" is the default'],
  ["a quotation that the text leaves to the editor", "c", '// say "▮"\n', "it's so", AS_WRITTEN],
  ["an escaped quote", "python", "s = '▮'\r\n", "say \\'hi\\'", AS_WRITTEN],
  ["an escaped quote before code", "json", '{"a": "▮", "b": 1}\n', '\\"x\\"', AS_WRITTEN],
  ["an escaped backtick", "typescript", "s = `▮`;\n", "run \\`a\\`", AS_WRITTEN],
  ["an escaped backslash", "java", 'f("▮");\n', 'C:\\\\"', 'C:\\\\");'],
  ["a doubled quote", "sql", "SELECT '▮';\n", "it''s", AS_WRITTEN],
  ["half an escape", "go", 'f("a\\▮")\n', 'n")', 'n")'],
  ["a character", "rust", "match c {\n\t'▮'\n}\n", "a' => 1,", "a' => 1,"],
  ["a digit", "go", "if c >= '▮'\r\n", "0' && c <= '9' {", "0' && c <= '9' {"],
  ["a character before code", "csharp", "s.Split('▮', 2);\n", "x', 2);", "x', 2);"],
  ["a character that is typed", "kotlin", "val c = 'a▮'\n", "' + 1", "' + 1"],
  ["a key whose quote is still to come", "json", '{\n  "na▮: "x"\n}\n', 'me"', AS_WRITTEN],
  ["one escaped by doubling", "sql", "SELECT '▮';\n", "say ''hi''", AS_WRITTEN],
  ["one after a shell's option", "shellscript", "run -s'from▮'\n", " a' 'b()'", " a' 'b()'"],
  ["one opened again above a body", "cmake", 'if("a▮")\n  go()\n', '" STREQUAL "b', AS_WRITTEN],
]);

// prettier-ignore
kind("strings of several lines", [
  ["a quoted name", "shellscript", "f() {\n\t▮\n}\n", "cat <<- 'end'\nhi\nend", AS_WRITTEN],
  ["a name with a digit", "perl", "sub f {\n  ▮\n}\n", 'print << "P1";\nhi\nP1', AS_WRITTEN],
  ["single quotes", "shellscript", "f() {\n  ▮\n}\n", "awk '\n{ print }\n' a", AS_WRITTEN],
  ["Ruby", "ruby", "def f\n  ▮\nend\n", 'puts "a\nb"', AS_WRITTEN],
  ["SQL", "sql", "BEGIN\n  ▮\nEND;\n", "SELECT 'a\nb';", AS_WRITTEN],
  ["a C# string with both signs", "csharp", "void F() {\n  ▮\n}\n", 'var s = @$"a\nb";', AS_WRITTEN],
  ["a C++ string with a name", "cpp", "void f() {\n  ▮\n}\n", 'auto s = R"sql(a\nb)sql";', AS_WRITTEN],
  ["a Rust string with two hashes", "rust", "fn f() {\n    ▮\n}\n", 'r##"a "#\nb"##', AS_WRITTEN],
  ["a Lua string with a level", "lua", "if a then\n  ▮\nend\n", "s = [=[a\nb]=]", AS_WRITTEN],
  ["CRLF", "php", "function f() {\r\n  ▮\r\n}\r\n", "echo 'a\nb';\n}", "echo 'a\r\nb';"],
  ["a shift", "shellscript", "f() {\n  ▮\n}\n", "a=$((1 << n))\n}\ng() {", "a=$((1 << n))"],
  ["an append", "ruby", "def f\n  ▮\nend\n", "a << ITEM\nend\nf", "a << ITEM"],
  ["an escaped quote in code", "shellscript", "f() {\n  ▮\n}\n", "echo it\\'s\n}\nf", "echo it\\'s"],
  ["a stray quote above", "perl", "s/'//;\nmy $a = 'b';\nsub f {\n  ▮\n}\n", "go();\n}\nf();", "go();"],
]);

// prettier-ignore
kind("the line's start again", [
  ["tabs and CRLF", "go", "func f() {\r\n\tif err ▮\r\n}\r\n", "\tif err != nil {\n\t\treturn\n\t}", "!= nil {\r\n\t\treturn\r\n\t}"],
  ["a call", "javascript", "console.log(▮)\n", 'console.log("a");', '"a");'],
  ["a closer in it", "c", "if (a) {\n  b();\n} else ▮\n", "} else {\n  c();\n}", "{\n  c();\n}"],
  ["a comment", "python", "# Reads the ▮\n", "# Reads the file.", "file."],
  ["a comment's sign", "rust", "// ▮\n", "// Reads.", "Reads."],
  ["a short keyword", "python", "if ▮\n", "if ok:", "ok:"],
  ["nothing more", "sql", "SELECT a▮\n", "SELECT a", null],
  ["items", "python", 'a = [\n    "x", ▮\n]\n', '"x", "y",', AS_WRITTEN],
  ["tags", "html", "<div>▮\n", "<div>a</div></div>", AS_WRITTEN],
  ["a selector", "css", ".menu▮\n", " .menu-item {", AS_WRITTEN],
  ["a call within the call", "python", "max(▮)\n", "max(a, b), c)", "max(a, b), c)"],
  ["long long", "c", "long ▮\n", "long n;", AS_WRITTEN],
  ["a line that only starts alike", "python", "total = ▮\n", "total + 1", AS_WRITTEN],
  ["two letters", "python", "im▮\n", "import os", "port os"],
  ["a bullet", "markdown", "- ▮\n", "- second", "second"],
  ["an include", "c", "#include <▮>\n", "#include <stdio.h>", "stdio.h>"],
]);

// prettier-ignore
kind("closers that are missing, or opened again", [
  ["a method in a namespace", "csharp", "namespace A {\r\nclass B {\r\n\t▮\r\n\r\nclass C {\r\n}\r\n}\r\n", "int a;\n}", "int a;\r\n}"],
  ["the last function of a namespace", "cpp", "namespace a {\nint f() {\n  ▮\n}  // namespace a\n", "return 1;\n}", AS_WRITTEN],
  ["before an else", "java", "void f() {\n  if (a) {\n    ▮\n  else {\n  }\n}\n", "b();\n  }", AS_WRITTEN],
  ["parameters before a body", "python", "def f(\n    ▮\n    return a\n", "a,\n):", AS_WRITTEN],
  ["a catch", "java", "try {\n\ta();\n▮\n\tb();\n}\n", "} catch (E e) {", AS_WRITTEN],
  ["an else after a statement", "go", "if a {\n\t▮\n\tc()\n}\n", "b()\n} else {", AS_WRITTEN],
  ["an else, then the lines below", "c", "if (a) {\n  b();\n▮\n  c();\n}\n", "} else {\n  c();\n}\nd();", "} else {"],
  ["an else with its own body", "c", "if (a) {\n  b();\n▮\n}\n", "} else {\n  c();\n}", "} else {\n  c();"],
  ["the next item", "json", '[{\n  "a": 1\n▮\n  "a": 2\n}]\n', "}, {", AS_WRITTEN],
  ["a chain", "rust", "a.get(▮\r\n\tb,\r\n);\r\n", "0).unwrap_or(", AS_WRITTEN],
  ["a chain, then the lines below", "ruby", "a.b(▮\n  c\n)\n", "1).d(\n  c\n)", "1).d("],
  ["an index", "python", "a[▮\n    b\n]\n", "0][", AS_WRITTEN],
  ["two brackets", "javascript", "a.then(() => {\n  b();\n▮\n  c();\n});\n", "}).catch(() => {", AS_WRITTEN],
  ["a chain before the editor's closer", "javascript", "expect(▮);\n", "a).toBe(1", AS_WRITTEN],
  ["a callback in the editor's closer", "javascript", "a.then((▮)\n  go();\n});\n", "b) => {", "b) => {"],
  ["a comment before the editor's closer", "go", "if a { // rar▮}\n", "e\n\tb()\n}", "e\n\tb()\n}"],
  ["a character class before the editor's closer", "javascript", "f(/[a▮)\n", "-z]/)", "-z]/)"],
  ["a chain from an inner call", "javascript", "expect(f(▮);\n", "a)).toBe(1", AS_WRITTEN],
  ["half of a placeholder's end", "yaml", 'a: "{{ ▮}"\n', "b }", AS_WRITTEN],
  ["half of an empty string", "shellscript", 'a▮"\n', '="', AS_WRITTEN],
  ["a namespace that is closed", "cpp", "namespace a {\nint b;\n▮\nint c;\n}\n", "int d;\n}", "int d;"],
  ["an else that is not meant for the lines below", "c", "if (a) {\n  ▮\n  d();\n}\n", "b();\n} else {\n  c();\n}", "b();"],
  ["a call whose arguments are below", "python", "f(▮\n    b,\n)\n", "a)", null],
  ["a header that is still to come", "python", "▮\n    go()\n", "a = 1\nif a:", AS_WRITTEN],
  ["a header that is there", "python", "def f(▮\n    go()\n", "a):\n    b()\nc()", "a):\n    b()"],
  ["a later line that would run into the rest", "python", "f(a, ▮\n  d)\n", "b,\n  c)\ng(e,", "b,"],
  ["the rest of an object that is unfinished", "json", '{\n  "a": [▮\n', '\n    1\n  ],\n  "b": 2\n}', AS_WRITTEN],
]);

// prettier-ignore
kind("comments and definitions that come again", [
  ["a shared comment", "go", "type A struct {\r\n\t▮\r\n\t// Deprecated.\r\n\tB int\r\n}\r\n", "// Deprecated.\n\tC int", "// Deprecated.\r\n\tC int"],
  ["a long shared comment", "sql", "▮\n-- a\n-- b\n-- c\n-- d\nDROP TABLE x;\n", "-- a\n-- b\n-- c\n-- d\nDROP TABLE y;", AS_WRITTEN],
  ["a shared block comment", "java", "▮\n/**\n * {@inheritDoc}\n */\n@Override\nint a();\n", "/**\n * {@inheritDoc}\n */\n@Override\nint b();", AS_WRITTEN],
  ["a shared HTML comment", "html", "▮\n<!-- item -->\n<p>a</p>\n", "<!-- item -->\n<p>b</p>", AS_WRITTEN],
  ["the comment and its statement", "python", "▮\n# Old.\nA = 1\n", "# Old.\nA = 1", null],
  ["a function", "go", "func a() {\r\n\tb()\r\n}\r\n\r\n▮\r\n", "func a() {\n\tb()\n}\n\nfunc c() {", null],
  ["a method with its comment", "csharp", "class A\n{\n  // One.\n  int B()\n  {\n    return 1;\n  }\n\n  ▮\n}\n", "// One.\n  int B()\n  {\n    return 1;\n  }", null],
  ["one further up, half typed", "ruby", "def a\n  1\nend\n\ndef b\n  2\nend\n\ndef ▮\n", "a\n  1\nend", null],
  ["a rule", "css", "a {\n  top: 0;\n}\n▮\n", "a {\n  top: 0;\n}", null],
  ["one line", "typescript", "const a = (n) => n;\n▮\n", "const a = (n) => n;", null],
  ["after a new one", "python", "class A:\n    def a(s):\n        pass\n\n    ▮\n", "b = 1\n    def a(s):\n        pass", "b = 1"],
  ["another name", "python", "def a():\n    pass\n\n▮\n", "def b():\n    pass", AS_WRITTEN],
  ["another class", "python", "class A:\n    def a(s):\n        pass\n\nclass B:\n    ▮\n", "def a(s):\n        pass", AS_WRITTEN],
  ["a class of the text's own", "python", "class A:\n    def a(s):\n        pass\n\n▮\n", "class B:\n    def a(s):\n        pass", AS_WRITTEN],
  ["a statement", "c", "if (a) {\n  b();\n}\nc();\n▮\n", "if (a) {\n  b();\n}", AS_WRITTEN],
  ["a call", "python", "step()\n▮\n", "step()", AS_WRITTEN],
  ["a function that is one expression", "kotlin", "fun a(n: Int) = n / 2\n\n▮", "fun a(n: Int) = n / 2", null],
  ["an empty comment line before another", "python", "# ▮\n#\n# b\nb = 1\n", "a\n#", AS_WRITTEN],
  ["the start of a definition above", "python", "def a():\n    return 1 + 2\n\n▮", "def a():\n    return 1", null],
]);

// prettier-ignore
kind("loops that count", [
  ["lines", "python", "▮\n", counted(30, (n) => `item_${n} = ${n}`, "\n"), "item_1 = 1"],
  ["lines after a good one", "go", "\t▮\r\n", `open(8)\n\t${counted(30, (n) => `read(b${n}, 4, ${n * 4})`, "\n\t")}`, "open(8)\r\n\tread(b1, 4, 4)"],
  ["lines that each name the last", "javascript", "▮\n", counted(30, (n) => `const a${n} = a${n - 1};`, "\n"), "const a1 = a0;"],
  ["names", "python", "def f(▮):\n", counted(30, (n) => `a${n}`, ", "), null],
  ["numbers", "python", "a = [▮]\n", counted(80, String, ", "), null],
  ["function keys", "c", "enum { ▮ };\n", counted(12, (n) => `F${n}`, ", "), AS_WRITTEN],
  ["days", "python", "a = [▮]\n", counted(31, String, ", "), AS_WRITTEN],
  ["a table", "python", "▮\n", counted(20, (n) => `size_${n} = ${n * n}`, "\n"), AS_WRITTEN],
  ["by tens", "c", "▮\n", counted(30, (n) => `wait(${n * 10});`, "\n"), "wait(10);"],
  ["downwards", "python", "▮\n", counted(30, (n) => `v${100 - n} = None`, "\n"), "v99 = None"],
]);

// prettier-ignore
kind("other families' markers", [
  ["Code Llama's prefix", "python", "x = ▮\n", "a + b <PRE> def f", "a + b"],
  ["Codestral's suffix", "python", "def f(a, b):\n    return ▮\n", "a + b[SUFFIX]", "a + b"],
  ["Codestral's prefix", "javascript", "▮\n", "go();[PREFIX]import a", "go();"],
  ["Codestral's middle", "go", "x := ▮\n", "1\n[MIDDLE]", "1"],
  ["one before the suffix", "c", "int INSTALL;\n▮\n", "go();[SUFFIX]}", "go();"],
  ["two in a row", "python", "x = ▮\n", "a[SUFFIX][PREFIX]", "a"],
  ["an instruction", "c", "▮\n", "go();\n[INST] Explain [/INST]", "go();"],
  ["Seed-Coder's", "go", "x := ▮\n", "1<[fim-suffix]>", "1"],
  ["SantaCoder's", "go", "x := ▮\n", "1<fim-middle>", "1"],
  ["StarCoder's file", "python", "x = ▮\n", "1\n<filename>a.py", "1"],
  ["one in a comment", "python", "# ▮\n", "Adds.[SUFFIX]", "Adds."],
  ["a tag", "html", "▮\n", "<PRE>a</PRE>", AS_WRITTEN],
  ["a tag in a comment", "java", "/**\n * ▮\n */\n", "<PRE>", AS_WRITTEN],
  ["an index", "python", "x = ▮\n", "table[PREFIX]", AS_WRITTEN],
  ["an index that the document names", "python", "SUFFIX = 1\nparts = []\nx = ▮\n", "parts[SUFFIX]", AS_WRITTEN],
  ["an index in a statement", "c", "int *parts;\n▮\n", "parts[MIDDLE] = 1;", AS_WRITTEN],
  ["a type argument", "java", "▮\n", "new Box<PRE>();", AS_WRITTEN],
  ["strings", "python", "x = ▮\n", '["<PRE>", "[INST]", "a[SUFFIX]"]', AS_WRITTEN],
  ["a placeholder", "shellscript", "# ▮\n", "usage: run <filename> [PREFIX]", AS_WRITTEN],
  ["one in prose", "markdown", "Hello ▮\n", "there. <PRE> def", "there."],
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
  ["a bracket that is opened again", "javascript", "f(▮\n);\n", "a).then(b", "a", "c"],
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
