// What the editor's own Markdown parser makes of a model's answer.
import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { blocksOf } from "../../src/ask/markdown";

test.each([
  ["prose and code", "Use:\n\n```rust\nvec![1]\n```\nDone.", [undefined, "vec![1]", undefined]],
  ["an indented block", "So:\n\n    if a < b:\n        x[0]\n\nDone.", [undefined, "if a < b:\n    x[0]", undefined]],
  ["a list's indented paragraph", "- So:\n\n    more", [undefined]],
  ["an unfinished block", "```\na\n  b", ["a\n  b"]],
  ["a block in a list, with CRLF", "1. Do:\r\n   ```py\r\n   if a:\r\n       b\r\n   ```", [undefined, "if a:\n    b"]],
  [
    "a block inside another",
    "```md\n# Use\n```js\ngo();\n```\nEnd\n```\nDone.",
    ["# Use\n```js\ngo();\n```\nEnd", undefined],
  ],
  ["a bare block in a comment", "```js\n/*\n  ```\n  go();\n  ```\n*/\n```", ["/*\n  ```\n  go();\n  ```\n*/"]],
  ["a bare block in a page", "```markdown\n# T\n```\nnpm i\n```\nDone\n```", ["# T\n```\nnpm i\n```\nDone"]],
  [
    "a single fence in a string",
    "```py\ns = '''\n```json\n'''\n```\nOr:\n```js\nb\n```",
    ["s = '''\n```json\n'''", undefined, "b"],
  ],
  ["two pages in a row", "```md\na\n```\n```md\nb\n```", ["a", "b"]],
  ["two blocks in a row", "```js\na\n```\n```js\nb\n```", ["a", "b"]],
  ["a fence in a longer one", "````md\n```\na\n```\n````", ["```\na\n```"]],
])("%s", (_name, answer, codes) => {
  expect(blocksOf(answer).map(({ code }) => code)).toEqual(codes);
});

test("brackets stay readable, in a code span and outside one", () => {
  const [{ markdown }] = blocksOf("**A** List<T> has `a[0] < b` and vec![1].");
  expect(marked.parseInline(markdown)).toBe(
    "<strong>A</strong> List&#60;T&gt; has <code>a[0] &lt; b</code> and vec!&#91;1].",
  );
});

test.each(["^[a-z](\\w*)\\.(\\d*)$", "\\[(.*)\\](.*)", "vec![a_b_c]"])(
  "the span %s is shown as it was written",
  (code) => {
    const html = marked.parseInline(blocksOf(`It is \`${code}\`, a | b`)[0].markdown);
    expect(html.replace(/&#(\d+);/g, (_, number) => String.fromCharCode(number))).toBe(`It is ${code}, a | b`);
  },
);

test("no answer holds an image, a link of its own wording or HTML, and code never leaves its block", () => {
  const pieces = [
    "![a](http://x/i.png)",
    "[a](command:x)",
    "[a]: command:x",
    "![a]",
    "[a]",
    "<img src=x>",
    "<command:x>",
  ];
  const piece = fc.constantFrom(
    ...pieces,
    "`",
    "``",
    "```",
    "~~~",
    "\\",
    "\n",
    "\n\n",
    "\r",
    "    ",
    "> ",
    "- ",
    "!",
    "|",
    "\n-|-\n",
    "a",
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (parts) => {
    for (const { markdown, code } of blocksOf(parts.join(""))) {
      const kinds = [];
      const isBareAddress = ({ raw, href }) => raw === href && href.startsWith("http");
      marked.walkTokens(marked.lexer(markdown), (token) => void (isBareAddress(token) || kinds.push(token.type)));
      if (code !== undefined) expect(kinds).toEqual(["code"]);
      expect(kinds.filter((kind) => ["image", "link", "html"].includes(kind))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
