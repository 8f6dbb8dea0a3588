// Which one thing has Tab, through a whole session.
import { expect, test } from "vitest";
import { rewriting } from "../fixtures/rewriting";
import { readySession, toyBackend } from "../fixtures/session";

async function renaming(text: string, marked: string, name: string, modelText = "") {
  const user = await readySession({}, { backend: toyBackend(modelText), tuning: { idleWork: false } });
  const edits = rewriting(user);
  const document = user.open("a.py", text);
  edits.retype(marked, name);
  await edits.settled();
  const { typing } = user.session;
  const moveTo = (place: string) => typing.moved({ document, offset: document.text.indexOf(place) });
  return { ...user, ...edits, typing, moveTo, tabOwner: () => typing.offers.tabOwner };
}

test("with only blanks before the cursor Tab is the editor's, even where the edit starts", async () => {
  const user = await renaming("money = 0\nmoney += items[0]\n", "⟦money⟧ = 0", "cash");
  expect(user.tabOwner()).toBe("nextEdit");
  user.moveTo("ey +=");
  expect(user.tabOwner()).toBe("nextEdit");
  user.moveTo("money +=");
  expect([user.tabOwner(), user.nextEdits.current]).toEqual(["editor", undefined]);
});

test("unless the edit's own Tab put the cursor there", async () => {
  const text = `def f(a):\n    pass\nsize = 1\n${"pass\n".repeat(20)}f(\n    2\n)\n`;
  const user = await renaming(text, "f(⟦⟧a)", "size, ");
  user.typing.moved({ document: user.here(), offset: user.nextEdits.jump().start });
  expect(user.tabOwner()).toBe("nextEdit");
});

test("after a next edit's Tab no grey text comes until the user types", async () => {
  const text = "def f(a):\n    pass\ndef g(size):\n    f(1)\n    f(2)\n";
  const user = await renaming(text, "f(a⟦⟧)", ", size", "\nsize = len(values)");
  await user.take();
  await user.settled();
  expect([await user.ask(), user.tabOwner()]).toEqual([{ reason: "next-edit" }, "nextEdit"]);
  expect((await user.type(" ")).reason).not.toBe("next-edit");
});

test("grey text and the list come before a next edit, which has Tab again once they have gone", async () => {
  const user = await renaming("import os as count\nprint(count)\n", "⟦count⟧\n", "size", "as size, sys");
  expect([(await user.ask()).suggestion.text, user.tabOwner()]).toEqual([", sys", "greyText"]);
  await user.ask({ listItem: { start: 13, end: 17, text: "sizeof" } });
  expect(user.tabOwner()).toBe("list");
  user.typing.escaped();
  expect(user.tabOwner()).toBe("nextEdit");
});

test("a list item counts as typed out from the key that completes it", async () => {
  const user = await readySession();
  const { offers } = user.session.typing;
  user.open("a.py", "zebr");
  await user.ask({ listItem: { start: 0, end: 4, text: "zebra" } });
  user.edit(4, 0, "a");
  expect(offers.isListItemTyped).toBe(true);
  user.edit(5, 0, "s");
  expect(offers.isListItemTyped).toBe(false);
});

test("a key that gets in before a next edit lands is not counted as that edit", async () => {
  const user = await renaming("count = 0\nprint(count)\n", "⟦count⟧ = 0", "size");
  user.nextEdits.take([user.here()]);
  user.key(4, 0, "s");
  expect([await user.predicted(), user.nextEdits.counts.accepted]).toEqual(["print(sizes)", 0]);
});

test.each([
  ["a name that does not exist", "", "Regex.test(a)", undefined],
  ["a name that the file has", "const isSlugRegex = /a/;\n", "Regex.test(a)", "Regex.test(a)"],
  ["a call", "", "(name)", "(name)"],
])("whether the list's item is extended into %s", async (_name, above, rest, wanted) => {
  const user = await readySession({}, { backend: toyBackend(`ok = isSlug${rest}`), tuning: { idleWork: false } });
  const { text } = user.open("a.js", `${above}ok = isS`);
  const answer = await user.ask({ listItem: { start: text.length - 3, end: text.length, text: "isSlug" } });
  expect([answer.suggestion?.text, answer.reason]).toEqual([wanted, wanted ? undefined : "unknown-name"]);
});
