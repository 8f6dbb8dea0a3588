// What follows from an edit by example alone, with a model that has no preference.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { collect } from "../../src/engine/garbage";
import { EditHistory } from "../../src/nextEdit/history";
import { derivation, partsOf, renameWithin } from "../../src/nextEdit/names";
import { offerOf } from "../../src/nextEdit/offer";
import { blockOf } from "../../src/nextEdit/rule";
import { textWith } from "../../src/protocol/edits";
import { rewritingSession, withTrainedModel } from "../fixtures/session";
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

test("a member, a key and a string that are spelled like the variable keep their names", async () => {
  const user = await rewritingSession();
  const text = `function f(order) {\n  const sum = 1;\n  print(order.sum);\n  send({ sum: 2 });\n  log("the sum is known");\n  return sum;\n}\n`;
  user.open("a.js", text);
  user.retype("const ⟦sum⟧", "total");
  expect(await user.takeAll()).toBe(text.replace("const sum", "const total").replace("return sum", "return total"));
});

test("a name that is deleted and typed anew is one edit, and shows nothing while it shrinks", async () => {
  const user = await rewritingSession();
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

test("a new line is not repeated before the user has paused", async () => {
  const { path, text, edits } = CASES.find(({ name }) => name === "a line that is added after each of a kind");
  const user = await rewritingSession();
  user.open(path, text);
  for (const edit of edits) user.retype(...edit);
  await user.nextEdits.searched;
  expect(user.nextEdits.current).toBeUndefined();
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
      expect(textWith(file.text, edit.files[0].changes)).toBe(saved(above + after + below));
      expect(textWith(file.text, edit.drawn[0].changes)).toBe(saved(above + after + below));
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
      if (author === "user" && history.latestExamples.length > 0)
        expect(`${text}\n`).toContain(history.examples[0].after);
      for (const { place } of history.examples) expect(place.start <= place.end && place.end <= text.length).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

/** In `text`, "«…»" is what the predictions should change too. */
test.each([
  ["a new target of an assignment", "a.py", "result = load()\n⟦result⟧ = clean(result)\nshow(result)\n", "cleaned"],
  ["the copy of a line", "a.py", "width = box.w\n⟦width⟧ = box.w\ndraw(width)\n", "height"],
  ["a copy further up", "a.js", "const ⟦width⟧ = box.w;\ngo();\nconst width = box.w;\ndraw(width);\n", "height"],
  ["a string's prefix", "a.py", 'def go(⟦f⟧):\n    print(f"got {x}")\n    «f».close()\n', "handle"],
  ["an escape", "a.js", "const ⟦n⟧ = 1;\nlog(`${«n»}\\n`);\n", "count"],
  ["a template's words", "a.js", "const ⟦user⟧ = 1;\nfail(«user», `no such user here`);\n", "id"],
  [
    "a docstring",
    "a.py",
    'def go(⟦a⟧):\n    """\n    Returns a list of a few things.\n    """\n    return «a»\n',
    "items",
  ],
  ["a tag", "a.jsx", "const ⟦title⟧ = 1;\nshow(<title>{«title»}</title>);\n", "heading"],
  [
    "a member and a keyword beside a use",
    "a.py",
    "def go(⟦name⟧):\n    self.name = «name»\n    get(name=«name»)\n",
    "label",
  ],
  ["prose", "a.md", "It is fit for ⟦the⟧ job.\nThey hold the spoon.\n", "this"],
  ["a cast", "a.ts", "const a = b as ⟦string⟧;\nfunction go(text: string, size) {}\n", "number"],
  ["a constant's type", "a.c", "const ⟦int⟧ a = 1;\nstatic void go(int size, char c);\n", "long"],
  ["a comment", "a.js", "// Look for ⟦the⟧ user\nfail(`where is the user`, code);\n", "a"],
])("a rename leaves alone what only looks alike: %s", async (_name, path, marked, typed) => {
  const user = await rewritingSession({}, { revise: ({ region }) => ({ text: region, logOdds: -2 }) });
  user.open(path, marked.replace(/[⟦⟧«»]/g, ""));
  user.retype(marked.replace(/[«»]/g, ""), typed);
  expect(await user.takeAll()).toBe(marked.replace(/[⟦«]\w+[⟧»]/g, typed));
});

test.each(["console.log(3); save();\n", "if (a)\n  console.log(3);\nsave();\n"])(
  "no removal takes %j apart",
  async (rest) => {
    const user = await rewritingSession();
    user.open("a.js", `a();\nconsole.log(1);\nb();\nconsole.log(2);\n${rest}`);
    for (const number of [1, 2]) user.retype(`⟦console.log(${number});\n⟧`, "");
    expect(await user.takeAll()).toBe(`a();\nb();\n${rest}`);
  },
);

test("the edits of a file that Git has come to ignore are no examples in another", async () => {
  const user = await withTrainedModel();
  user.open("p.js", 'key = "old";\n');
  user.retype("⟦old⟧", "hunter2");
  user.open("o.js", "a = 1;\nb = 2;\nc = 3;\n");
  await user.clock.advance(0);
  user.retype("⟦1⟧", "one");
  await user.predicted();
  expect(JSON.stringify(user.asked.splice(0))).toContain("hunter2");
  for (const [path, text] of [
    [".git/HEAD", "ref: x"],
    [".gitignore", "p.js"],
  ])
    user.host.write(path, text);
  user.retype("⟦2⟧", "two");
  await user.predicted();
  expect(user.asked).not.toEqual([]);
  expect(JSON.stringify(user.asked)).not.toContain("hunter2");
});

test.each([
  ["a remembered line", (_history, text) => blockOf(text.slice(0, 25))],
  [
    "an edit in the history",
    (history, text, uri) => history.note({ uri, path: uri, text }, { offset: 40, removedLength: 0, text: "s" }, "user"),
  ],
])("%s does not keep its version of the document", (_name, remember) => {
  const heapBytes = () => (collect(), process.memoryUsage().heapUsed);
  const history = new EditHistory();
  const rest = "x\n".repeat(500_000);
  const before = heapBytes();
  for (let version = 10; version < 110; version++)
    remember(history, `const version = load(${version});\n`.repeat(3) + rest, `file:///${version}.js`);
  const versionsKept = (heapBytes() - before) / rest.length;
  expect(versionsKept).toBeLessThan(5);
  // Or the history could be collected before it is measured.
  history.forget();
});

/** The user types over each "⟦…⟧" with `typed`, and «…» should follow. */
test.each([
  ["one changed callee", "a.js", "function warn() {}\nlog.⟦warn⟧(1);\nlog.warn(2);\n", "error"],
  ["two changed callees", "a.js", "log.⟦warn⟧(1);\nlog.⟦warn⟧(2);\nlog.«warn»(3);\nfunction warn() {}\n", "error"],
  ["one negation", "a.js", "if (⟦⟧a.ok) go();\nif (b.ok) go();\n", "!"],
  ["constants, of which one is assigned to", "a.js", "⟦let⟧ a = 1;\n⟦let⟧ b = 2;\nlet c = 3;\nc++;\n", "const"],
  [
    "exports, of which one is in a function",
    "a.js",
    "⟦⟧const a = 1;\n⟦⟧const b = 2;\nfunction f() {\n  const c = 3;\n}\n",
    "export ",
  ],
  ["optional members, of which one is assigned to", "a.js", "f(user⟦⟧.a);\nf(user⟦⟧.b);\nuser.c = 3;\n", "?"],
  [
    "awaits, of which one is in a plain function",
    "a.py",
    "async def f():\n    ⟦⟧save(1)\n    ⟦⟧save(2)\n    def g():\n        save(3)\n",
    "await ",
  ],
  [
    "changes with no syntax tree",
    "a.kt",
    "fun f() {\n  val ⟦sum⟧ = 1\n  show(⟦sum⟧)\n  show(«sum»)\n  show(order.sum)\n}\nfun g(sum: Int) {\n  show(sum)\n}\n",
    "total",
  ],
  ["one changed value", "a.yaml", "a:\n  on: ⟦false⟧\nb:\n  on: false\n", "true"],
  [
    "changes in one block",
    "a.py",
    "def f():\n    put(a, ⟦1⟧)\n    put(b, ⟦1⟧)\n    put(c, «1»)\n\ndef g():\n    put(d, 1)\n",
    "None",
  ],
  [
    "changes in two blocks",
    "a.py",
    "def f():\n    put(a, ⟦1⟧)\ndef g():\n    put(b, ⟦1⟧)\ndef h():\n    put(c, «1»)\n",
    "None",
  ],
  [
    "renamed variables that have a namesake",
    "a.js",
    "let ⟦id⟧;\nconst f = () => { let ⟦id⟧; };\nfunction g(id) {\n  let a = id;\n}\n",
    "key",
  ],
  ["calls in code, beside one in a string", "a.js", 'x.⟦on⟧(1);\nx.⟦on⟧(2);\n"x.on(3)";\n// x.on(4);\n', "once"],
])("how far %s go", async (_name, path, marked, typed) => {
  const user = await rewritingSession({}, { revise: ({ changed }) => ({ text: changed, logOdds: 20 }) });
  user.open(path, marked.replace(/[⟦⟧«»]/g, ""));
  for (let left = marked.replace(/[«»]/g, ""); left.includes("⟦"); left = left.replace(/⟦\w*⟧/, typed))
    user.retype(left.slice(0, left.indexOf("⟧") + 1), typed);
  expect(await user.takeAll()).toBe(marked.replace(/[⟦«]\w*[⟧»]/g, typed));
});

const COLOURS = `NAMES = [\n    "red",\n    "tan",\n    "dark grey",\n    "o'neil, jr",\n]\nOTHERS = [\n    "one",\n]\n`;

async function reshaping() {
  const user = await rewritingSession();
  user.open("a.py", COLOURS);
  for (const name of ['"red"', '"tan"']) user.retype(`⟦${name}⟧`, `Colour(${name})`);
  await user.settled();
  return user;
}

test("a list is reshaped to its end and no further, whatever its strings hold", async () => {
  expect(await (await reshaping()).takeAll()).toBe(
    COLOURS.replace(/"(?!one).+"/g, "Colour($&)").replace('Colour("one")', '"one"'),
  );
});

test("one place can be skipped, and the run goes on", async () => {
  const user = await reshaping();
  user.nextEdits.skip();
  expect(await user.takeAll()).toContain(`    "dark grey",\n    Colour("o'neil, jr"),\n`);
});

test("no example leads to a syntax error", async () => {
  const user = await rewritingSession({}, { revise: ({ changed }) => ({ text: changed, logOdds: 20 }) });
  user.open("a.py", 'send("a")\nsend("b")\nsend(to="c")\n');
  for (const marked of ['"a"⟦⟧', '"b"⟦⟧']) user.retype(marked, ", 3");
  expect(await user.predicted()).toBeUndefined();
});

test("the edits of a file that has been closed are no examples in another", async () => {
  const user = await reshaping();
  user.host.openUris = [];
  user.open("b.py", 'MORE = [\n    "one",\n\n    "two",\n]\n');
  user.retype("[⟦⟧", " # some");
  expect(await user.predicted()).toBeUndefined();
});
