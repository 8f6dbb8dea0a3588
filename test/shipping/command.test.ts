// The `draftline` command installs outside the checkout and runs there, from a tarball and from a git URL.
import { cpSync, existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { scratchFolder } from "../fixtures/engine";
import { COMPLETION, completeWith, succeed } from "./programs";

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

  test("installs a command that completes", async () => {
    expect(await completeWith([await install(tarball, scratch("from-tarball"))], scratch())).toBe(COMPLETION);
  });

  test("brings another system's back end when installed there, and no other package", async () => {
    const flags = ["--prefix", scratch("mac"), "--os=darwin", "--cpu=x64", "--prefer-offline"];
    await succeed("npm", ["install", ...flags, tarball], { cwd: scratch() });
    const packages = (folder) => readdirSync(scratch(`mac/node_modules/${folder}`)).filter((name) => name[0] !== ".");
    expect(packages("")).toEqual(["@node-llama-cpp", "draftline"]);
    expect(packages("@node-llama-cpp")).toEqual(["mac-x64"]);
  });
});

test("a git URL installs a command that completes", async () => {
  // A repository of the working tree, so that what is not yet committed is tested too.
  const repository = scratch("repository");
  const files = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter(existsSync)) cpSync(file, path.join(repository, file));
  const git = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Test"]]) {
    await succeed("git", [...git, ...args], { cwd: repository });
  }
  const command = await install(`git+${pathToFileURL(repository)}`, scratch("from-git"));
  expect(await completeWith([command], scratch())).toBe(COMPLETION);
  expect(await succeed(command, ["--version"])).toBe(`${manifest.version}\n`);
});

/** Returns the installed command. */
async function install(source: string, prefix: string): Promise<string> {
  await succeed("npm", ["install", "--global", "--prefix", prefix, "--prefer-offline", source], { cwd: scratch() });
  return path.join(prefix, process.platform === "win32" ? "draftline.cmd" : "bin/draftline");
}
