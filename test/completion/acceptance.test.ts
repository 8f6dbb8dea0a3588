// Reading the user's acceptance from edits.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { AcceptanceTracker } from "../../src/completion/acceptance";

let tracker;
const insert = (offset, text, removedLength = 0) => tracker.edit("a", { offset, removedLength, text });
beforeEach(() => {
  vi.useFakeTimers();
  tracker = new AcceptanceTracker();
});
afterEach(() => vi.useRealTimers());

test("typing through a suggestion shows it once and accepts nothing", () => {
  tracker.show("a", 10, "f(x)\n  g()");
  for (const [offset, key, rest] of [
    [10, "f", "(x)\n  g()"],
    [11, "()", "x)\n  g()"],
    [12, "x", ")\n  g()"],
    [13, ")", "\n  g()"],
    [14, "\n  ", "g()"],
  ]) {
    insert(offset, key);
    tracker.show("a", offset + (key === "()" ? 1 : key.length), rest);
  }
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 0, acceptedInPart: 0, insertedChars: 0 });
});

test("words are a partial accept, which becomes a whole one when the rest is taken", () => {
  tracker.show("a", 0, "one two three");
  insert(0, "one");
  insert(3, " two");
  expect(tracker.counts).toMatchObject({ acceptedInPart: 1, insertedChars: 7 });
  const rest = tracker.show("a", 7, " three");
  insert(7, " three");
  tracker.acceptWhole(rest);
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 1, acceptedInPart: 0, insertedChars: 13 });
});

test.each([
  ["one character", ";", [0, ";"]],
  ["a text whose edit the editor trimmed", "a, b)", [0, "a, b"]],
  ["a text whose edit looks like no part of it", "a\n\tb", [0, "a\n    b"]],
])("Tab on %s counts each character once", (_name, text, edit) => {
  const showing = tracker.show("a", 0, text);
  insert(...edit);
  tracker.acceptWhole(showing);
  expect(tracker.counts).toMatchObject({ acceptedWhole: 1, acceptedInPart: 0, insertedChars: text.length });
});

test("a key typed just before Tab is not counted as inserted, though the editor writes it again", () => {
  const showing = tracker.show("a", 0, "left");
  insert(0, "l");
  insert(0, "left", 1);
  tracker.acceptWhole(showing);
  expect(tracker.counts).toMatchObject({ acceptedWhole: 1, insertedChars: 3 });
});

test("Tab on the item from before a typed key counts only the rest, once", () => {
  const earlier = tracker.show("a", 0, "left");
  insert(0, "l");
  tracker.show("a", 1, "eft");
  insert(1, "eft");
  tracker.acceptWhole(earlier);
  expect(tracker.counts).toMatchObject({ acceptedWhole: 1, insertedChars: 3 });
});

test("a paste after the suggestion has gone is no accept", () => {
  tracker.show("a", 0, "value");
  tracker.hide();
  insert(0, "value");
  expect(tracker.counts.insertedChars).toBe(0);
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
  const showing = tracker.show("a", 10, "0123456789");
  insert(10, "0123456789");
  tracker.acceptWhole(showing);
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
  tracker.show("a", 0, "one two", "python");
  insert(0, "one");
  const rest = tracker.show("a", 3, " two", "python");
  insert(3, " two");
  tracker.acceptWhole(rest);
  tracker.show("b", 0, "x", "go");
  insert(0, "", 1);
  vi.runAllTimers();
  const sum = (language, key) => counted.reduce((n, [id, counts]) => n + (id === language ? (counts[key] ?? 0) : 0), 0);
  const expected = { shown: 1, accepted: 1, acceptedWhole: 1, insertedChars: 7, checkedChars: 7, keptChars: 6 };
  for (const [key, count] of Object.entries(expected)) expect([key, sum("python", key)]).toEqual([key, count]);
  expect(counted.filter(([id]) => id === "go")).toEqual([["go", { shown: 1 }]]);
  expect(Math.min(...counted.flatMap(([, counts]) => Object.values(counts)))).toBe(0);
});
