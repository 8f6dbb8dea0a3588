// The languages that have syntax trees. The rest of what Draftline knows of each is in its file under queries/.

export interface SyntaxLanguage {
  /** Names the grammar's WebAssembly file. */
  readonly grammar: string;
  readonly queries: readonly string[];
  /** The files that can use each other's names. */
  readonly extensions: readonly string[];
  /** How an import names a file. Without it, a name that another file mentions is left to the language service. */
  readonly modules?: "paths" | "dotted";
  /** What a method calls its own object or class. */
  readonly self?: readonly string[];
  /** Words that can never be a name. */
  readonly reserved?: string;
  /** Names that exist without a definition. */
  readonly builtins?: string;
  /** Matches where a comment or a string refers to a name. It is tried on the name's line, with the name put as `«name»`. */
  readonly embedded?: RegExp;
  /** What stands before a parameter's name in its function's documentation. */
  readonly parameterTag?: RegExp;
  /** Whether a local variable may not have the name of one around it. */
  readonly forbidsShadowing?: boolean;
  /** What stands between an argument's name and its value. */
  readonly keywordSign?: string;
}

export function syntaxLanguageOf(languageId: string): SyntaxLanguage | undefined {
  return LANGUAGES.get(languageId);
}

const PARAM_TAG = /[@\\]param(?:\[[a-z,]{1,6}\])? {1,20}(?:\{(?!function\()[^\n]{0,200}\} {1,20})?\[?$/;
const C_WORDS = "break case const continue default do else enum for if return switch while true false";
const CLASS_WORDS = `${C_WORDS} catch class new null this throw try void`;
const NUMBER_TYPES = "char double float int long short";

const TYPESCRIPT: SyntaxLanguage = {
  grammar: "typescript",
  queries: ["typescript"],
  extensions: ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte", "astro"],
  modules: "paths",
  self: ["this"],
  reserved: `${CLASS_WORDS} arguments await debugger delete eval export extends finally function implements import in
    instanceof interface let package private protected public static super typeof undefined var with yield`,
  builtins: "alert document history location window any bigint boolean never number object string symbol unknown",
  embedded:
    /\{@link(?:code|plain)? «|@(?:type|param|returns?|throws) \{(?!function\()(?:[^}«]{0,200}[^\w.'"/}])?«\p{Lu}[^»]{0,200}»(?![?:])/u,
  parameterTag: PARAM_TAG,
};
/** This grammar also reads plain JavaScript. */
const TSX: SyntaxLanguage = { ...TYPESCRIPT, grammar: "tsx", queries: ["typescript", "jsx"] };

const JSON_DATA: SyntaxLanguage = { grammar: "typescript", queries: ["json"], extensions: ["json"] };

const CPP: SyntaxLanguage = {
  grammar: "cpp",
  queries: ["cpp"],
  extensions: ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inl", "m", "mm", "cu"],
  self: ["this"],
  reserved: `${CLASS_WORDS} ${NUMBER_TYPES} auto bool delete extern friend goto inline namespace nullptr operator private
    protected public register signed sizeof static struct template typedef typename union unsigned using virtual volatile`,
  builtins: `abs calloc cerr cin clog cout endl errno exit free malloc memcpy memset printf puts stderr stdin stdout strcmp
    strlen size_t`,
  parameterTag: PARAM_TAG,
};

const LANGUAGES = new Map<string, SyntaxLanguage>(
  Object.entries({
    typescript: TYPESCRIPT,
    typescriptreact: TSX,
    javascript: TSX,
    javascriptreact: TSX,
    json: JSON_DATA,
    jsonc: JSON_DATA,
    c: CPP,
    cpp: CPP,
    python: {
      grammar: "python",
      queries: ["python"],
      extensions: ["py", "pyi"],
      modules: "dotted",
      self: ["self", "cls"],
      reserved: `False None True and as assert async await break class continue def del elif else except finally for from
        global if import in is lambda nonlocal not or pass raise return try while with yield`,
      builtins: `abs all any bin bool bytearray bytes callable chr dict dir divmod enumerate eval exec filter float format
        frozenset getattr hasattr hash hex id input int isinstance issubclass iter len list map max min next object open ord
        pow print range repr reversed round set setattr slice sorted str sum super tuple type vars zip`,
      embedded: /["'[|, ]«/,
      keywordSign: "=",
    },
    go: {
      grammar: "go",
      queries: ["go"],
      extensions: ["go"],
      reserved: `break case chan const continue default defer else fallthrough for func go goto if import interface map
        package range return select struct switch type var true false nil _`,
      builtins: `any append bool byte cap clear close copy delete error float32 float64 int int32 int64 len make max min new
        panic print println recover rune string uint uint32 uint64`,
    },
    rust: {
      grammar: "rust",
      queries: ["rust"],
      extensions: ["rs"],
      self: ["self", "Self"],
      reserved: `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
        move mut pub ref return self Self static struct super trait true type unsafe use where while _`,
      builtins: "bool char drop f32 f64 i32 i64 str u8 u32 u64 usize",
      embedded: /[^{](?:\{\{){0,3}\{«[^»]{1,200}»[}:]|[:<>^.]«[^»]{1,200}»\$/,
    },
    java: {
      grammar: "java",
      queries: ["java"],
      extensions: ["java", "kt"],
      self: ["this"],
      reserved: `${CLASS_WORDS} ${NUMBER_TYPES} abstract assert boolean byte extends final finally implements import
        instanceof interface native package private protected public static super synchronized throws volatile`,
      forbidsShadowing: true,
      parameterTag: PARAM_TAG,
    },
    csharp: {
      grammar: "c-sharp",
      queries: ["c-sharp"],
      extensions: ["cs", "razor", "cshtml", "xaml"],
      self: ["this"],
      reserved: `${CLASS_WORDS} ${NUMBER_TYPES} abstract as base bool byte checked decimal delegate event finally fixed
        foreach in interface internal is lock namespace object operator out override params private protected public readonly
        ref sealed static string struct typeof using virtual`,
      forbidsShadowing: true,
      parameterTag: /<param(?:ref)? name="$/,
      keywordSign: ": ",
    },
    css: { grammar: "css", queries: ["css"], extensions: ["css", "scss", "less", "html", "vue", "svelte"] },
    ruby: { grammar: "ruby", queries: ["ruby"], extensions: ["rb"] },
    php: { grammar: "php", queries: ["php"], extensions: ["php"] },
    shellscript: { grammar: "bash", queries: ["bash"], extensions: ["sh"] },
  } satisfies Record<string, SyntaxLanguage>),
);
