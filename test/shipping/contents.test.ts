// The manifest's back ends and the licence notices keep up with what is bundled.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { BACK_ENDS, backEndsFor } from "../../scripts/backEnds.mjs";
import { thirdPartyNotices } from "../../scripts/notices.mjs";
import { readJson } from "../../scripts/readJson.mjs";
import { scratchFolder } from "../fixtures/engine";

const scratch = scratchFolder();
const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");

test("an install pulls only back ends, at the library's version", () => {
  expect(manifest, "A bundled package belongs in devDependencies").not.toHaveProperty("dependencies");
  const names = Object.keys(BACK_ENDS).flatMap((target) => backEndsFor(target, { cuda: false }));
  expect(manifest.optionalDependencies).toEqual(
    Object.fromEntries(names.map((name) => [`@node-llama-cpp/${name}`, manifest.devDependencies["node-llama-cpp"]])),
  );
});

test("every package that a bundle names as a source has a notice", () => {
  const bundles = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((file) => /\.m?js$/.test(file));
  const code = bundles.map((file) => readFileSync(`dist/${file}`, "utf8")).join("\n");
  const folders = new Set(code.match(/(?<=^\/\/ )\S*node_modules\/(@[^/]+\/)?[^/]+/gm));
  expect(folders).toContain("node_modules/node-llama-cpp");
  const titles = [...folders].map((folder) => readJson(`${folder}/package.json`)).map((p) => `${p.name} ${p.version}`);
  expect(titles.filter((title) => !notices.includes(`\n${title}`))).toEqual([]);
});

test("scripts/nativeNotices.txt was written for the llama.cpp release that ships", () => {
  expect(notices).toContain(`\nllama.cpp ${readJson("dist/engine/llama/binariesGithubRelease.json").release},`);
});

test("a new package brings its licence text, unless none of its code is kept", () => {
  const metafile = bundleOf("@new/chart", { license: "ISC" }, { "LICENCE.md": "Chart terms", NOTICE: "Chart credits" });
  expect(thirdPartyNotices([metafile(1)])).toContain("@new/chart 1.0.0 (ISC)\n\nChart terms\n\nChart credits\n");
  expect(thirdPartyNotices([metafile(0)])).not.toContain("@new/chart");
});

test("a package with no licence at all stops the build", () => {
  expect(() => thirdPartyNotices([bundleOf("unlicensed", {}, {})(1)])).toThrow(/unlicensed .* states no licence/);
});

function bundleOf(name: string, fields: object, files: Record<string, string>) {
  const folder = scratch(`node_modules/${name}`).replaceAll("\\", "/");
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, JSON.stringify({ name, version: "1.0.0", ...fields }));
  for (const [file, text] of Object.entries(files)) writeFileSync(`${folder}/${file}`, text);
  return (bytesInOutput: number) => ({
    outputs: { "a.js": { inputs: { [`${folder}/index.js`]: { bytesInOutput } } } },
  });
}
