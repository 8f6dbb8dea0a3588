// Keys, accepts and Escape, through a whole session.
import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { LINE, openSession, readySession, toyBackend } from "../fixtures/session";

test("a key that comes before the models is answered when they are there, unless it was escaped", async () => {
  for (const isEscaped of [false, true]) {
    const user = openSession();
    const askAgain = vi.fn();
    user.session.suggestions.on("askAgain", askAgain);
    user.open("a.js");
    expect(await user.type("tota")).toEqual({ reason: "loading" });
    if (isEscaped) user.session.suggestions.dismiss();
    await user.until("ready");
    expect(askAgain).toHaveBeenCalledTimes(isEscaped ? 0 : 1);
    expect((await user.ask()).reason).toBe(isEscaped ? "dismissed" : undefined);
  }
});

test("while a suggestion is taken by words its rest comes back as it was, and it counts once", async () => {
  const user = await readySession();
  user.open("a.js");
  await user.type("tota");
  user.edit(4, 0, "l ", false);
  expect(await user.ask()).toEqual({ suggestion: { text: "= price * count;", replaceAfter: 0 } });
  user.edit(4, 2, LINE.slice(4), false);
  user.session.suggestions.acceptedWhole();
  expect(user.details()).toContain("accepted: 1 of 1 (100%); 1 whole, 0 in part\nCharacters inserted: 18;");
});

test("what was held back is asked for once the offer has been taken", async () => {
  const user = await readySession({}, { backend: toyBackend("go(f(a));") });
  user.open("a.js", "go(▮)");
  expect((await user.ask()).suggestion).toEqual({ text: "f(a)", replaceAfter: 0, hasMore: true });
  user.edit(3, 0, "f(a)", false);
  user.session.suggestions.acceptedWhole();
  await once(user.session.suggestions, "askAgain");
  expect((await user.ask({ isExplicit: true })).suggestion).toEqual({ text: ");", replaceAfter: 1 });
});

test.each([
  ["a selection", "tota", { selects: "selection" }, "selection"],
  ["several cursors", "tota", { selects: "several-cursors" }, "several-cursors"],
  ["the indentation before code", "run();\n  ▮  go();", {}, "indentation"],
  ["the start of a line of code", "▮go();", {}, "indentation"],
])("at %s no model is asked", async (_name, marked, more, reason) => {
  const backend = toyBackend();
  const complete = vi.spyOn(backend, "complete");
  const user = await readySession({}, { backend });
  user.open("a.js", marked);
  expect(await user.ask(more)).toEqual({ reason });
  expect(complete).not.toHaveBeenCalled();
});

test("at rest an imported file joins the prompt, unless it is ignored or excluded; a secret file is never read", async () => {
  const backend = toyBackend();
  const warm = vi.spyOn(backend, "warm");
  const user = await readySession({ exclude: ["private.js"] }, { backend });
  user.host.write(".gitignore", "built.js");
  const names = ["shapes", "built", "private"];
  for (const name of names) user.host.write(`${name}.js`, `export function ${name}Area() {}\n`);
  user.open("main.js", `${names.map((name) => `import { ${name}Area } from "./${name}";\n`).join("")}`);
  await user.session.suggestions.rest();
  expect(warm.mock.calls.at(-1)[0].prompt.context.map(({ path }) => path)).toEqual(["shapes.js"]);
  warm.mockClear();
  user.open(".env", "KEY=");
  await user.session.suggestions.rest();
  expect(warm).not.toHaveBeenCalled();
});

test("an explicit request waits for the models, whatever the editor asks meanwhile", async () => {
  const user = openSession({ trigger: "manual" });
  user.open("a.js", "tota▮");
  const explicit = user.ask({ isExplicit: true });
  expect(await user.ask()).toEqual({ reason: "manual" });
  expect((await explicit).suggestion.text).toBe(LINE.slice(4));
});
