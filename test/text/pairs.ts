// Pairs the brackets and quotes of a whole file. It judges src/text, so it shares nothing with it, and may look ahead.

/** From the first character of the opener to the last of the closer. */
export interface Pair {
  readonly start: number;
  readonly end: number;
  readonly opener: string;
  readonly closer: string;
  /** Stands within one line of a comment, a string or prose: the editor closes it, but no compiler minds it. */
  readonly loose: boolean;
}

export function pairsOf(text: string, languageId: string): Pair[] {
  const literals = LITERALS.find(([ids]) => ids.split(" ").includes(languageId))?.[1] ?? [DOUBLE, SINGLE];
  const isProse = literals.includes(FENCE) || literals.includes(MARKUP_COMMENT);
  return pair(text, 0, text.length, isProse ? [...literals, ...LOOSE] : literals, isProse, true).sort(
    (a, b) => a.start - b.start,
  );
}

function pair(text: string, from: number, to: number, literals: RegExp[], loose: boolean, top: boolean): Pair[] {
  const pairs: Pair[] = [];
  let open: number[] = [];
  for (let index = from; index < to; index++) {
    const character = text.charAt(index);
    if (loose && character === "\n") open = [];
    if (/[\w\s]/.test(character)) continue;
    const match = literalAt(text, index, to, literals);
    if (match) {
      const { opener = "", closer = "" } = match.groups ?? {};
      const end = index + match[0].length;
      const isLoose = loose && !match[0].includes("\n");
      if (closer !== "") pairs.push({ start: index, end, opener, closer, loose: isLoose });
      if (top && opener !== "")
        pairs.push(...pair(text, index + opener.length, end - closer.length, LOOSE, true, false));
      index = end - 1;
    } else if (character === "\\") index++;
    else if ("([{".includes(character)) open.push(index);
    else if (["()", "[]", "{}"].includes(text.charAt(open.at(-1) ?? -1) + character)) {
      const start = open.pop() ?? 0;
      pairs.push({ start, end: index + 1, opener: text.charAt(start), closer: character, loose });
    }
  }
  return pairs;
}

function literalAt(text: string, index: number, to: number, literals: RegExp[]): RegExpExecArray | undefined {
  for (const literal of literals) {
    literal.lastIndex = index;
    const match = literal.exec(text);
    if (match && literal.lastIndex <= to) return match;
  }
  return undefined;
}

const DOUBLE = /(?<opener>")(?:[^"\\\n]|\\[^])*(?<closer>")/y;
const SINGLE = /(?<opener>')(?:[^'\\\n]|\\[^])*(?<closer>')/y;
const WRAPPED = [/(?<opener>")(?:[^"\\]|\\[^])*(?<closer>")/y, /(?<opener>')(?:[^'\\]|\\[^])*(?<closer>')/y] as const;
const VERBATIM = /(?<opener>')[^']*(?<closer>')/y;
const CHARACTER = /(?<opener>')(?:[^'\\\n]|\\.[^'\n]{0,8})(?<closer>')/uy;
const TRIPLE = /(?<opener>"""|''')(?:[^\\]|\\[^])*?(?<closer>\k<opener>)/y;
const TEMPLATE = /(?<opener>`)(?:[^`\\$]|\\[^]|\$(?!\{)|\$\{(?:[^`}]|`[^`]*`)*\})*(?<closer>`)/y;
const BACKTICKS = /(?<opener>`)[^`]*(?<closer>`)/y;
const RAW = /(?<=\b[rR])(?:(?<opener>#"|"\w{0,16}\()[^]*?(?<closer>"#|\)\w{0,16}"))/y;
const REGEX = /(?<=[(,=:!&|?~] ?|return |\n\s{0,40})\/(?![/*])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const HEREDOC = /(?<opener><<[-~<]? ?["'\\]?(?<name>[A-Za-z_]\w+)\b)[^]*?\n[ \t]{0,40}(?<closer>\k<name>)(?=[;,)]*\n)/y;
const SLASHES = /(?<opener>\/\/).*/y;
const STARS = /(?<opener>\/\*)[^]*?(?<closer>\*\/)/y;
const HASH = /(?<![^\s;])(?<opener>#).*/y;
const DASHES = /(?<opener>--).*/y;
const LONG_BRACKETS = /(?<opener>(?:--)?\[\[)[^]*?(?<closer>\]\])/y;
const POD = /(?<=\n)(?<opener>=[a-z])[^]*?(?:\n=cut|$)/y;
const FENCE = /(?<opener>```)[^]*?(?<closer>```)/y;
const MARKUP_COMMENT = /(?<opener><!--)[^]*?(?<closer>-->)/y;
const LOOSE = [/(?<![\w`])(?<opener>["'`])(?:(?!\k<opener>)[^\\\n]|\\.)*(?<closer>\k<opener>)(?!\w)/y];

const LITERALS: [languageIds: string, literals: RegExp[]][] = [
  ["javascript typescript javascriptreact typescriptreact", [SLASHES, STARS, DOUBLE, SINGLE, TEMPLATE, REGEX]],
  ["c cpp cuda-cpp objective-c java kotlin swift csharp", [SLASHES, STARS, RAW, TRIPLE, DOUBLE, CHARACTER]],
  ["go", [SLASHES, STARS, DOUBLE, CHARACTER, BACKTICKS]],
  ["rust", [SLASHES, STARS, RAW, WRAPPED[0], CHARACTER]],
  ["json jsonc css scss less", [STARS, DOUBLE, SINGLE]],
  ["python toml", [HASH, TRIPLE, DOUBLE, SINGLE]],
  ["ruby perl", [HASH, POD, HEREDOC, REGEX, DOUBLE, SINGLE]],
  ["php", [SLASHES, STARS, HASH, HEREDOC, ...WRAPPED]],
  ["shellscript", [HASH, HEREDOC, WRAPPED[0], VERBATIM]],
  ["cmake", [HASH, WRAPPED[0]]],
  ["tcl", [HASH, DOUBLE]],
  ["yaml makefile dockerfile", [HASH, ...LOOSE]],
  ["sql", [DASHES, STARS, VERBATIM, DOUBLE]],
  ["lua", [LONG_BRACKETS, DASHES, DOUBLE, SINGLE]],
  ["html xml vue svelte", [MARKUP_COMMENT]],
  ["markdown", [FENCE]],
];
