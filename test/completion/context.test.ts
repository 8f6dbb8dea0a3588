// Gathering passages of other files, and getting them into the prompt without slowing a key.
import { expect, test } from "vitest";
import { snapshotOf } from "../../src/completion/anchor";
import { ContextGatherer } from "../../src/completion/context/gatherer";
import { importedPaths } from "../../src/completion/context/imports";
import { definitionAt } from "../../src/completion/context/passages";
import { editing } from "../fixtures/editing";
import { VirtualClock } from "../fixtures/virtualClock";

test.each([
  ["src/a.ts", 'import { x } from "../lib/b.js";', "lib/b.ts"],
  ["a.js", "const c = require('./c')", "c/index.js"],
  ["pkg/sub/a.py", "from ..util import helper", "pkg/util.py"],
  ["pkg/a.py", "from . import sibling", "pkg/sibling.py"],
  ["pkg/a.py", "import os, pkg.common as c\r\n", "pkg/common.py"],
  ["src/a.cc", '#include "common.h"', "src/common.h"],
  ["src/net/a.rs", "use crate::config::Config;", "src/config.rs"],
  ["src/main/java/app/A.java", "import app.db.Row;", "src/main/java/app/db/Row.java"],
])("%s with %j may import %s", (path, head, imported) => {
  expect(importedPaths(path, head).flat()).toContain(imported);
});

test("packages and paths outside the project are not looked for", () => {
  expect(importedPaths("a.ts", 'import "react"; import "../../etc/x";').flat()).toEqual([]);
});

const TEXT = 'import { sendInvoice } from "./billing";\nconst invoice = draftInvoice(customer);\n';
const at = (offset, uri = "a") => ({
  ...snapshotOf({ uri, path: "a.ts", languageId: "typescript" }, TEXT, TEXT.length),
  offset,
});
const BILLING =
  "// Sends an invoice.\nexport function sendInvoice(invoice) {\n  return post(invoice);\n}\nexport function unrelated() {}";
const project = (overrides = {}) => ({
  head: () => TEXT,
  read: async (path) => (path === "billing.ts" ? { path, text: BILLING } : undefined),
  recentFiles: async () => [
    { path: "old.ts", text: "let nothing = 1;" },
    { path: "other.ts", text: "pay(draftInvoice(customer));" },
  ],
  definitions: async () => Promise.reject(new Error("no language server")),
  ...overrides,
});

test("related declarations and similar passages are gathered, even if one source fails", async () => {
  const gatherer = new ContextGatherer(new VirtualClock(), ["definitions", "imports", "similar"]);
  await gatherer.refresh(at(0), project());
  expect(gatherer.passagesFor(at(0))).toEqual([
    { path: "billing.ts", text: "export function sendInvoice(invoice) {" },
    { path: "other.ts", text: "pay(draftInvoice(customer));" },
  ]);
  expect(gatherer.passagesFor(at(0, "b"))).toEqual([]);
});

test("context holds still until the cursor has moved far or another file has changed", async () => {
  const gatherer = new ContextGatherer(new VirtualClock(), ["definitions"]);
  let gatherings = 0;
  const counting = project({ definitions: async () => [{ path: "x", text: `${++gatherings}` }] });
  const after = async (offset) => (await gatherer.refresh(at(offset), counting), gatherings);
  expect([await after(1000), await after(1300), await after(5000)]).toEqual([1, 1, 2]);
  gatherer.noteEdit("a");
  expect(await after(5000)).toBe(2);
  gatherer.noteEdit("b");
  expect(await after(5000)).toBe(3);
  // A new file gets context again each time that it has doubled.
  expect([await after(0), await after(20), await after(40), await after(70), await after(90)]).toEqual([4, 4, 5, 5, 6]);
});

test("a definition is its head and the start of its body", () => {
  expect(definitionAt("x = 1\r\ndef area(r):\r\n    # why\r\n    return r\r\n\r\ny = 2", 1, "python")).toBe(
    "def area(r):\n    return r",
  );
});

test("new context is read in the spare KV slot while the live one keeps answering", async () => {
  let context = [];
  const top = "setUp();\n".repeat(60);
  const session = editing({ target: `${top}total = price;`, hooks: { contextFor: () => context } });
  session.rest(`${top}▮`);
  await session.idle();
  const { promptTokens } = (await session.suggest(`${top}z▮`)).completion;

  context = [{ path: "b.js", text: "export const price = 1;\n".repeat(8) }];
  await session.allow(2);
  session.rest(`${top}z▮`);
  await session.idle();
  const meanwhile = session.suggest(`${top}q▮`);
  await session.allow(Infinity);
  expect((await meanwhile).completion).toMatchObject({ promptTokens, prefilledTokens: { target: 0 } });

  const { completion } = await session.suggest(`${top}w▮`);
  expect(completion.promptTokens).toBeGreaterThan(promptTokens + 200);
  expect(completion.prefilledTokens.target).toBe(0);
});
