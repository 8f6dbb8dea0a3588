// Reading the user's acceptance from edits.
import { beforeEach, expect, test } from "vitest";
import { AcceptanceCounter } from "../../src/completion/acceptance";
import { Typing } from "../../src/workspace/typing";
import { MemoryDocument } from "../fixtures/memoryHost";
import { VirtualClock } from "../fixtures/virtualClock";

let typing, greyText, clock, document, tracker, counted;
const plain = (...texts) => texts.map((text) => ({ text, replaceAfter: 0 }));
const show = (offset, text) => greyText.show(document, offset, plain(text), false);
const beingTaken = (offset) => greyText.restBeingTaken({ document, offset });
function insert(offset, text, removedLength = 0, isUndoOrRedo = false) {
  document.text = document.text.slice(0, offset) + text + document.text.slice(offset + removedLength);
  document.version++;
  typing.edited(document, [{ offset, removedLength, text, isUndoOrRedo }]);
}
function type(offset, text, cursor = offset + text.length, removedLength = 0) {
  insert(offset, text, removedLength);
  typing.moved({ document, offset: cursor }, true);
}
function take(offset, text, removedLength = 0) {
  insert(offset, text, removedLength);
  typing.moved({ document, offset: offset + text.length }, false);
}
function tab(...edit) {
  take(...edit);
  greyText.acceptedWhole();
}
beforeEach(() => {
  typing = new Typing();
  greyText = typing.offers.greyText;
  clock = new VirtualClock();
  document = new MemoryDocument("a.go", ".".repeat(40));
  counted = [];
  tracker = new AcceptanceCounter(typing, clock, (languageId, counts) => counted.push([languageId, counts]));
});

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
    expect(beingTaken(cursor)).toEqual([]);
    show(cursor, rest);
  }
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 0, acceptedInPart: 0, insertedChars: 0 });
});

test("taken by words, however short, a suggestion counts once, with every character that it added", async () => {
  const text = "a, b) {\n  f();\n}";
  greyText.show(document, 0, [{ text, replaceAfter: 1 }], false);
  let offset = 0;
  for (const word of ["a", ", ", "b", ") ", "{\n  ", "f", "();\n"]) {
    take(offset, word, Number(word === ") "));
    offset += word.length;
    expect(beingTaken(offset)).toEqual([{ text: text.slice(offset), replaceAfter: Number(offset < 5) }]);
  }
  expect(tracker.counts).toMatchObject({ acceptedWhole: 0, acceptedInPart: 1, insertedChars: text.length - 2 });
  // For the last word the editor writes all of it again.
  tab(0, text, offset);
  await clock.advance(30_000);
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
  greyText.show(document, 0, plain("one two", "three four"), false);
  take(0, "three");
  expect(beingTaken(5)).toEqual(plain(" four"));
});

test("a suggestion beside the IntelliSense list counts once it is taken", () => {
  greyText.show(document, 6, plain(" x + y"), true);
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

test("redo is no second accept, and what it brings back counts as kept", async () => {
  show(0, "value");
  tab(0, "value");
  insert(0, "", 5, true);
  show(0, "value");
  insert(0, "value", 0, true);
  typing.moved({ document, offset: 5 });
  await clock.advance(30_000);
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
  ["a formatter", [[0, "x a b c d ee y", 30]], 10],
])("after %s, the characters still there are counted at 30 seconds", async (_name, edits, keptChars) => {
  show(10, "a b c d ee");
  tab(10, "a b c d ee");
  typing.edited(new MemoryDocument("b.go", ""), [{ offset: 0, removedLength: 99, text: "" }]);
  for (const edit of edits) insert(...edit);
  await clock.advance(29_999);
  expect(tracker.counts.checkedChars).toBe(0);
  await clock.advance(1);
  expect(tracker.counts).toMatchObject({ checkedChars: 10, keptChars });
});

test("counts by language only ever go up, and stay with the language that was shown", async () => {
  document = new MemoryDocument("a.py", "");
  show(0, "one two");
  take(0, "one");
  tab(3, " two");
  greyText.show(new MemoryDocument("b.go", ""), 0, plain("x"), false);
  insert(3, "", 1);
  await clock.advance(30_000);
  const sum = (language, key) => counted.reduce((n, [id, counts]) => n + (id === language ? (counts[key] ?? 0) : 0), 0);
  const expected = { shown: 1, accepted: 1, acceptedWhole: 1, insertedChars: 7, checkedChars: 7, keptChars: 6 };
  for (const [key, count] of Object.entries(expected)) expect([key, sum("python", key)]).toEqual([key, count]);
  expect(counted.filter(([id]) => id === "go")).toEqual([["go", { shown: 1 }]]);
  expect(Math.min(...counted.flatMap(([, counts]) => Object.values(counts)))).toBe(0);
});

test("typing through a suggestion while the list comes and goes shows it once", () => {
  const beside = (offset, text) => greyText.show(document, offset, plain(text), true);
  show(0, "total = count + 1");
  for (const [offset, key] of [..."total = count"].entries()) {
    type(offset, key);
    const rest = "total = count + 1".slice(offset + 1);
    if (key === "t") greyText.hide();
    else if (/\w/.test(key)) beside(offset + 4, "()");
    else show(offset + 1, rest);
  }
  show(13, " + 1");
  tab(13, " + 1");
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedWhole: 1, insertedChars: 4 });
});

test("a Tab that only indents before grey text accepts nothing", () => {
  document.text = "def f():\n";
  show(9, "    return 1");
  take(9, "    ");
  show(13, "return 1");
  expect(tracker.counts).toMatchObject({ shown: 1, acceptedInPart: 0, insertedChars: 0 });
});
