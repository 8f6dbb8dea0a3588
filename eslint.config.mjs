// Lint rules, including which folder of src/ may import what (docs/architecture.md has the reasons).
import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import regexp from "eslint-plugin-regexp";
import globals from "globals";
import tseslint from "typescript-eslint";

const BASE = ["protocol", "metrics", "text"];
const EDITOR = [...BASE, "completion", "generation", "storage", "service", "editor", "node", "vscode"];

// Besides itself, each part may import these folders, Node's own modules ("node") and the two guarded packages.
const MAY_IMPORT = {
  protocol: [],
  metrics: ["protocol"],
  text: ["protocol"],
  decoding: BASE,
  completion: BASE,
  generation: BASE,
  storage: ["protocol", "metrics", "node"],
  engine: [...BASE, "decoding", "node", "node-llama-cpp"],
  service: [...BASE, "storage", "node"],
  editor: EDITOR,
  extension: EDITOR,
  webview: ["protocol", "metrics"],
  cli: [...BASE, "completion", "generation", "storage", "service", "node"],
};

const PACKAGE_PATTERNS = {
  node: `^(node:.*|${builtinModules.join("|")})$`,
  vscode: "^vscode$",
  "node-llama-cpp": "^@?node-llama-cpp(/|$)",
};

function importRules([part, allowed]) {
  const [files, pathToSrc] = part === "extension" ? ["src/extension.ts", "\\./"] : [`src/${part}/**`, "(\\.\\./)+"];
  const patterns = [...Object.keys(MAY_IMPORT), ...Object.keys(PACKAGE_PATTERNS)]
    .filter((name) => name !== part && !allowed.includes(name))
    .map((name) => ({
      regex: PACKAGE_PATTERNS[name] ?? `^${pathToSrc}${name}(/|$)`,
      message: `src/${part} may not import ${name}. See docs/architecture.md.`,
    }));
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  globalIgnores(["dist/", "media/", ".vscode-test/"]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }], // Vitest's fixtures require the pattern.
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["src/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      // It reports assertions that tsc needs, and its fix then breaks the build.
      "@typescript-eslint/no-unnecessary-type-assertion": "off",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    // An expression that is slower than linear on some text can freeze the extension host.
    plugins: { regexp },
    rules: {
      "regexp/no-super-linear-backtracking": ["error", { report: "potential" }],
      "regexp/no-super-linear-move": ["error", { report: "potential" }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "[callee.name='RegExp']",
          message: "Lint cannot check the time of a built expression. Use a literal.",
        },
      ],
    },
  },
  {
    files: ["src/webview/**/*.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Model and language names must stay text. Build nodes with `element`.",
        })),
      ],
    },
  },
  Object.entries(MAY_IMPORT).map(importRules),
);
