// Where an answer goes after the user has edited on, and when it may not go in at all.
import { expect, test } from "vitest";
import { Claim } from "../../src/commands/claim";
import { TrackedRanges } from "../../src/workspace/trackedRange";
import { MemoryDocument } from "../fixtures/memoryHost";

/** « and » mark what was asked about. Each edit replaces the first place where a text stands. */
function edited(marked: string, edits: string[][]) {
  let text = marked.replace(/[«»]/g, "");
  const ranges = new TrackedRanges();
  const document = new MemoryDocument("a.py", text);
  const claim = new Claim(ranges, document, { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 });
  for (const [lead, removed, inserted] of edits) {
    const offset = text.indexOf(lead + removed) + lead.length;
    expect(offset).toBeGreaterThanOrEqual(lead.length);
    text = text.slice(0, offset) + inserted + text.slice(offset + removed.length);
    document.text = text;
    ranges.follow(document, [{ offset, removedLength: removed.length, text: inserted }]);
  }
  const edit = claim.replacementFor("NEW");
  const span = claim.span;
  return {
    accepted: edit && text.slice(0, edit.start) + edit.text + text.slice(edit.end),
    askedAgain: span && text.slice(span.start, span.end),
  };
}

const INSERTION = "top\ndef f():\n    a\n    «»\nend";
const REWRITE = "top\nclass A:\n«    def f():\n        a»\nend";

// prettier-ignore
test.each([
  ["an edit above", INSERTION, [["top", "", " more"]], "top more\ndef f():\n    a\n    NEW\nend"],
  ["an edit in the same block", INSERTION, [["    a", "", "b"]], "top\ndef f():\n    ab\n    NEW\nend"],
  ["the editor trimming the blank line", INSERTION, [["a\n", "    ", ""]], "top\ndef f():\n    a\n    NEW\nend"],
  ["a new line after the selection", REWRITE, [["        a", "", "\nb"]], "top\nclass A:\nNEW\nb\nend"],
  ["an edit of the line after whole lines", "«a\n»b", [["b", "", "c"]], "NEWbc"],
  ["an edit below, with CRLF", "x = «a» + b\r\nc", [["c", "", "d"]], "x = NEW + b\r\ncd"],
  ["an edit inside that was taken back", REWRITE, [["top", "", "!"], ["f(", "", "x"], ["f(", "x", ""]], "top!\nclass A:\nNEW\nend"],
  ["a reload that changed lines around it", REWRITE, [["", "top\nclass A:\n    def f():\n        a\nend", "TOP\n\nclass A:\n    def f():\n        a\nEND"]], "TOP\n\nclass A:\nNEW\nEND"],
  ["a deletion that was undone", INSERTION, [["top\n", "def f():\n    a\n    \n", ""], ["top\n", "", "def f():\n    a\n    \n"]], "top\ndef f():\n    a\n    NEW\nend"],
])("an answer goes in after %s", (_name, marked, edits, expected) => {
  expect(edited(marked, edits).accepted).toBe(expected);
});

// prettier-ignore
test.each([
  ["typing on the insertion line", INSERTION, [["a\n    ", "", "# TODO later"]], ""],
  ["its function deleted", INSERTION, [["top\n", "def f():\n    a\n    \n", ""]], ""],
  ["its function deleted, from an unindented line", "def f():\n    a\n«»\n\nend", [["", "def f():\n    a\n\n", ""]], ""],
  ["its function's header deleted", INSERTION, [["top\n", "def f():\n", ""]], ""],
  ["text appended to the last line", REWRITE, [["        a", "", " + 1"]], "    def f():\n        a + 1"],
  ["a line added to its end", REWRITE, [["        a", "", "\n\n        b"]], "    def f():\n        a\n\n        b"],
  ["its deletion, with a twin left", "if a:\n«    b»\n    c\n    b", [["if a:", "\n    b", ""]], undefined],
  ["text put before the first line", REWRITE, [["A:\n", "", "#"]], "#    def f():\n        a"],
  ["an edit inside", REWRITE, [["f(", "", "x"]], "    def f(x):\n        a"],
  ["an edit beside part of a line", "x = «a» + b", [["+ ", "b", "c"]], "a"],
  ["the selection deleted", REWRITE, [["A:\n", "    def f():\n        a\n", ""]], undefined],
])("an answer is held back after %s", (_name, marked, edits, askedAgain) => {
  expect(edited(marked, edits)).toEqual({ accepted: undefined, askedAgain });
});
