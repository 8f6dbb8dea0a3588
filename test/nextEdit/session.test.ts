// When a next edit is on offer, when it is not, and what a model is told.
import { expect, test } from "vitest";
import { rewritingSession, withTrainedModel } from "../fixtures/session";
import { CART } from "./cases";

const FIRST_USE = "total += item.price * item.count;";
const LIBRARY = "export function fetchUser(id) {\n  return users[id];\n}\n";
const CALLER = 'import { fetchUser } from "./users";\n\nshow(fetchUser(7));\n';
const CALLS = "async function go() {\n  const a = load(1);\n  const b = load(2);\n}\n";

async function renamed(...all: Parameters<typeof rewritingSession>) {
  const user = await rewritingSession(...all);
  user.open("cart.js", CART);
  user.retype("let ⟦sum⟧", "total");
  await user.settled();
  return user;
}

test("a sure edit asks no model, and counts as shown once however many keys led to it", async () => {
  const user = await renamed();
  expect(await user.predicted()).toBe(FIRST_USE);
  user.retype("total⟦⟧", "Due");
  await user.take();
  user.retype("(⟦items⟧) {", "lines");
  await user.predicted();
  user.nextEdits.dismiss();
  expect(user.asked).toEqual([]);
  expect(user.details()).toContain("Next edits that you took: 1 of 2 (50%); 1 dismissed");
  expect(user.details()).toContain("Suggestions that you accepted: 0 of 0;");
  const [{ nextEdits }] = await user.session.statistics.days();
  expect(nextEdits).toEqual([{ name: "rename", shown: 2, accepted: 1, dismissed: 1 }]);
});

test("Escape is for good: typing on at the name brings nothing back", async () => {
  const user = await renamed();
  user.nextEdits.dismiss();
  expect(await user.session.whyNoSuggestion()).toContain("No next edit: You pressed Escape");
  user.retype("total⟦⟧", "s");
  expect(await user.predicted()).toBeUndefined();
});

test("one that is passed over does not follow the user to their next edit", async () => {
  const user = await renamed();
  user.retype("(items⟦⟧) {", " = []");
  expect(await user.predicted()).toBeUndefined();
});

test("undo withdraws it, and an edit that was taken and undone is not offered again", async () => {
  const user = await renamed();
  await user.take();
  const uses = [...user.here().text.matchAll(/(?<!let )total/g)].reverse();
  user.apply(
    uses.map(({ index }) => ({ offset: index, removedLength: 5, text: "sum" })),
    { isUndoOrRedo: true },
  );
  expect(await user.predicted()).toBeUndefined();
  user.retype('"paid", ⟦sum⟧', "total");
  expect(await user.takeAll()).toContain("sum += item.price");
});

test.each([
  ["an undo", { isUndoOrRedo: true }, 0, 1],
  ["a reload", { isDirty: false }, 0, 1],
  ["a change away from the cursor", {}, 40, 1],
  ["a formatter's many changes", {}, 0, 2],
])("nothing follows from %s", async (_name, how, caretShift, count) => {
  const user = await rewritingSession();
  const offset = CART.indexOf("sum");
  user.session.typing.moved({ document: user.open("cart.js", CART), offset: offset + caretShift });
  const edits = [
    { offset, removedLength: 3, text: "total" },
    { offset: 0, removedLength: 0, text: " " },
  ];
  user.apply(edits.slice(0, count), how);
  expect(await user.predicted()).toBeUndefined();
  user.retype("* 100) / ⟦100⟧", "10");
  expect(await user.predicted()).toBeUndefined();
});

test("it is applied only to the very text that it was made for", async () => {
  const user = await renamed();
  const document = user.host.write("cart.js", user.here().text.replace("paid", "owed"));
  expect(user.nextEdits.take([document])).toBeUndefined();
  expect(user.nextEdits.current).toBeUndefined();
});

test("it goes when the cursor goes into the indentation, or far away", async () => {
  for (const place of ["  for (", "// end"]) {
    const user = await rewritingSession();
    const document = user.open("cart.js", `${CART}${"\n".repeat(20)}// end\n`);
    user.retype("let ⟦sum⟧", "total");
    expect(await user.predicted()).toBe(FIRST_USE);
    user.session.typing.moved({ document, offset: document.text.indexOf(place) + 2 });
    expect(user.nextEdits.current).toBeUndefined();
  }
});

test("one that is far away is near once the cursor has jumped there", async () => {
  const user = await rewritingSession();
  const document = user.open("far.py", `limit = 3\n${"pass\n".repeat(30)}print(limit)\n`);
  user.retype("⟦limit⟧", "most");
  await user.predicted();
  expect(user.nextEdits.current).toMatchObject({ line: 31, isNear: false });
  user.session.typing.moved({ document, offset: user.nextEdits.current.start });
  expect(user.nextEdits.current).toMatchObject({ line: 31, isNear: true });
});

async function renamedExport(values = {}, callerPath = "page.js", files = {}) {
  const user = await rewritingSession(values);
  for (const [path, text] of Object.entries(files)) user.host.write(path, text as string);
  const caller = user.host.write(callerPath, CALLER);
  user.host.openUris = [caller.uri];
  user.open("users.js", LIBRARY);
  user.retype("⟦fetchUser⟧", "loadUser");
  return { ...user, caller };
}

test("a rename goes on in another open file", async () => {
  const user = await renamedExport();
  await user.takeAll();
  expect(user.caller.text).toBe(CALLER.replaceAll("fetchUser", "loadUser"));
});

test.each([
  ["is excluded", { exclude: ["page.js"] }, "page.js", {}],
  ["is a secret", {}, ".env.js/page.js", {}],
  ["is ignored by Git", {}, "page.js", { ".gitignore": "page.js\n" }],
  ["would learn of a file that Git ignores", {}, "page.js", { ".gitignore": "users.js\n" }],
  ["has next edits off for its language", { "[typescript]": { nextEdits: false } }, "page.ts", {}],
  ["may not be context", { projectContext: false }, "page.js", {}],
])("but not in one that %s", async (_name, values, path, files) => {
  expect(await (await renamedExport(values, path, files)).predicted()).toBeUndefined();
});

test.each([
  [".env", {}, "holds secrets"],
  ["cart.js", { exclude: ["cart.js"] }, "matches draftline.exclude"],
  ["cart.js", { "[javascript]": { nextEdits: false } }, "No next edit: They are turned off for this language"],
  ["cart.js", { trigger: "manual" }, "only on request"],
])("in %s with %j there is none, its edits reach no model, and the user can ask why", async (path, values, why) => {
  const user = await withTrainedModel();
  user.configure(values);
  user.open(path, CART);
  user.retype("let ⟦sum⟧", "hunter2");
  expect(await user.predicted()).toBeUndefined();
  expect(await user.session.whyNoSuggestion()).toContain(why);
  user.open("other.py", "a = 1\nb = 2\n");
  user.retype("a = ⟦1⟧", "5");
  await user.predicted();
  expect(JSON.stringify([user.asked, user.host.lines])).not.toContain("hunter2");
});

test.each([{ exclude: ["cart.js"] }, { "[javascript]": { nextEdits: false } }, { "[javascript]": { enabled: false } }])(
  "with %j the edits of a file that is left at once reach no model either",
  async (values) => {
    const user = await withTrainedModel();
    user.configure(values);
    user.open("cart.js", CART);
    user.retype("let ⟦sum⟧", "hunter2");
    user.open("other.py", "a = 1\nb = 2\nc = 3\n");
    // By the second, the file that was left has been looked at.
    for (const marked of ["a = ⟦1⟧", "b = ⟦2⟧"]) {
      user.retype(marked, "5");
      await user.predicted();
    }
    expect(user.asked).not.toEqual([]);
    expect(JSON.stringify(user.asked)).not.toContain("hunter2");
  },
);

test("a file of over a million characters gets none, and says so", async () => {
  const user = await rewritingSession();
  user.open("cart.js", CART + "// padding\n".repeat(100_000));
  user.retype("let ⟦sum⟧", "total");
  expect(await user.predicted()).toBeUndefined();
  expect(await user.session.whyNoSuggestion()).toContain("over a million characters");
});

test.each([
  [8, "const b = await load(2);"],
  [-20, undefined],
])("where the examples leave doubt, a verdict of %d decides", async (logOdds, wanted) => {
  const user = await rewritingSession({}, { revise: ({ changed, region }) => ({ text: changed ?? region, logOdds }) });
  user.open("go.js", CALLS);
  user.retype("a = ⟦⟧", "await ");
  expect(await user.predicted()).toBe(wanted);
  expect(user.asked[0]).toMatchObject({
    region: "  const b = load(2);\n",
    edits: [{ path: "go.js" }],
  });
});

const SHAPE = "const point = [1, 2];\nshow(point[0]);\nend();\n";
const writes = (text: string, logOdds = 9) => ({ revise: ({ changed }) => ({ text: changed ?? text, logOdds }) });

test.each([
  ["its first changed line", "show(point.x);\nfinish();\n", 9, "show(point.x);"],
  ["nothing that it barely prefers", "show(point.x);\nend();\n", 1, undefined],
  ["nothing where it stops short", "show(point[0]);\n", 9, undefined],
  ["nothing where it runs on", "show(point[0]);\nend();\npoint.x;\n", 9, undefined],
  ["no open bracket", "show(point.x;\nend();\n", 9, undefined],
  ["no marker", "show(point.x);<|file_sep|>\nend();\n", 9, undefined],
])("of a trained model's rewrite, %s is offered", async (_name, text, logOdds, wanted) => {
  const user = await withTrainedModel(writes(`const point = { x: 1, y: 2 };\n${text}`, logOdds));
  user.open("point.js", SHAPE);
  user.retype("= ⟦[1, 2]⟧", "{ x: 1, y: 2 }");
  expect(await user.predicted()).toBe(wanted);
});

test("a model that would put back what the user just changed is not followed", async () => {
  const user = await withTrainedModel(writes(SHAPE));
  user.open("point.js", SHAPE);
  user.retype("⟦⟧];", "0");
  expect(await user.predicted()).toBeUndefined();
  expect(user.asked.at(-1)).toMatchObject({ region: user.here().text, original: SHAPE });
});

test.each([
  ["new code at the end of a line", {}, "end();⟦⟧"],
  ["saving battery", { saveBattery: true }, "[1, ⟦2⟧]"],
  ["a change with no trained model", { nextEditModel: "" }, "[1, ⟦2⟧]"],
])("%s asks for no rewrite", async (_name, values, marked) => {
  const user = await withTrainedModel(writes(SHAPE));
  user.configure(values);
  user.open("point.js", SHAPE);
  user.retype(marked, "\nmore(1)");
  await user.predicted();
  expect(user.asked).toEqual([]);
});

function errorAt({ text }, place: string, message: string) {
  return { start: text.indexOf(place), end: text.indexOf(place) + place.length, message };
}

/** Changes the first line, after which the compiler finds fault with the second. */
async function breaking(user) {
  user.open("point.js", SHAPE);
  user.retype("= ⟦[1, 2]⟧", "{ x: 1, y: 2 }");
  await user.settled();
  user.host.workspace.diagnosticsIn = (document) => [errorAt(document, "show(", "No index.")];
  user.nextEdits.problemsChanged();
  return user.predicted();
}

test("a completion model's repair may use no name out of nowhere", async () => {
  expect(await breaking(await rewritingSession({}, writes("show(point.latitude);\n")))).toBeUndefined();
});

test("an error that the edit has caused is put to the model, and an older one is not", async () => {
  const user = await rewritingSession(
    {},
    { revise: ({ changed, region }) => ({ text: changed ?? region.replace("[0]", ".x"), logOdds: 9 }) },
  );
  const text = `const point = [1, 2];\n${"other();\n".repeat(20)}show(point[0]);\nold(error[0]);\n`;
  const errors = [["old(", "It was always wrong."]];
  user.host.workspace.diagnosticsIn = (document) => errors.map(([at, message]) => errorAt(document, at, message));
  user.open("point.js", text);
  user.retype("= ⟦[1, 2]⟧", "{ x: 1 }");
  expect(await user.predicted()).toBeUndefined();
  errors.push(["show(", "It has no index."]);
  user.nextEdits.problemsChanged();
  expect(await user.predicted()).toBe("show(point.x);");
  expect(user.asked.at(-1)).toMatchObject({ region: "show(point[0]);\n", problem: "It has no index." });
});

test("a named model that is not there is reported once, and the completion model stands in", async () => {
  const user = await rewritingSession({ nextEditModel: "/no/such.gguf" }, writes("show(point.x);\n"));
  expect(await breaking(user)).toBe("show(point.x);");
  await expect
    .poll(user.notices)
    .toEqual([expect.stringMatching(/^Next edits come from the completion model.*such\.gguf/)]);
});

test.each([
  ["paused", (user, isOff) => user.session.gate.pause(isOff ? Infinity : 0)],
  ["switched off", (user, isOff) => user.configure({ enabled: !isOff })],
  ["without next edits", (user, isOff) => user.configure({ nextEdits: !isOff })],
  ["on request only", (user, isOff) => user.configure({ trigger: isOff ? "manual" : "automatic" })],
])("what was deleted while %s never reaches a model, though the cursor left at once", async (_name, turn) => {
  const user = await withTrainedModel();
  user.open("a.js", 'a = 1;\nkey = "hunter2";\nb = 2;\nc = 3;\nd = 4;\n');
  turn(user, true);
  user.retype('⟦key = "hunter2";\n⟧', "");
  user.session.typing.moved({ document: user.here(), offset: 0 });
  await user.settled();
  turn(user, false);
  await expect.poll(() => user.session.canAnswer).toBe(true);
  user.retype("b = ⟦2⟧", "two");
  await user.predicted();
  expect(user.asked).not.toEqual([]);
  expect(JSON.stringify(user.asked)).not.toContain("hunter2");
});

test("once a new line has led to an edit, its further keys need no pause", async () => {
  const user = await rewritingSession();
  user.open("files.py", ["a", "b", "c"].map((name) => `${name} = open("${name}")\n`).join(""));
  user.retype('open("a")⟦⟧', "\na.state = done");
  user.retype('open("b")⟦⟧', "\nb.state = done");
  expect(await user.predicted()).toContain("c.state = done");
  // As the IntelliSense list writes an item that is typed out already.
  user.key(user.here().text.lastIndexOf("done"), 4, "done");
  await user.nextEdits.searched;
  expect(user.nextEdits.current.summary).toContain("c.state = done");
});

test("after a change that the editor never reported, the next edits still fit the text", async () => {
  const user = await rewritingSession();
  user.open("cart.js", CART.replaceAll("\n", "\r\n"));
  const document = user.host.write("cart.js", CART);
  user.apply([{ offset: 0, removedLength: 0, text: "\n" }]);
  user.retype("let ⟦sum⟧", "total");
  expect([await user.takeAll(), document]).toEqual([`\n${CART.replaceAll("sum", "total")}`, user.here()]);
});

test("an edit that lands after the user has left its file starts no search", async () => {
  const user = await rewritingSession();
  const document = user.open("a.py", "count = 0\nprint(count)\n");
  user.retype("⟦count⟧ = 0", "size");
  await user.settled();
  const [{ start, end, text }] = user.nextEdits.take([document]).files[0].changes;
  user.open("b.py", "x");
  user.apply([{ offset: start, removedLength: end - start, text }], {}, document);
  await expect(user.nextEdits.searched).resolves.toBeUndefined();
});
