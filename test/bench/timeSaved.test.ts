// The headline measure, on sides whose suggestions are known.
import { expect, test } from "vitest";
import { hunksBetween, sitesIn } from "../../bench/addedLines";
import { typeBack } from "../../bench/keystrokes";
import { MODEL_FREE_SIDES } from "../../bench/modelFreeSides";
import { patientTypist } from "../../bench/tabTypist";
import { tally } from "../../bench/tally";
import { charactersPerTake, timeSaved, wrongPer100Keys } from "../../bench/timeSaved";

/** The text between "«" and "»" is typed. */
async function typed(marked: string, side) {
  const [above, site] = marked.split(/[«»]/);
  const file = { path: "a.js", languageId: "javascript", text: marked.replace(/[«»]/g, "") };
  return [
    { keys: await patientTypist(side, typeBack({ file, start: above.length, end: above.length + site.length })) },
  ];
}

/** Suggests by what has been typed at the site so far. */
function scripted(replies: Record<string, object>, more = {}) {
  const documents: string[] = [];
  async function ask({ site, text, cursor }) {
    documents.push(`${text.slice(site.start, cursor)}▮${text.slice(cursor)}`);
    return { text: "", ...replies[text.slice(site.start, cursor)] };
  }
  return { ask, documents, ...more };
}

const LINE = "«TOTAL = SUM(PRICES);»\n";

test.each([
  ["a whole line", { "": { text: "TOTAL = SUM(PRICES);" } }, 16, 0],
  ["four keys, which are typed through", { T: { text: "OTAL" } }, 0, 0],
  ["two takes", { "": { text: "TOTAL =" }, "TOTAL =": { text: " SUM(PRICES" } }, 3 + 7, 0],
  ["a wrong ending, typed through", { "": { text: "TOTAL = 0" }, T: { text: "OTAL = 0" } }, 0, 1],
  ["two wrong ones", { "": { text: "TAX" }, TO: { text: "P" } }, 0, 2],
  ["a closer that is replaced", { "TOTAL = SUM(": { text: "PRICES);", replaceAfter: 1 } }, 4, 0],
  ["a closer that is doubled", { "TOTAL = SUM(": { text: "PRICES);", replaceAfter: 0 } }, 0, 1],
])("%s", async (_name, replies, savedKeys, wrong) => {
  const visits = await typed(LINE, scripted(replies));
  expect([timeSaved(visits), wrongPer100Keys(visits)]).toEqual([savedKeys / 20, wrong * 5]);
});

test("typing goes on behind the inserted text, with no closer that the suggestion did not bring", async () => {
  const side = scripted({ "": { text: "TOTAL = SUM(", replaceAfter: 0 } });
  const visits = await typed(LINE, side);
  expect(side.documents.slice(0, 3)).toEqual(["▮\n", "TOTAL = SUM(▮\n", "TOTAL = SUM(P▮\n"]);
  expect([charactersPerTake(visits), tally(visits[0].keys)]).toMatchObject([12, { keys: 20, saved: 11 }]);
});

test("only a side with a key for it can take the first line of a wrong suggestion", async () => {
  const replies = { "": { text: "FIRST_LINE\nWRONG" } };
  expect(timeSaved(await typed("«FIRST_LINE\nNEXT»\n", scripted(replies)))).toBe(0);
  expect(timeSaved(await typed("«FIRST_LINE\nNEXT»\n", scripted(replies, { takesLines: true })))).toBe(6 / 15);
});

test.each([
  ["wordList", "UANTITY"],
  ["longestCopy", "QUANTITY + 1;"],
])("%s takes %j", async (name, text) => {
  const [{ keys }] = await typed("A = QUANTITY + 1;\n«B = QUANTITY + 1;»\n", MODEL_FREE_SIDES[name]);
  expect(keys.flatMap(({ taken }) => taken ?? [])).toEqual([text]);
});

test("an added line is typed into the older file, below the earlier lines of its hunk", () => {
  const fileOf = (text: string) => [{ path: "a.js", languageId: "javascript", text }];
  const added = "const first = load(1, 2);\nconst second = load(3, 4);\n";
  const [hunk] = hunksBetween(fileOf("a();\nold();\nb();\nc();\n"), fileOf(`a();\n${added}b();\nchanged();\n`));
  expect(
    sitesIn(hunk, 1).map(({ file, start, end }) => `${file.text.slice(0, start)}▮${file.text.slice(end)}`),
  ).toEqual(["a();\n▮\nb();\nc();\n", "a();\nconst first = load(1, 2);\n▮\nb();\nc();\n"]);
});
