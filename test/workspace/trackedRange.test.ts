// A tracked range, held against a document in which every character knows whether it belongs to the range.
import fc from "fast-check";
import { expect, test } from "vitest";
import { cursorAfter, TrackedRanges } from "../../src/workspace/trackedRange";
import { MemoryDocument } from "../fixtures/memoryHost";

const edit = fc.record({
  at: fc.nat(30),
  removes: fc.nat(6),
  text: fc.string({ unit: fc.constantFrom(..."xyz\n"), maxLength: 4 }),
});
/** An edit, or an undo or a redo of so many steps at once. */
const step = fc.oneof(
  edit,
  edit,
  fc.record({ undo: fc.integer({ min: 1, max: 3 }) }),
  fc.record({ redo: fc.integer({ min: 1, max: 3 }) }),
);
const TEXT = "abcdefghijklmnopqrst";

function tracking(start: number, length: number) {
  const ranges = new TrackedRanges();
  const document = new MemoryDocument("a.txt", TEXT);
  const range = ranges.track(document, { start, end: start + length });
  function change(offset: number, removedLength: number, text: string, isUndoOrRedo = false) {
    document.text = document.text.slice(0, offset) + text + document.text.slice(offset + removedLength);
    ranges.follow(document, [{ offset, removedLength, text, isUndoOrRedo }]);
  }
  return { ranges, document, range, change };
}

test("through any edits it holds what is left of its text, and nothing that was outside", () => {
  const property = fc.property(fc.nat(10), fc.nat(10), fc.array(edit), (start, length, edits) => {
    const { document, range, change } = tracking(start, length);
    const own = TEXT.slice(start, start + length);
    for (const { at, removes, text } of edits) {
      const offset = Math.min(at, document.text.length);
      change(offset, Math.min(removes, document.text.length - offset), text);
      expect(range.text.replace(/[xyz\n]/g, "")).toBe([...own].filter((each) => document.text.includes(each)).join(""));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("after an undo or a redo it is where it was when the document last had that text", () => {
  const property = fc.property(fc.nat(10), fc.nat(10), fc.array(step), (start, length, steps) => {
    const { document, range, change } = tracking(start, length);
    const stateNow = () => ({ text: document.text, span: range.span, isLost: range.isLost });
    let states = [stateNow()];
    let index = 0;
    const textsSeen = new Set([TEXT]);
    for (const next of steps) {
      if ("at" in next) {
        const offset = Math.min(next.at, document.text.length);
        change(offset, Math.min(next.removes, document.text.length - offset), next.text);
        // Two versions with the same text cannot be told apart.
        if (textsSeen.has(document.text)) return;
        textsSeen.add(document.text);
        states = [...states.slice(0, ++index), stateNow()];
        continue;
      }
      index = Math.max(0, Math.min(states.length - 1, "undo" in next ? index - next.undo : index + next.redo));
      // The least helpful form of an undo: one edit that writes the whole document again.
      change(0, document.text.length, states[index].text, true);
      expect(stateNow()).toEqual(states[index]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ["just before it", [2, 0, "x"], "cde", false],
  ["just after it", [5, 0, "x"], "cde", false],
  ["inside it", [3, 0, "x"], "cxde", false],
  ["over all of it", [2, 3, "x"], "x", false],
  ["over it and more", [1, 5, "x"], "x", true],
])("an edit %s", (_name, made, text, isLost) => {
  const { range, change } = tracking(2, 3);
  change(...made);
  expect([range.text, range.isLost]).toEqual([text, isLost]);
});

test("a released range stays where it was", () => {
  const { ranges, range, change } = tracking(2, 3);
  ranges.release(range);
  change(0, 0, "x");
  expect(range.span).toEqual({ start: 2, end: 5 });
});

test.each([
  [2, 2],
  [3, 5],
  [4, 5],
  [9, 8],
])("replacing 3 characters at 3 by 2 moves a cursor from %i to %i", (before, after) => {
  expect(cursorAfter(before, { offset: 3, removedLength: 3, text: "xy" })).toBe(after);
});
