// Reading the user's acceptance from edits.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { AcceptanceTracker } from "../../src/completion/acceptance";

let tracker;
const plain = (...texts) => texts.map((text) => ({ text, replaceAfter: 0 }));
const show = (offset, text, languageId = "go") => tracker.show("a", offset, plain(text), languageId);
const insert = (offset, text, removedLength = 0, isUndoOrRedo = false) =>
  tracker.edit("a", { offset, removedLength, text, isUndoOrRedo });
function type(offset, text, cursor = offset + text.length, removedLength = 0) {
  insert(offset, text, removedLength);
  tracker.cursorMoved("a", cursor, true);
}
function take(offset, text, removedLength = 0) {
  insert(offset, text, removedLength);
  tracker.cursorMoved("a", offset + text.length, false);
}
function tab(...edit) {
  take(...edit);
  tracker.acceptWhole("go");
}
beforeEach(() => {
  vi.useFakeTimers();
  tracker = new AcceptanceTracker();
});
afterEach(() => vi.useRealTimers());

test("typing through a suggestion shows it once and accepts nothing", () => {
  show(10, "f(x)\n  g()");
  for (const [offset, key, cursor, overtyped, rest] of [
    [10, "f", 11, 0, "(x)\n  g()"],
    [11, "()", 12, 0, "x)\n  g()"],
    [12, "x", 13, 0, ")\n  g()"],
    [13, ")", 14, 1, "\n  g()"],
    [14, "\n  ", 17, 0, "g()"],
  ]) {
    type(offset, key, cursor, overtyped);
    expect(tracker.beingTaken("a", cursor)).toEqual([]);
    show(cursor, rest);
  }
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 0, acceptedInPart: 0, insertedChars: 0 });
});

test("taken by words, however short, a suggestion counts once, with every character that it added", () => {
  const text = "a, b) {\n  f();\n}";
  tracker.show("a", 0, [{ text, replaceAfter: 1 }], "go");
  let offset = 0;
  for (const word of ["a", ", ", "b", ") ", "{\n  ", "f", "();\n"]) {
    take(offset, word, Number(word === ") "));
    offset += word.length;
    expect(tracker.beingTaken("a", offset)).toEqual([{ text: text.slice(offset), replaceAfter: Number(offset < 5) }]);
  }
  expect(tracker.counts).toMatchObject({ acceptedWhole: 0, acceptedInPart: 1, insertedChars: text.length - 2 });
  // For the last word the editor writes all of it again.
  tab(0, text, offset);
  vi.runAllTimers();
  const chars = text.length - 1;
  expect(tracker.counts).toEqual({
    shown: 1,
    acceptedWhole: 1,
    acceptedInPart: 0,
    insertedChars: chars,
    checkedChars: chars,
    keptChars: chars,
  });
});

test.each([
  ["one character", ";", ";"],
  ["a text whose edit looks like no part of it", "a\n\tb", "a\n    b"],
])("Tab on %s counts each character once", (_name, text, written) => {
  show(0, text);
  tab(0, written);
  expect(tracker.counts).toMatchObject({
    shown: 1,
    acceptedWhole: 1,
    acceptedInPart: 0,
    insertedChars: written.length,
  });
});

test.each([
  ["writes it again", [0, "left", 1]],
  ["leaves it", [1, "eft"]],
])("a key typed just before Tab is not counted as inserted, if the editor %s", (_name, edit) => {
  show(0, "left");
  type(0, "l");
  tab(...edit);
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 1, insertedChars: 3 });
});

test("of several alternatives, the one that is taken goes on", () => {
  tracker.show("a", 0, plain("one two", "three four"), "go");
  take(0, "three");
  expect(tracker.beingTaken("a", 5)).toEqual(plain(" four"));
});

test("a suggestion beside the IntelliSense list counts once it is taken", () => {
  tracker.show("a", 6, plain(" x + y"), "go", true);
  take(0, "return", 3);
  expect(tracker.counts).toMatchObject({ shown: 0, acceptedInPart: 0 });
  take(6, " x");
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedInPart: 1, insertedChars: 2 });
  tab(0, "return x + y", 8);
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 1, acceptedInPart: 0, insertedChars: 6 });
});

test("pasting what the suggestion says is no accept", () => {
  show(0, "value");
  type(0, "value");
  expect(tracker.counts).toMatchObject({ acceptedInPart: 0, insertedChars: 0 });
});

test("redo is no second accept, and what it brings back counts as kept", () => {
  show(0, "value");
  tab(0, "value");
  insert(0, "", 5, true);
  show(0, "value");
  insert(0, "value", 0, true);
  tracker.cursorMoved("a", 5, false);
  vi.runAllTimers();
  expect(tracker.counts).toMatchObject({ acceptedWhole: 1, acceptedInPart: 0, insertedChars: 5, keptChars: 5 });
});

test.each([
  ["nothing", [], 10],
  [
    "edits around and inside it",
    [
      [0, "", 5],
      [15, "tail"],
      [8, "++"],
    ],
    10,
  ],
  [
    "a deletion across its end, after a move",
    [
      [0, "head"],
      [20, "", 9],
    ],
    6,
  ],
  ["undo", [[10, "", 10]], 0],
  ["a formatter", [[0, "x 0123456789 y", 30]], 10],
])("after %s, the characters still there are counted at 30 seconds", (_name, edits, keptChars) => {
  show(10, "0123456789");
  tab(10, "0123456789");
  tracker.edit("another", { offset: 0, removedLength: 99, text: "" });
  for (const edit of edits) insert(...edit);
  vi.advanceTimersByTime(29_999);
  expect(tracker.counts.checkedChars).toBe(0);
  vi.advanceTimersByTime(1);
  expect(tracker.counts).toMatchObject({ checkedChars: 10, keptChars });
});

test("counts by language only ever go up, and stay with the language that was shown", () => {
  const counted = [];
  tracker = new AcceptanceTracker(undefined, (languageId, counts) => counted.push([languageId, counts]));
  show(0, "one two", "python");
  take(0, "one");
  tab(3, " two");
  tracker.show("b", 0, plain("x"), "go");
  insert(0, "", 1);
  vi.runAllTimers();
  const sum = (language, key) => counted.reduce((n, [id, counts]) => n + (id === language ? (counts[key] ?? 0) : 0), 0);
  const expected = { shown: 1, accepted: 1, acceptedWhole: 1, insertedChars: 7, checkedChars: 7, keptChars: 6 };
  for (const [key, count] of Object.entries(expected)) expect([key, sum("python", key)]).toEqual([key, count]);
  expect(counted.filter(([id]) => id === "go")).toEqual([["go", { shown: 1 }]]);
  expect(Math.min(...counted.flatMap(([, counts]) => Object.values(counts)))).toBe(0);
});
