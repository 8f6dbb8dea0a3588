// A client's changes as replacements, held against the protocol's own library.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { replacementBetween, textAfter } from "../../src/fronts/lsp/changes";

const text = fc
  .array(fc.constantFrom("a", "😀", "😁", "🨀", "\r\n", "\n"), { maxLength: 5 })
  .map((parts) => parts.join(""));

test("a replacement gives the new text, and splits neither a character nor a line end", () => {
  const property = fc.property(text, text, (old, fresh) => {
    const { start, end, text: own } = replacementBetween(old, fresh);
    const parts = [old.slice(0, start), own, old.slice(end)];
    expect([parts.join(""), parts.every((part) => part.isWellFormed() && !part.endsWith("\r"))]).toEqual([fresh, true]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a batch of changes gives the text that the library gives one by one", () => {
  const position = fc.record({ line: fc.nat(4), character: fc.nat(5) });
  const range = fc.option(fc.record({ start: position, end: position }), { nil: undefined });
  const property = fc.property(text, fc.array(fc.record({ range, text })), (first, changes) => {
    const byLibrary = changes.reduce(
      (old, change) => TextDocument.update(TextDocument.create("a", "", 1, old), [change], 2).getText(),
      first,
    );
    expect(textAfter(first, changes)).toBe(byLibrary);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a change may insert very many lines", () => {
  const at = { line: 1, character: 0 };
  const many = "x\n".repeat(200_000);
  expect(textAfter("a\nb", [{ range: { start: at, end: at }, text: many }])).toBe(`a\n${many}b`);
});
