// Finds the project's files that a document imports, from the patterns of each language.
import { join, dirname, extname } from "pathe";

/** For each import, the paths in the project where it may be, the likeliest first. */
export function importedPaths(path: string, head: string): string[][] {
  const extension = extname(path);
  const rule = RULES.find(({ extensions }) => extensions.includes(extension));
  if (!rule) return [];
  const specifiers = [...head.matchAll(rule.pattern)].flatMap((match) => rule.specifiers?.(match) ?? match[1] ?? []);
  return [...new Set(specifiers)]
    .slice(0, MAX_IMPORTS)
    .map((specifier) =>
      rule.paths(specifier, dirname(path), extension).filter((found) => found !== path && !/^(\.\.|\/)/.test(found)),
    );
}

interface Rule {
  readonly extensions: readonly string[];
  readonly pattern: RegExp;
  readonly specifiers?: (match: RegExpMatchArray) => string[];
  paths(specifier: string, folder: string, extension: string): string[];
}

const RULES: readonly Rule[] = [
  {
    extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"],
    pattern: /\b(?:from|import|require)\s?\(?["'](\.[^"'\n]{0,200})["']/g,
    paths(specifier, folder, extension) {
      const stem = join(folder, specifier).replace(/\.[cm]?[jt]sx?$/, "");
      const endings = [...new Set([extension, ".ts", ".tsx", ".js", ".jsx", ".mjs"])];
      return [...endings.map((ending) => stem + ending), join(stem, "index.ts"), join(stem, "index.js")];
    },
  },
  {
    extensions: [".py", ".pyi", ".ipynb"],
    pattern: /^[ \t]*(?:from ([\w.]+) )?import \(?\s*([\w.][\w., ]*)/gm,
    specifiers([, module, names = ""]) {
      const imported = names.split(",").map((name) => name.trim().split(" ")[0] ?? "");
      if (module === undefined) return imported;
      // What is imported from a package may be a module itself.
      return [module, ...imported.slice(0, 3).map((name) => `${module.replace(/(?<=\w)$/, ".")}${name}`)];
    },
    paths(specifier, folder) {
      const dots = specifier.search(/[^.]|$/);
      const roots = dots > 0 ? [join(folder, "../".repeat(dots - 1))] : [...ancestors(folder), "src"];
      const stem = specifier.slice(dots).replaceAll(".", "/");
      return roots.flatMap((root) => [join(root, `${stem}.py`), join(root, stem, "__init__.py")]);
    },
  },
  {
    extensions: [".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m", ".mm", ".cu"],
    pattern: /^#\s?(?:include|import) "([^"\n]+)"/gm,
    paths: (specifier, folder) => [...ancestors(folder), "include"].map((root) => join(root, specifier)),
  },
  {
    extensions: [".rs"],
    pattern: /^(?:pub )?(?:mod |use (?:crate|super|self)::)(\w+)/gm,
    paths: (name, folder) =>
      ancestors(folder).flatMap((root) => [join(root, `${name}.rs`), join(root, name, "mod.rs")]),
  },
  {
    extensions: [".rb"],
    pattern: /^require_relative ["']([^"'\n]+)/gm,
    paths: (specifier, folder) => [join(folder, `${specifier}.rb`)],
  },
  {
    extensions: [".java", ".kt", ".scala"],
    pattern: /^import (?!javax?\.)([\w.]+)/gm,
    paths: (name, folder, extension) =>
      ancestors(folder)
        .filter((root) => /(^|\/)(java|kotlin|scala|src|\.)$/.test(root))
        .map((root) => join(root, name.replaceAll(".", "/") + extension)),
  },
];

function ancestors(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...ancestors(dirname(folder))];
}

const MAX_IMPORTS = 20;
