// The smaller exports: when stops fire, languages, indentation and reading case files.
import { expect, test } from "vitest";
import { detectIndentUnit } from "../../src/text/indentation";
import { languageOfPath, lineComment } from "../../src/text/languages";
import { findRunaway, isOneLine, stopRulesAt } from "../../src/text/stopRules";
import { parseCases } from "./cases";

test.each([
  ["a newline before code", "f(", ", b)", "a\n", 1],
  ["a closer that is below", "f(\n  ", "\n)", "a)\n", 1],
  ["a line left of the block", "if a:\n  ", "", "b\nx", 2],
  ["a word that is not else after all", "if a:\n  ", "", "b\nelx", 2],
  ["a copied line", "", "\ngo()\n", "a\ngo()\n", 2],
  ["a marker", "", "", "a<|im_end|>", 1],
])("%s stops on the character that settles it", (_name, before, after, text, keep) => {
  const stopAt = stopRulesAt({ languageId: "python", before, after });
  expect([stopAt(text.slice(0, -1)), stopAt(text)]).toEqual([undefined, keep]);
});

test.each([
  ["", false],
  ['"]);\r\nnext', false],
  ["</li>", false],
  [") {", true],
  [", b)", true],
])("before %j, one line only is %s", (after, expected) => {
  expect(isOneLine({ languageId: "javascript", before: "", after })).toBe(expected);
});

test("a runaway starts at its second copy", () => {
  expect(findRunaway("x" + ".trim()".repeat(20))).toBe("x.trim()".length);
  expect(findRunaway("x.trim().trim()")).toBeUndefined();
});

test("languages are known by file name, and each can write a comment", () => {
  const paths = ["a/b.test.TS", "C:\\a\\Makefile", "a.d/README", "constructor"];
  expect(paths.map(languageOfPath)).toEqual(["typescript", "makefile", "plaintext", "plaintext"]);
  expect(["python", "css", "unheard-of"].map(lineComment)).toEqual([
    { open: "#", close: "" },
    { open: "/*", close: "*/" },
    { open: "//", close: "" },
  ]);
});

test("indentation is detected", () => {
  const documents = ["a\n\tb", "/**\n * a\n */\nb\n  c\n    d", "a\nb"];
  expect(documents.map(detectIndentUnit)).toEqual(["\t", "  ", undefined]);
});

test("a case file may have a BOM, CRLF and blank lines, and a bad one is explained", () => {
  const line = JSON.stringify({ before: "", after: "", raw: "", expect_document: null });
  expect(parseCases(`\uFEFF${line}\r\n\r\n${line}\r\n`).map(({ id }) => id)).toEqual(["line 1", "line 3"]);
  expect(() => parseCases(`${line}\n{`)).toThrow("line 2 is not JSON");
  expect(() => parseCases("null")).toThrow('line 1 needs "before"');
  expect(() => parseCases("\n")).toThrow("no cases");
});
