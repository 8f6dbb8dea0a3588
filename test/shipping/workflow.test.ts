// The GitHub workflows pass actionlint.
import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { condaEnvironment } from "../../scripts/condaTool";
import { run } from "./programs";

test("actionlint finds nothing wrong", async () => {
  const actionlint = path.join(await condaEnvironment("actionlint", "actionlint=1.7.12"), "bin", "actionlint");
  const workflows = readdirSync(".github/workflows").map((name) => `.github/workflows/${name}`);
  expect(workflows).not.toEqual([]);
  expect(await run(actionlint, workflows)).toEqual({ code: 0, stdout: "", stderr: "" });
});
