// The model-labelled cases of `npm run test:edit-cases`, as the editor would have them and with trees alone.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isOnTheWay, parseEditCases, runEditCase } from "./editCases";

const CASES = parseEditCases(readFileSync(new URL("editCases.jsonl", import.meta.url)));
/** SQL has no grammar, and only a Python service knows what `json` is. */
const SILENT = ["sql-rename-alias", "py-missing-import"];
const NEEDS_SERVICE = ["ts-rename-interface-field", "ts-await-needs-async"];

test.each(CASES)("$id", async (each) => {
  const isSilent = SILENT.includes(each.id);
  expect((await runEditCase(each, true)).verdict).toBe(isSilent ? "silent" : "right");
  expect((await runEditCase(each, false)).verdict).toBe(
    isSilent || NEEDS_SERVICE.includes(each.id) ? "silent" : "right",
  );
});

test.each([
  ["b(a)\na\n", true],
  ["b(b)\nc\n", false],
  ["b(b)\n", false],
])("from a(a) to b(b), %j is on the way: %s", (text, wanted) => {
  expect(isOnTheWay("a(a)\na\n", text, "b(b)\na\n")).toBe(wanted);
});
