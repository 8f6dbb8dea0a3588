// Next edits with real keys: the drawing, Tab, the jump, Escape and undo.
import { expect } from "vitest";
import { CART } from "../nextEdit/cases";
import { scenario } from "./harness/scenario";
import { useScriptedModel } from "./harness/scriptedModel";

const IN_PLACE = ["-sum", "+total", "+Tab to apply"];
// The editor's list of words opens at a time of its own. The last scenario has it.
const NO_LIST = { "editor.wordBasedSuggestions": "off" };
const SILENT = { chains: [["a", "<|endoftext|>"]], settings: NO_LIST };

/** Types over the word that ends at the cursor. */
async function renameTo(workbench, name: string) {
  await workbench.press("ControlOrMeta+Shift+ArrowLeft");
  await workbench.type(name);
}

/** The editor's list holds the words of the moment when it opens, so it opens at the first letter. */
async function renameUnderList(workbench, name: string, listed: string) {
  await renameTo(workbench, name[0]);
  await workbench.suggestList.getByText(listed).first().waitFor();
  await workbench.type(name.slice(1));
}

scenario("a rename is drawn in place, quick Tabs finish it, and one undo takes back one", async ({ workbench }) => {
  await useScriptedModel(workbench, SILENT);
  // The window's counts include earlier scenarios.
  const counts = async () => /Next edits that you took: (\d+) of (\d+)/.exec(await workbench.tooltip()).slice(1);
  const before = await counts();
  const text = CART.replaceAll("\n", "\r\n");
  await workbench.open("cart.js", text.replace("let sum", "let sum▮"));
  await renameTo(workbench, "total");
  await expect.poll(() => workbench.drawing()).toEqual(IN_PLACE);
  await workbench.picture("next-edit");
  for (let left = 3; left > 0; left--) await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe(CART.replaceAll("sum", "total"));
  await expect.poll(() => workbench.drawing()).toEqual([]);
  await workbench.press("ControlOrMeta+Z");
  expect(await workbench.save("cart.js")).toBe(text.replaceAll("sum", "total").replace("round(total", "round(sum"));
  expect(await workbench.drawing()).toEqual([]);
  expect((await counts()).map((count, i) => count - before[i])).toEqual([3, 3]);
});

scenario("Tab jumps down the file and into another, and after Escape it indents", async ({ workbench }) => {
  await useScriptedModel(workbench, { ...SILENT, settings: { ...NO_LIST, "workbench.editor.enablePreview": false } });
  await workbench.open("page.py", "from users import fetch\n\nshow(fetch(7))\n");
  const library = `def fetch(id):\n    return id\n${"\n".repeat(80)}print(fetch(1))\n`;
  await workbench.open("users.py", library.replace("fetch", "fetch▮"));
  await renameTo(workbench, "load");
  for (const hint of ["+Tab to jump to line 83 ↓", "+Tab to jump to line 1 of page.py"]) {
    await expect.poll(() => workbench.drawing()).toEqual([hint]);
    await workbench.picture("next-edit-jump");
    await workbench.press("Tab");
    await expect.poll(() => workbench.drawing()).toEqual(["-fetch", "+load", "+Tab to apply"]);
    await workbench.press("Tab");
  }
  await expect.poll(() => workbench.text()).toBe("from users import load\n\nshow(fetch(7))\n");
  await expect.poll(() => workbench.drawing()).toContain("-fetch");
  await workbench.press("Escape");
  await expect.poll(() => workbench.drawing()).toEqual([]);
  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toMatch(/load +\n/);
  expect(await workbench.save("page.py")).toMatch(/^from users import load[ \t]+\n\nshow\(fetch\(7\)\)\n$/);
  expect(await workbench.whyNoSuggestion()).toContain("No next edit:");
});

scenario("Tab right after a letter takes the edit that follows from that letter", async ({ workbench }) => {
  await useScriptedModel(workbench, SILENT);
  await workbench.open("quick.py", "def fetch▮(id):\n    return id\n\nprint(fetch(1))\n");
  await renameTo(workbench, "loa");
  await expect.poll(() => workbench.drawing()).toContain("+loa");
  // The first search after a save is the slowest to answer, so Tab comes while there is no prediction.
  await workbench.save("quick.py");
  await workbench.glance();
  await workbench.page.keyboard.press("d", { delay: 50 });
  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe("def load(id):\n    return id\n\nprint(load(1))\n");
});

scenario("a quick second Tab goes on to another file", async ({ workbench }) => {
  await useScriptedModel(workbench, { ...SILENT, settings: { ...NO_LIST, "workbench.editor.enablePreview": false } });
  await workbench.open("app.py", "from store import save\n");
  await workbench.open("store.py", "def save▮(id):\n    return id\n\nsave(1)\n");
  await renameTo(workbench, "keep");
  await expect.poll(() => workbench.drawing()).toContain("+keep");
  for (let left = 3; left > 0; left--) await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe("from store import keep\n");
  await workbench.goTo("store.py", 1, 1);
  expect(await workbench.text()).toBe("def keep(id):\n    return id\n\nkeep(1)\n");
});

scenario("the IntelliSense list and ghost text keep Tab, and a reload predicts nothing", async ({ workbench }) => {
  await useScriptedModel(workbench, { chains: [["t", " paid", "Up", "<|endoftext|>"]] });
  await workbench.open("list.py", "# quantity\nprice▮ = 1\nprint(price)\n");
  await renameUnderList(workbench, "quan", "quantity");
  await expect.poll(() => workbench.drawing()).toEqual(["-price", "+quan"]);
  await workbench.press("Tab");
  await expect.poll(() => workbench.drawing()).toContain("+quantity");
  expect(await workbench.text()).toBe("# quantity\nquantity = 1\nprint(price)\n");

  await workbench.open("typed.py", "# wage\nprice▮ = 1\nprint(price)\n");
  await renameUnderList(workbench, "wage", "wage");
  await expect.poll(() => workbench.drawing()).toContain("+wage");
  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe("# wage\nwage = 1\nprint(wage)\n");

  await workbench.open("ghost.js", "let sum▮\nrun(sum);\n");
  await renameTo(workbench, "paid");
  await expect.poll(() => workbench.ghostText()).toBe("Up");
  await expect.poll(() => workbench.drawing()).toEqual(["-sum", "+paid"]);
  await workbench.picture("next-edit-beside-grey-text");
  await workbench.press("Tab");
  await expect.poll(() => workbench.drawing()).toContain("+paidUp");
  expect(await workbench.text()).toBe("let paidUp\nrun(sum);\n");

  await workbench.open("branch.js", CART.replace("let sum", "let sum▮"));
  await workbench.write("branch.js", CART.replace("let sum", "let sums"));
  await expect.poll(() => workbench.text()).toContain("let sums");
  expect(await workbench.whyNoSuggestion()).toContain("No next edit: The last change was an undo, a reload");
  expect(await workbench.drawing()).toEqual([]);
});

scenario("Escape on grey text gives Tab to the next edit beside it", async ({ workbench }) => {
  await useScriptedModel(workbench, { chains: [["t", " paid", "Up", "<|endoftext|>"]], settings: NO_LIST });
  await workbench.open("both.py", "let sum▮\nrun(sum)\n");
  await renameTo(workbench, "paid");
  await expect.poll(() => workbench.ghostText()).toBe("Up");
  await workbench.glance();
  await workbench.press("Escape");
  await expect.poll(() => workbench.drawing()).toEqual(["-sum", "+paid", "+Tab to apply"]);
  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe("let paid\nrun(paid)\n");
});

scenario("Down, Home and Tab indent the line that an edit is offered for", async ({ workbench }) => {
  await useScriptedModel(workbench, SILENT);
  await workbench.open("indent.txt.py", "money▮ = 0\nmoney += items[0]\n");
  await renameTo(workbench, "cash");
  await expect.poll(() => workbench.drawing()).toContain("+Tab to apply");
  for (const key of ["ArrowDown", "Home", "Tab"]) await workbench.press(key);
  await expect.poll(() => workbench.text()).toBe("cash = 0\n    money += items[0]\n");
});

scenario("slow Tabs finish a rename, and no grey text gets between them", async ({ workbench }) => {
  const chains = [["\n", "size", " = len(values)", "<|endoftext|>"]];
  await useScriptedModel(workbench, { chains, settings: NO_LIST });
  await workbench.open("slow.py", "for count▮ in a: pass\ncount += 1\nprint(count)\n");
  await renameTo(workbench, "size");
  for (let left = 2; left > 0; left--) {
    await expect.poll(() => workbench.drawing()).toContain("+Tab to apply");
    await workbench.press("Tab");
    await workbench.glance();
    await workbench.glance();
    expect(await workbench.ghostText()).toBe("");
  }
  expect(await workbench.text()).toBe("for size in a: pass\nsize += 1\nprint(size)\n");
});

scenario("a rename still fits after the line ends have been changed", async ({ workbench }) => {
  await useScriptedModel(workbench, SILENT);
  await workbench.open("ends.js", CART.replaceAll("\n", "\r\n").replace("let sum", "let sum▮"));
  await workbench.command("Change End of Line Sequence");
  await workbench.choose("LF");
  await workbench.waitForEditor();
  await renameTo(workbench, "total");
  await expect.poll(() => workbench.drawing()).toEqual(IN_PLACE);
  for (let left = 3; left > 0; left--) await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toBe(CART.replaceAll("sum", "total"));
});
