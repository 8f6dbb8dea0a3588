// What is left after a suggestion was inserted into text that had changed.
import fc from "fast-check";
import { expect, test } from "vitest";
import { afterAccepting, replacementBetween } from "../../src/features/completion/staleAccept";

test.each([
  ["nothing typed", "f(▮)", "a, b)", 1, "f()", "f(a, b)"],
  ["its start typed", "f(▮)", "a, b)", 1, "f(a,)", "f(a, b)"],
  ["a bracket typed, with its closer", "x = ▮", "max(a)", 0, "x = max()", "x = max(a)"],
  ["more than all of it typed", "x = ▮", "1", 0, "x = 12", "x = 12"],
  ["something else typed", "x = ▮", "max(a)", 0, "x = min", "x = min"],
  ["a key taken back", "x = ▮", "1", 0, "x =", "x ="],
])("%s", (_name, marked, text, replaceAfter, typedOn, wanted) => {
  const offered = { document: marked.replace("▮", ""), offset: marked.indexOf("▮"), text, replaceAfter };
  expect(afterAccepting(offered, typedOn)).toBe(wanted);
});

test("a replacement gives the new text, and splits neither a character nor a line end", () => {
  const text = fc
    .array(fc.constantFrom("a", "😀", "😁", "🨀", "\r\n", "\n"), { maxLength: 5 })
    .map((parts) => parts.join(""));
  const property = fc.property(text, text, (old, fresh) => {
    const { start, end, text: own } = replacementBetween(old, fresh);
    const parts = [old.slice(0, start), own, old.slice(end)];
    expect([parts.join(""), parts.every((part) => part.isWellFormed() && !part.endsWith("\r"))]).toEqual([fresh, true]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
