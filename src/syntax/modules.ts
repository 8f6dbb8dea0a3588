// Says whether an import names a given file, by the rules of JavaScript's paths or Python's dotted names.
import { isBuiltin } from "node:module";
import { unescape } from "node:querystring";
import { basename, dirname, join } from "pathe";
import type { ParsedFile } from "./parsedFile";

/** "maybe" is for an import whose meaning depends on a build's or an interpreter's settings. */
export type Verdict = "yes" | "no" | "maybe";

export class Modules {
  private readonly packages: Set<string>;

  /** `uris` are all the project's files of the language. */
  constructor(uris: readonly string[]) {
    const locations = uris.map(locationOf);
    this.packages = new Set(locations.filter((each) => basename(each) === "__init__.py").map((each) => dirname(each)));
  }

  names(importer: ParsedFile, specifier: string, target: ParsedFile): Verdict {
    const folder = dirname(locationOf(importer.file.uri));
    const module = moduleAt(locationOf(target.file.uri));
    if (importer === target) return "no";
    if (importer.language.modules === "dotted") return this.namesDotted(folder, specifier, module);
    if (specifier.startsWith(".")) return moduleAt(join(folder, specifier)) === module ? "yes" : "no";
    return isBuiltin(specifier) ? "no" : "maybe";
  }

  private namesDotted(folder: string, specifier: string, module: string): Verdict {
    const dots = specifier.search(/[^.]|$/);
    const path = specifier.slice(dots).replaceAll(".", "/");
    if (dots > 0) return moduleAt(join(folder, "../".repeat(dots - 1), path)) === module ? "yes" : "no";
    if (!module.endsWith(`/${path}`)) return "no";
    const root = module.slice(0, -path.length - 1);
    // A package's own folder is searched only when one of its files is run as a script.
    if (this.packages.has(root)) return root === folder ? "maybe" : "no";
    return `${folder}/`.startsWith(`${root}/`) || this.packages.has(join(root, path.split("/")[0] ?? ""))
      ? "yes"
      : "maybe";
  }
}

/** The last part of the name by which a file is imported. */
export function moduleNameOf({ file }: ParsedFile): string {
  return basename(moduleAt(locationOf(file.uri)));
}

function locationOf(uri: string): string {
  return join("/", unescape(uri));
}

function moduleAt(location: string): string {
  return location.replace(/(?:\.d)?\.(?:[cm]?[jt]sx?|pyi?)$/, "").replace(/\/(?:index|__init__)?$/, "");
}
