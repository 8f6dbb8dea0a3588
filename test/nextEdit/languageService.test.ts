// Renames and fixes that only a language service can work out. TypeScript's own stands in for the editor's.
import { expect, onTestFinished, test } from "vitest";
import { modelFreeUser } from "../fixtures/modelFree";
import { addTypeScriptService } from "../fixtures/typeScriptService";

function withService(files: Record<string, string>, settings = {}) {
  const user = modelFreeUser(
    Object.entries(files).map(([path, text]) => ({ path, text })),
    settings,
  );
  onTestFinished(() => user[Symbol.asyncDispose]());
  addTypeScriptService(user.host);
  user.open(Object.keys(files)[0]);
  return user;
}

const PEOPLE = {
  "person.ts": "export interface Person {\n  mail: string;\n}\n",
  "a.ts": 'import type { Person } from "./person";\nexport const f = (p: Person, box) => [p.mail, box.mail];\n',
};

test("a field is renamed in a closed file, and its namesake is not", async () => {
  const user = withService(PEOPLE);
  await user.retypeAtLeisure("⟦mail⟧", "email");
  await user.take();
  expect(user.textOf("a.ts")).toContain("[p.email, box.mail]");
});

test("if the service was not asked before the name changed, nothing is offered, and the user can ask why", async () => {
  const user = withService(PEOPLE);
  user.retype("⟦mail⟧", "email");
  expect(await user.predicted()).toBeUndefined();
  expect(await user.nextEdits.explain()).toContain("Rename Symbol");
});

test.each([
  ["is excluded", { exclude: ["a.ts"] }],
  ["may not be context", { projectContext: false }],
])("no half of a rename is offered if one of its files %s", async (_name, settings) => {
  const user = withService({ ...PEOPLE, "person.ts": `${PEOPLE["person.ts"]}let p: Person;\np.mail;\n` }, settings);
  await user.retypeAtLeisure("⟦mail⟧", "email");
  expect(await user.predicted()).toBeUndefined();
});

test("an answer that knows only the open files is not trusted", async () => {
  const user = withService({ ...PEOPLE, "person.ts": `${PEOPLE["person.ts"]}let p: Person;\np.mail;\n` });
  const { workspace } = user.host;
  const { renameAt } = workspace;
  workspace.renameAt = async (...all) => (await renameAt(...all)).filter(({ uri }) => user.host.openUris.includes(uri));
  await user.retypeAtLeisure("⟦mail⟧", "email");
  expect(await user.predicted()).toBeUndefined();
});

test("a use that was added after the cursor first rested on the name is renamed too", async () => {
  const user = withService(PEOPLE);
  await user.restOn(30, 30);
  user.host.write("b.ts", PEOPLE["a.ts"]);
  for (let rests = 0; rests < 3; rests++) await user.restOn(rests, rests);
  await user.retypeAtLeisure("⟦mail⟧", "email");
  await user.take();
  expect(user.textOf("b.ts")).toContain("p.email");
});

const USES_ADD = { "a.ts": "export const n = 0;\n", "math.ts": "export const add = (a: number) => a;\n" };

test("a name that was just typed gets its import", async () => {
  const user = withService(USES_ADD);
  user.retype("⟦0⟧", "add(1)");
  await user.settled();
  expect(user.nextEdits.current.summary).toBe('adds import { add } from "./math";');
  expect(await user.takeAll()).toBe('import { add } from "./math";\n\nexport const n = add(1);\n');
});

test("but not if it could come from two modules", async () => {
  const user = withService({ ...USES_ADD, "sets.ts": USES_ADD["math.ts"] });
  user.retype("⟦0⟧", "add(1)");
  expect(await user.predicted()).toBeUndefined();
});

test("nor if it was there before", async () => {
  const user = withService({ ...USES_ADD, "a.ts": "export const n = add(0);\n" });
  user.retype("⟦0⟧", "1");
  expect(await user.predicted()).toBeUndefined();
});
