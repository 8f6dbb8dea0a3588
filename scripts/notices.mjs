// Writes the licence notices of the packages that esbuild put in the bundles, and of the native code.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { readJson } from "./readJson.mjs";

export function thirdPartyNotices(metafiles) {
  // Keyed by title, since one version of a package can be installed in several places.
  const packages = new Map(bundledPackages(metafiles).map(packageNotice));
  const sections = [...packages.keys()].sort().map((title) => `${title}\n\n${packages.get(title)}`);
  const native = readText(new URL("nativeNotices.txt", import.meta.url));
  return `${[INTRODUCTION, ...sections, native].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}

const INTRODUCTION = "Draftline includes the software below: first the JavaScript packages, then the native code.";

function bundledPackages(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return [...new Set(folders)];
}

function packageNotice(folder) {
  const { name, version, license, author } = readJson(path.join(folder, "package.json"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third.?party)/i.test(entry.name))
    .map((entry) => readText(path.join(folder, entry.name)));
  const hasLicenceName = typeof license === "string";
  if (texts.length === 0 && !hasLicenceName) {
    throw new Error(`${name} is bundled but states no licence, so it cannot be shipped. Use another package.`);
  }
  const credit = author ? ` Its author is ${author.name ?? author}.` : "";
  const text = texts.join("\n\n") || `The package names this licence and includes no text of it.${credit}`;
  return [`${name} ${version}${hasLicenceName ? ` (${license})` : ""}`, text];
}

function readText(file) {
  return readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim();
}
