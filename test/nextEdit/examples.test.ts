// What follows from an edit by example alone, with a model that has no preference.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EditHistory } from "../../src/features/nextEdit/history";
import { derivation, partsOf, renameWithin } from "../../src/features/nextEdit/names";
import { offerOf, textAfter } from "../../src/features/nextEdit/offer";
import { rewritingSession } from "../fixtures/session";
import { CART, CASES } from "./cases";

const SAVED_AS = {
  "as it is": (text: string) => text,
  CRLF: (text: string) => text.replaceAll("\n", "\r\n"),
  "tabs, and no final newline": (text: string) =>
    text.replace(/^ +/gm, (blanks) => "\t".repeat(blanks.length / 2)).replace(/\n$/, ""),
};

describe.each(Object.entries(SAVED_AS))("%s", (_name, saved) => {
  test.each(CASES)("$name", async ({ path, text, edits, wanted }) => {
    const user = await rewritingSession({}, { revise: ({ region }) => ({ text: region, logOdds: 0 }) });
    const typedAs = (some: string) => (saved === SAVED_AS.CRLF ? saved(some) : some);
    user.open(path, saved(text));
    for (const [marked, typed] of edits) user.retype(typedAs(marked), typedAs(typed));
    expect(await user.takeAll()).toBe(saved(wanted));
  });
});

test("uses come in the order of the file, and all of one line at once", async () => {
  const user = await rewritingSession();
  user.open("größe.py", `def fläche(長さ):\n    print("😀", 長さ)\n    return 長さ * 長さ\n`);
  user.retype("e(⟦長さ⟧)", "größe");
  expect(await user.predicted()).toBe('print("😀", größe)');
  await user.take();
  expect(await user.predicted()).toBe("return größe * größe");
  expect(user.nextEdits.current.changes).toHaveLength(2);
});

test("a member, a key and a string that are spelled like the variable keep their names", async () => {
  const user = await rewritingSession();
  const text = `function f(order) {\n  const sum = 1;\n  print(order.sum);\n  send({ sum: 2 });\n  log("the sum is known");\n  return sum;\n}\n`;
  user.open("a.js", text);
  user.retype("const ⟦sum⟧", "total");
  expect(await user.takeAll()).toBe(text.replace("const sum", "const total").replace("return sum", "return total"));
});

test("a name that is deleted and typed anew is one edit, and shows nothing while it shrinks", async () => {
  const user = await rewritingSession({}, { editPauseMs: 60_000 });
  user.open("cart.js", CART.replace("let sum", "let sum▮"));
  const end = CART.indexOf(" = 0");
  for (const back of [1, 2, 3]) {
    user.key(end - back, 1, "");
    await user.nextEdits.searched;
    expect(user.nextEdits.current).toBeUndefined();
  }
  for (const [i, letter] of [..."paid"].entries()) user.key(end - 3 + i, 0, letter);
  expect(await user.predicted()).toBe("paid += item.price * item.count;");
  expect(user.asked).toEqual([]);
});

test("code that was typed a moment ago can be renamed like any other", async () => {
  const user = await rewritingSession();
  user.open("new.py", "# start\n");
  user.retype("start⟦⟧", "\nlimit = 3\nprint(limit + 1)");
  user.retype("⟦limit⟧ =", "most");
  expect(await user.predicted()).toBe("print(most + 1)");
});

test.each([
  ["getUserId", "getAccountKey"],
  ["user_id_of", "account_key_of"],
  ["MAX_USER_ID", "MAX_ACCOUNT_KEY"],
  ["_userId", "_accountKey"],
  ["superuserId", "superuserId"],
])("%s is respelled as %s", (name, wanted) => {
  expect(renameWithin(name, partsOf("userId"), partsOf("accountKey"))).toBe(wanted);
});

test.each([
  ["name", "getName", "firstDay", "getFirstDay"],
  ["fontSize", "FONT_SIZE", "lineHeight", "LINE_HEIGHT"],
  ["cat", "category", "dog", undefined],
])("as %s gives %s, %s gives %s", (source, made, other, wanted) => {
  expect(derivation(source, made)?.(other)).toBe(wanted);
});

const LINE = fc
  .array(fc.constantFrom("a", "bb", " ", "(", ")", ",", "😀"), { maxLength: 6 })
  .map((parts) => `${parts.join("")}\n`);
const lines = (minLength: number) => fc.array(LINE, { minLength, maxLength: 3 }).map((some) => some.join(""));

test("what is drawn and what is applied both give the predicted text", () => {
  const property = fc.property(
    lines(0),
    lines(1),
    lines(0),
    lines(0),
    fc.constantFrom("\n", "\r\n"),
    (above, before, after, below, eol) => {
      const saved = (text: string) => text.replaceAll("\n", eol);
      const file = { uri: "", path: "", text: saved(above + before + below) };
      const edit = offerOf({ file, start: saved(above).length, end: saved(above + before).length, before, after });
      expect(textAfter(file.text, edit)).toBe(saved(above + after + below));
      expect(edit.changes.reduceRight(textAfter, file.text)).toBe(saved(above + after + below));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the latest example is always text that the document has", () => {
  const key = fc.record({
    at: fc.nat(40),
    removedLength: fc.nat(3),
    text: fc.constantFrom("", "x", "\n", "y\nz"),
    author: fc.constantFrom("user", "user", "other"),
  });
  const property = fc.property(lines(1), fc.array(key, { maxLength: 12 }), (start, keys) => {
    const history = new EditHistory();
    let text = start;
    for (const { at, author, ...edit } of keys) {
      const offset = Math.min(at, text.length);
      const removedLength = Math.min(edit.removedLength, text.length - offset);
      text = history.note({ uri: "", path: "", text }, { ...edit, offset, removedLength }, author);
      if (author === "user" && history.isLatestAnExample) expect(`${text}\n`).toContain(history.examples[0].after);
      for (const { place } of history.examples) expect(place.start <= place.end && place.end <= text.length).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
