// Next edits with the starter pair as judge and writer.
import { beforeAll, expect, test } from "vitest";
import { ModelStore } from "../../src/storage/modelStore";
import { engineStarter } from "../fixtures/engine";
import { rewriting } from "../fixtures/rewriting";
import { readySession } from "../fixtures/session";
import { CASES } from "../nextEdit/cases";

const start = engineStarter({ gpu: "off" });
let backend;

beforeAll(async () => {
  const store = new ModelStore();
  backend = (await start(await store.obtain("smollm2-360m"), await store.obtain("smollm2-135m"))).engine;
});

async function userWith(answerFrom: string) {
  const user = await readySession({ answerFrom }, { backend, tuning: { idleWork: false } });
  return { ...user, ...rewriting(user) };
}

test.each(CASES)(
  "the draft lets through what follows from $name, and no more",
  async ({ path, text, edits, wanted }) => {
    const user = await userWith("draft");
    user.open(path, text);
    for (const edit of edits) user.retype(...edit);
    expect(await user.takeAll()).toBe(wanted);
  },
);

test("the target mends a far line that the change has broken, once the compiler has said so", async () => {
  const user = await userWith("target");
  const far = "prepare();\n".repeat(20);
  const document = user.open("size.ts", `const box = { width: 2 };\n${far}const size = box.width * 2;\n`);
  user.retype("⟦width⟧: 2", "length");
  expect(await user.predicted()).toBeUndefined();
  const message = "Property 'width' does not exist on type '{ length: number; }'.";
  const start = document.text.indexOf("width");
  user.host.workspace.diagnosticsIn = () => [{ start, end: start + "width".length, message }];
  user.nextEdits.problemsChanged();
  expect(await user.predicted()).toBe("const size = box.length * 2;");
});
