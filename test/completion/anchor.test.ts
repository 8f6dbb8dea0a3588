// The anchor: what keeps it, what moves it, and that its parts are always the document.
import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorAt, snapshotOf, splitAt, withLf } from "../../src/completion/anchor";

function at(marked, uri = "a.js") {
  return snapshotOf({ uri, path: uri, languageId: "javascript" }, marked.replace("▮", ""), marked.indexOf("▮"));
}

test.each([
  ["a typed character", "top\n  ab▮\nend", { typed: "  ab", closers: "" }],
  ["Backspace", "top\n ▮\nend", { typed: " ", closers: "" }],
  ["an auto-closed pair", 'top\n  a("▮")\nend', { typed: '  a("', closers: '")' }],
  ["Enter inside a pair", "top\n  a {\n    ▮\n  }\nend", { typed: "  a {\n    ", closers: "\n  }" }],
  ["an accepted block", "top\n  a();\n  b();▮\nend", { typed: "  a();\n  b();", closers: "" }],
])("%s keeps the anchor", (_name, marked, parts) => {
  expect(splitAt(anchorAt(at("top\n  a▮\nend")), at(marked))).toEqual({ before: "top\n", suffix: "\nend", ...parts });
});

test.each([
  ["an edit above", at("tip\n  a▮\nend")],
  ["an edit below", at("top\n  a▮\nend!")],
  ["a move to the left", at("top\n  ▮a\nend")],
  ["Backspace over the line's start", at("top▮\nend")],
  ["another document", at("top\n  a▮\nend", "b.js")],
])("%s gives it up", (_name, snapshot) => {
  expect(splitAt(anchorAt(at("top\n  a▮\nend")), snapshot)).toBeUndefined();
});

test("closers are left out of the suffix only where they end the line", () => {
  expect(anchorAt(at("f(▮);\r\nx")).suffix).toBe("\r\nx");
  expect(anchorAt(at("f(▮) + 1\nx")).suffix).toBe(") + 1\nx");
});

test("after any edits, the parts reassemble to the document around the cursor", () => {
  const piece = fc.constantFrom(
    "a",
    " ",
    "\n",
    "\r\n",
    "(",
    ")",
    "}",
    '"',
    ";",
    "🚀",
    "word ".repeat(150),
    "line\n".repeat(900),
  );
  const edit = fc.record({ kind: fc.constantFrom("type", "type", "close", "erase", "left", "right"), piece });
  const property = fc.property(
    fc.array(piece),
    fc.array(piece),
    fc.array(edit, { minLength: 1, maxLength: 30 }),
    (left, right, edits) => {
      const before = [...left];
      const after = [...right];
      let anchor;
      for (const { kind, piece } of edits) {
        if (kind === "type") before.push(piece);
        if (kind === "close") after.unshift(piece);
        if (kind === "erase") before.pop();
        if (kind === "left") after.unshift(...before.splice(-1));
        if (kind === "right") before.push(...after.splice(0, 1));
        const snapshot = at(`${before.join("")}▮${after.join("")}`);
        if (!anchor || !splitAt(anchor, snapshot)) anchor = anchorAt(snapshot);
        const parts = splitAt(anchor, snapshot);
        const seenBefore = parts.before + parts.typed;
        const seenAfter = parts.closers + parts.suffix;
        const wholeBefore = withLf(before.join(""));
        const wholeAfter = withLf(after.join(""));
        expect(wholeBefore.endsWith(seenBefore) && wholeAfter.startsWith(seenAfter)).toBe(true);
        expect(seenBefore.length).toBeGreaterThanOrEqual(Math.min(wholeBefore.length, 4000));
        expect(seenAfter.length).toBeGreaterThanOrEqual(Math.min(wholeAfter.length, 1700));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
