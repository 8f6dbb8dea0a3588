// Neovim beside a VS Code window.
import path from "node:path";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../../scripts/vsix";
import { startNeovim } from "../fixtures/neovim";
import { processesWith } from "../fixtures/processes";
import { enginePids } from "./harness/engineProcess";
import { scenario } from "./harness/scenario";
import { bringUpSum, SUM, useScriptedModel } from "./harness/scriptedModel";

scenario.runIf(process.platform === "linux")(
  "they share one engine, which ends when both have",
  async ({ workbench }) => {
    const { root, workspace } = workbench.profile;
    const model = await useScriptedModel(workbench);
    await bringUpSum(workbench);
    const [pid] = enginePids(workbench.profile);
    const engines = () =>
      [root, PROJECT_ROOT].flatMap((each) => processesWith(each)).filter(({ kind }) => kind === "engine");

    const flags = ["--model", model, "--draft-model", model, "--gpu", "off"];
    const cmd = [process.execPath, path.join(PROJECT_ROOT, "dist/cli.mjs"), "lsp", ...flags].map(
      (word) => `[[${word}]]`,
    );
    const config = `vim.lsp.config('draftline', { cmd = { ${cmd} }, settings = { draftline = { latencyBudgetMs = 30000 } } })`;
    const nvim = await startNeovim(workspace, config, {
      DRAFTLINE_HOME: path.join(root, "home"),
      XDG_RUNTIME_DIR: root,
    });
    async function suggestsIn(name: string) {
      await nvim.keys(`<Esc>:edit! ${name}<CR>`);
      await expect.poll(() => nvim.lua('vim.fn.expand("%") .. #vim.lsp.get_clients({ bufnr = 0 })')).toBe(`${name}1`);
      await nvim.keys("i  return");
      await expect.poll(nvim.ghostText).toBe(SUM);
      expect(engines()).toMatchObject([{ pid }]);
    }
    await suggestsIn("one.js");
    await workbench.configure({ "draftline.enabled": false });
    await expect.poll(() => workbench.status()).toMatch(/off$/);
    await suggestsIn("two.js");
    await nvim.quit();
    await expect.poll(() => processesWith(root).filter(({ kind }) => kind !== "other")).toEqual([]);
    expect(engines()).toEqual([]);
  },
);
