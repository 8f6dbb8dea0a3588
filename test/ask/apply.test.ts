// Applying an answer's code to the code that was asked about.
import { expect, test } from "vitest";
import { readySession } from "../fixtures/session";

const SUM = "function sum(a, b) {\n  return a + b;\n}\n";

/** « and » mark the selection. */
async function asked(marked: string) {
  const user = await readySession();
  const document = user.open("a.js", marked.replace(/[«»]/g, ""));
  const conversation = await user.session.questions.about(document, {
    start: marked.indexOf("«"),
    end: marked.indexOf("»") - 1,
  });
  const turn = await conversation.ask("Change it");
  const undoSteps = [];
  /** As the editor does, it changes only the part that differs. */
  function rewrite(text: string, isUndo = false) {
    const old = document.text;
    let start = 0;
    while (start < Math.min(old.length, text.length) && old[start] === text[start]) start++;
    let kept = 0;
    while (start + kept < Math.min(old.length, text.length) && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    user.edit(start, old.length - kept - start, text.slice(start, text.length - kept), false, isUndo);
  }
  async function apply(code: string, from = turn) {
    const proposal = conversation.apply(from, code.trimEnd());
    await expect.poll(() => proposal.state.kind, { interval: 2 }).toBe("ready");
    await proposal.accept(async (result) => {
      const { span, text } = result();
      undoSteps.push(document.text);
      rewrite(document.text.slice(0, span.start) + text + document.text.slice(span.end));
    });
    return document.text;
  }
  return { ...user, document, conversation, turn, apply, rewrite, undo: () => rewrite(undoSteps.pop(), true) };
}

test.each([
  ["the selection alone", "  s += «a * b»;\n", "Math.round(a * b)", "  s += Math.round(a * b);\n"],
  ["the selection as a statement", "  s += «a * b»;\n", "Math.round(a * b);", "  s += Math.round(a * b);\n"],
  ["the whole line", "  s += «a * b»;\n", "s += Math.round(a * b);", "  s += Math.round(a * b);\n"],
  ["the line in other words", "  s += «a * b»;\n", "s = s + a * b;", "  s = s + a * b;\n"],
  ["a line above it too", "  s += «a * b»;\n", "const p = a * b;\ns += p;", "  const p = a * b;\n  s += p;\n"],
  ["a selection at the line's start", "«a».go();\r\n", "(a ?? b)", "(a ?? b).go();\r\n"],
  [
    "a call that begins like the line",
    "Math.max(«a * b», 0);\n",
    "Math.round(a * b)",
    "Math.max(Math.round(a * b), 0);\n",
  ],
  [
    "a method of the same object",
    "this.total += «a * b»;\n",
    "this.round(a * b)",
    "this.total += this.round(a * b);\n",
  ],
  ["an expression with the assigned name", "n = «10»;\n", "n + 1", "n = n + 1;\n"],
  ["a comparison with the assigned name", "n = «10»;\n", "n >= 1", "n = n >= 1;\n"],
  ["a call before a closing bracket", "f(x,\n  «a * b»)\n", "Math.round(a * b)", "f(x,\n  Math.round(a * b))\n"],
  [
    "another kind of declaration",
    "var s = «a * b»;\n",
    "const s = Math.round(a * b);",
    "const s = Math.round(a * b);\n",
  ],
  ["the whole block", "if («a > b») {\n  go();\n}\n", "if (a >= b) {\n  go();\n}", "if (a >= b) {\n  go();\n}\n"],
  ["the lines around it", "f(() => {\n  x = «a»;\n});\n", "f(() => {\n  x = b;\n});", "f(() => {\n  x = b;\n});\n"],
  ["a new block before a brace", "{\n«go();»\n}\n", "if (x) {\n  go();\n}", "{\nif (x) {\n  go();\n}\n}\n"],
  ["a selection over two lines", "x = f(«a,\n  b»);\n", "b, a", "x = f(b, a);\n"],
])("for a part of a line, the answer may give %s", async (_name, marked, code, expected) => {
  expect(await (await asked(marked)).apply(code)).toBe(expected);
});

test.each([
  "function sum(a, b) {\n  if (!a) {\n    return b;\n  }\n  return a + b;\n}",
  "const sum = (a, b) => a + b;",
  "const ZERO = 0;\nfunction sum(a, b) {\n  return a + b;\n}\nsum(1, 2);",
])("Apply, undo and Apply again give the same text: %j", async (code) => {
  const user = await asked(`«${SUM.trimEnd()}»\nend();\n`);
  expect(await user.apply(code)).toBe(`${code}\nend();\n`);
  user.undo();
  expect(await user.apply(code)).toBe(`${code}\nend();\n`);
  expect(await user.apply(code)).toBe(`${code}\nend();\n`);
});

test("a follow-up is about all that the last answer put in", async () => {
  const user = await asked(`top();\n«${SUM.trimEnd()}»\n`);
  await user.apply(`const LIMIT = 10;\n${SUM}`);
  const followUp = await user.conversation.ask("Make it 100");
  expect(await user.apply(`const LIMIT = 100;\n${SUM}`, followUp)).toBe(`top();\nconst LIMIT = 100;\n${SUM}`);
});

test("a line that the user has added since asking is not overwritten, and a new question sees it", async () => {
  const user = await asked(`«${SUM.trimEnd()}»\n`);
  user.rewrite(SUM.replace("  return", "  check(a);\n  return"));
  await expect(user.apply("const sum = 0;")).rejects.toThrow("You have edited this code");
  expect(await user.apply("const sum = 0;", await user.conversation.ask("Again"))).toBe("const sum = 0;\n");
});

test("a double click gives one review, and another block takes its place", async () => {
  const { conversation, turn } = await asked(`«${SUM}»`);
  const first = conversation.apply(turn, "one");
  expect(conversation.apply(turn, "one")).toBe(first);
  conversation.apply(turn, "two");
  expect(first.state.kind).toBe("over");
});
