// What is offered can be taken by words or lines, and ends in the document that Tab gives.
import fc from "fast-check";
import { expect, test } from "vitest";
import { insertionOf, offerOf } from "../../src/text/offer";
import { polish } from "../../src/text/polish";
import { NEXT_LINE, NEXT_WORD, takeInPieces } from "../fixtures/ghostText";

function polished(marked: string, text: string) {
  const [before, after] = marked.split("▮");
  const cursor = { languageId: "typescript", before, after };
  const suggestion = polish({ text }, cursor);
  return { cursor, suggestion: "text" in suggestion ? suggestion : undefined };
}

test.each([
  ["a closer that is the text's first", "f(▮)", "a);", "a);", 1],
  ["text that starts past a closer", "if (a▮)", ") {\n  go();\n}", ") {\n  go();\n}", 1],
  ["a wrapper", "return ▮items", "count(items)", "count(items)", 5],
  ["a body with braces of its own", "f() {▮}", "\n  if (a) {\n    b();\n  }\n}", "\n  if (a) {\n    b();\n  }\n", 0],
  ["a call inside the editor's brackets", "f(▮)", "g(a));", "g(a)", 0],
  ["a look-alike of the second closer", "f(g(▮))", "a), h(b));", "a), h(b)", 1],
  ["indented lines before blanks", "go(▮  ", "a);\n  stop();", "a);", 0],
])("%s", (_name, marked, raw, text, replaceAfter) => {
  const { cursor, suggestion } = polished(marked, raw);
  expect(offerOf(suggestion, cursor)).toMatchObject({ text, replaceAfter });
});

test.each([
  ["getPhone(user: Us▮)", "er) {\n  return format(user);\n}", "er"],
  ["f(▮)", "g(a), h(b)).then(c);", "g(a), h(b)"],
  ['f("▮")', 'say \\"hi\\"", 1);', 'say \\"hi\\"'],
  ["import { ▮ }", "a } from 'a';", "a"],
  ["x = ▮;", "a; // b;", "a"],
  ["return ▮items", "count(items)", ""],
])("where nothing can be replaced, %j stops at the editor's own closer", (marked, raw, expected) => {
  const { cursor, suggestion } = polished(marked, raw);
  expect(insertionOf(suggestion, cursor)).toBe(expected);
});

const { block } = fc.letrec<Record<string, string>>((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.constantFrom("a", "size", '"x)"', "[]"), tie("call"), tie("callback")),
  call: fc.array(tie("value"), { maxLength: 2 }).map((values) => `go(${values.join(", ")})`),
  callback: tie("block").map((body) => `() => {${body.replaceAll("\n", "\n  ")}\n}`),
  block: fc.array(tie("value"), { minLength: 1, maxLength: 2 }).map((values) => values.map((v) => `\n${v};`).join("")),
}));

/** The closers that the editor has added by the time that `code` is typed. */
function unclosed(code: string): string {
  const open = [];
  for (const sign of code) {
    if (sign === open.at(-1)) open.pop();
    else if (open.at(-1) !== '"' && '([{"'.includes(sign)) open.push(')]}"'['([{"'.indexOf(sign)]);
  }
  return open.reverse().join("");
}

test("words and lines end in Tab's document, and on the way each closer of the editor's stays its own", () => {
  let offered = 0;
  let cutDown = 0;
  const property = fc.property(block, fc.nat(), fc.constantFrom("", "", " ", "    "), (code, at, blanks) => {
    const typed = code.slice(0, 1 + (at % (code.length - 1)));
    const closers = unclosed(typed);
    const { cursor, suggestion } = polished(`${typed}▮${closers}${blanks}\n`, code.slice(typed.length));
    const offer = suggestion && offerOf(suggestion, cursor);
    if (!offer) return;
    offered++;
    cutDown += Number(offer !== suggestion);
    const byTab = typed + offer.text + cursor.after.slice(offer.replaceAfter);
    expect(unclosed(byTab)).toBe("");
    for (const next of [NEXT_WORD, NEXT_LINE]) {
      const steps = takeInPieces(cursor, offer, next);
      expect(steps.at(-1).join("")).toBe(byTab);
      // Wherever the text so far has closed all that it opened, the user can stop.
      for (const [before, after] of steps) {
        if (!unclosed(before).endsWith(closers)) break;
        if (unclosed(before) === closers) expect(unclosed(before + after)).toBe("");
      }
    }
  });
  fc.assert(property, { seed: 12, numRuns: 1500 });
  expect(cutDown).toBeGreaterThan(100);
  expect(offered - cutDown).toBeGreaterThan(100);
});
