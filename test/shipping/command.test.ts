// The `draftline` command installs outside the checkout and runs there, from a tarball.
import { readdirSync, realpathSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { scratchFolder } from "../fixtures/engine";
import { nextEditIn, serving } from "../lsp/serving";
import { COMPLETION, completeWith, install, succeed } from "./programs";

const scratch = scratchFolder();

describe("the tarball", () => {
  let tarball: string;
  let files: string[];
  beforeAll(async () => {
    const [packed] = JSON.parse(await succeed("npm", ["pack", "--json", "--pack-destination", scratch()]));
    tarball = scratch(packed.filename);
    files = packed.files.map((file) => file.path);
  });

  test("holds the bundles and the notices, and nothing of this platform", () => {
    expect(files.filter((file) => !file.startsWith("dist/"))).toEqual(["LICENSE", "README.md", "package.json"]);
    expect(files).toContain("dist/THIRD-PARTY-NOTICES.txt");
    expect(files.filter((file) => /\/bins\/|\.map$/.test(file))).toEqual([]);
  });

  test("installs a command that completes, and whose language server renames", async () => {
    const cli = await install(tarball, scratch("from-tarball"));
    expect(await completeWith([cli], scratch())).toBe(COMPLETION);
    const client = await serving(undefined, { cli: realpathSync(cli) });
    await expect.poll(() => client.status()?.kind, { timeout: 30_000 }).toBe("ready");
    const file = client.open("a.go", "func f(a int) int { return a }\n");
    file.edit(7, 8, "b");
    expect((await nextEditIn(file, "renames 1 use")).command).toBe("draftline.takeNextEdit");
  });

  test("brings another system's back end when installed there, and no other package", async () => {
    const flags = ["--prefix", scratch("mac"), "--os=darwin", "--cpu=x64", "--prefer-offline"];
    await succeed("npm", ["install", ...flags, tarball], { cwd: scratch() });
    const packages = (folder) => readdirSync(scratch(`mac/node_modules/${folder}`)).filter((name) => name[0] !== ".");
    expect(packages("")).toEqual(["@node-llama-cpp", "draftline"]);
    // The back end for Apple silicon declares x64 too, for a Node that runs under Rosetta.
    expect(packages("@node-llama-cpp").filter((name) => name !== "mac-arm64-metal")).toEqual(["mac-x64"]);
  });
});
