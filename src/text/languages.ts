// What the scanner and the filters know of each language: its comments, strings and file names.

export function languageOf(languageId: string): Language {
  return BY_ID.get(languageId) ?? DEFAULT;
}

/** The identifier for a line of a comment, a string or a fence, in which only brackets and quotes are known. */
export const LOOSE_TEXT = "loose-text";

/** How to write one line as a comment; `close` is empty where the line's end does that. */
export function lineComment(languageId: string): { open: string; close: string } {
  const { lineComments, blockComments } = languageOf(languageId);
  if (lineComments[0] !== undefined) return { open: lineComments[0], close: "" };
  const { open, close } = blockComments[0] ?? { open: "//", close: "" };
  return { open, close };
}

/** VS Code's language identifier for a file, by its name alone. */
export function languageOfPath(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
  const extension = name.includes(".") ? name.slice(name.lastIndexOf(".")) : "";
  return BY_FILE.get(name) ?? BY_FILE.get(extension) ?? "plaintext";
}

export interface Language {
  readonly lineComments: readonly string[];
  readonly blockComments: readonly Delimiters[];
  /** Tried in order, so `"""` comes before `"`. */
  readonly strings: readonly Delimiters[];
  /** `'` quotes one character; any other is a lifetime, a prime or a symbol. */
  readonly characterLiterals?: boolean;
  readonly regexLiterals?: boolean;
  readonly namedString?: NamedString;
  /** A backslash takes the meaning from a quote or bracket outside strings too. */
  readonly escapesInCode?: boolean;
  /** A comment starts only after whitespace, since `$#` and `url#part` are not comments. */
  readonly spaceBeforeComment?: boolean;
  /** Has `<tags>`, with free text between them. */
  readonly tags?: boolean;
  /** Sentences: indentation is not structure and fences are content. */
  readonly prose?: boolean;
  /** Tabs among spaces, or the reverse, are an error. */
  readonly strictIndent?: boolean;
  /** The indentation to use when the document shows none. */
  readonly indentUnit?: string;
}

export interface Delimiters {
  readonly open: string;
  readonly close: string;
  readonly multiline?: boolean;
  /** A backslash is an ordinary character. */
  readonly raw?: boolean;
  /** Openers, such as `${`, that start code inside the string. The code runs to the closer of the opener's bracket. */
  readonly interpolations?: readonly string[];
}

/** A string whose opener says what closes it, as a here-document's does. */
export interface NamedString {
  readonly firstCharacter: string;
  /** Must have the sticky flag. The string's name is the first group that matched. */
  readonly opener: RegExp;
  readonly closer: (name: string) => string;
}

const quote = (mark: string, rest?: Partial<Delimiters>): Delimiters => ({ open: mark, close: mark, ...rest });
const long = (mark: string, rest?: Partial<Delimiters>): Delimiters => quote(mark, { multiline: true, ...rest });
const verbatim = (open: string, close: string): Delimiters => ({ open, close, multiline: true, raw: true });

const DOUBLE = quote('"');
const SINGLE = quote("'");
const LONG_DOUBLE = long('"');
const LONG_SINGLE = long("'");
const LONG_RAW = verbatim("'", "'");
const TRIPLE = long('"""');
const TRIPLES = [TRIPLE, long("'''"), DOUBLE, SINGLE];
const SLASH_STAR = [verbatim("/*", "*/")];

const named = (firstCharacter: string, opener: RegExp, closer = (name: string) => name): NamedString => ({
  firstCharacter,
  opener,
  closer,
});
/** Where `<<` is also an operator, a name needs quotes, or capitals and no space before it. */
const HEREDOC = named("<", /<<[-~<]?(?: ?['"](\w{1,30})['"]|([A-Z][A-Z\d_]{1,30}))/y);
/** The look-behind rules out `$((1 << n))`, where `<<` is a shift. */
const SHELL_HEREDOC = named("<", /(?<!<|\(\([^)\n]{0,30})<<-? ?['"\\]?([A-Za-z_][\w-]{0,30})['"]?/y);

const BARE: Language = { lineComments: [], blockComments: [], strings: [DOUBLE, SINGLE] };
const DEFAULT: Language = { ...BARE, lineComments: ["//", "#"], blockComments: SLASH_STAR, spaceBeforeComment: true };
const SLASHES: Language = { ...BARE, lineComments: ["//"], blockComments: SLASH_STAR };
const C: Language = { ...SLASHES, strings: [TRIPLE, DOUBLE], characterLiterals: true };
const SCRIPT: Language = {
  ...SLASHES,
  strings: [DOUBLE, SINGLE, long("`", { interpolations: ["${"] })],
  regexLiterals: true,
};
const HASH: Language = { ...BARE, lineComments: ["#"] };
const CONFIG: Language = { ...HASH, spaceBeforeComment: true };
const DASHES: Language = { ...BARE, lineComments: ["--"] };
const ML: Language = {
  ...BARE,
  blockComments: [verbatim("(*", "*)")],
  strings: [LONG_DOUBLE],
  characterLiterals: true,
};
const MARKUP: Language = { ...BARE, blockComments: [verbatim("<!--", "-->")], tags: true };
const PROSE: Language = { ...BARE, strings: [verbatim("```", "```"), quote("`", { raw: true }), DOUBLE], prose: true };
const HASH_BRACE = long('"', { interpolations: ["#{"] });

/** A syntax, then the identifiers that share it, each with its extensions and whole file names. */
const TABLE: readonly (readonly [Language, Readonly<Record<string, string>>])[] = [
  [SCRIPT, { javascript: ".js .mjs .cjs", typescript: ".ts .mts .cts" }],
  [
    { ...SCRIPT, tags: true },
    { javascriptreact: ".jsx", typescriptreact: ".tsx" },
  ],
  [C, { c: ".c .h", java: ".java", kotlin: ".kt .kts", scala: ".scala", swift: ".swift", zig: ".zig" }],
  [C, { "objective-c": ".m", "objective-cpp": ".mm" }],
  [
    { ...C, namedString: named("R", /R"([\w"]{0,16})\(/y, (name) => `)${name}"`), strings: [DOUBLE] },
    { cpp: ".cpp .cc .cxx .hpp .hh .hxx", "cuda-cpp": ".cu .cuh" },
  ],
  [{ ...C, strings: [verbatim('"""', '"""'), verbatim('@"', '"'), verbatim('@$"', '"'), DOUBLE] }, { csharp: ".cs" }],
  [{ ...C, strings: [DOUBLE, verbatim("`", "`")], indentUnit: "\t" }, { go: ".go" }],
  [{ ...C, namedString: named("r", /r(#{0,8})"/y, (name) => `"${name}`), strings: [LONG_DOUBLE] }, { rust: ".rs" }],
  [
    { ...SLASHES, strings: TRIPLES },
    { dart: ".dart", groovy: ".groovy .gradle jenkinsfile" },
  ],
  [
    { ...SLASHES, lineComments: ["//", "# "], strings: [LONG_DOUBLE, LONG_SINGLE], namedString: HEREDOC, tags: true },
    { php: ".php" },
  ],
  [SLASHES, { json: ".json", jsonc: ".jsonc", jsonl: ".jsonl", proto: ".proto", solidity: ".sol" }],
  [
    { ...SLASHES, spaceBeforeComment: true },
    { scss: ".scss", less: ".less" },
  ],
  [{ ...BARE, blockComments: SLASH_STAR }, { css: ".css" }],
  [
    { ...HASH, strings: TRIPLES, strictIndent: true },
    { python: ".py .pyi .pyw", toml: ".toml", graphql: ".graphql .gql" },
  ],
  [
    { ...HASH, strings: [HASH_BRACE, LONG_SINGLE], regexLiterals: true, namedString: HEREDOC },
    { ruby: ".rb .rake gemfile rakefile" },
  ],
  [
    { ...HASH, strings: [TRIPLE, HASH_BRACE, SINGLE] },
    { elixir: ".ex .exs", coffeescript: ".coffee" },
  ],
  [
    { ...HASH, strings: [TRIPLE, LONG_DOUBLE], characterLiterals: true },
    { julia: ".jl", nim: ".nim" },
  ],
  [{ ...HASH, strings: [LONG_DOUBLE, LONG_SINGLE] }, { r: ".r" }],
  [{ ...CONFIG, strings: [LONG_DOUBLE], escapesInCode: true }, { tcl: ".tcl" }],
  [{ ...CONFIG, strings: [LONG_DOUBLE, LONG_SINGLE], regexLiterals: true, namedString: HEREDOC }, { perl: ".pl .pm" }],
  [
    {
      ...CONFIG,
      strings: [long('"', { interpolations: ["$(", "${"] }), LONG_RAW],
      namedString: SHELL_HEREDOC,
      escapesInCode: true,
    },
    { shellscript: ".sh .bash .zsh .bashrc .zshrc" },
  ],
  [
    {
      ...CONFIG,
      blockComments: [verbatim("<#", "#>")],
      strings: [verbatim('"', '"'), LONG_RAW],
    },
    { powershell: ".ps1 .psm1" },
  ],
  [
    { ...CONFIG, indentUnit: "  ", strictIndent: true },
    { yaml: ".yaml .yml", dockercompose: "", "github-actions-workflow": "" },
  ],
  [{ ...CONFIG, indentUnit: "\t", strictIndent: true }, { makefile: ".mk makefile gnumakefile" }],
  [CONFIG, { dockerfile: ".dockerfile dockerfile", properties: ".properties" }],
  [
    {
      ...CONFIG,
      blockComments: [verbatim("#[[", "]]"), verbatim("#[=", "=]")],
      strings: [LONG_DOUBLE],
      escapesInCode: true,
    },
    { cmake: ".cmake cmakelists.txt" },
  ],
  [{ ...DEFAULT, lineComments: ["#", "//"], namedString: HEREDOC }, { terraform: ".tf .hcl" }],
  [{ ...CONFIG, lineComments: [";", "#"] }, { ini: ".ini .cfg" }],
  [{ ...DASHES, blockComments: SLASH_STAR, strings: [LONG_RAW, DOUBLE] }, { sql: ".sql" }],
  [
    {
      ...DASHES,
      blockComments: [verbatim("--[[", "]]")],
      namedString: named("[", /\[(={0,8})\[/y, (name) => `]${name}]`),
    },
    { lua: ".lua" },
  ],
  [
    { ...ML, lineComments: ["--"], blockComments: [verbatim("{-", "-}")] },
    { haskell: ".hs", elm: ".elm" },
  ],
  [ML, { ocaml: ".ml .mli" }],
  [{ ...ML, lineComments: ["//"] }, { fsharp: ".fs .fsx" }],
  [
    { ...BARE, lineComments: [";"], strings: [LONG_DOUBLE] },
    { clojure: ".clj .cljs .edn", lisp: ".lisp .el", scheme: ".scm" },
  ],
  [
    { ...BARE, lineComments: ["%"] },
    { erlang: ".erl", matlab: "" },
  ],
  [{ ...BARE, lineComments: ["'"], strings: [quote('"', { raw: true })] }, { vb: ".vb" }],
  [{ ...BARE, lineComments: ["REM "], strings: [quote('"', { raw: true })] }, { bat: ".bat .cmd" }],
  [MARKUP, { html: ".html .htm", xml: ".xml .svg .xsd", vue: ".vue", svelte: ".svelte" }],
  [
    { ...PROSE, blockComments: MARKUP.blockComments },
    { markdown: ".md .markdown", mdx: ".mdx", quarto: ".qmd", rmd: ".rmd" },
  ],
  [{ ...PROSE, lineComments: ["%"], strings: [] }, { latex: ".tex" }],
  [{ ...BARE, strings: [...TRIPLES, quote("`")] }, { [LOOSE_TEXT]: "" }],
  [PROSE, { plaintext: ".txt", restructuredtext: ".rst", asciidoc: ".adoc", "git-commit": "commit_editmsg" }],
];

const ROWS = TABLE.flatMap(([language, ids]) => Object.entries(ids).map(([id, files]) => ({ id, language, files })));
const BY_ID = new Map(ROWS.map(({ id, language }) => [id, language]));
const BY_FILE = new Map(
  ROWS.flatMap(({ id, files }) => (files.match(/\S+/g) ?? []).map((file) => [file, id] as const)),
);
