// What an example is generalised into: a way to rewrite a few lines, wherever it fits.
import QuickLRU from "quick-lru";
import { indentOf } from "../text/indentation";
import { copyOf, linesOf } from "../text/lines";
import { START } from "./pattern";
import { tokensOf } from "../text/codeTokens";

export interface Rule {
  /** Equal for rules that do the same. */
  readonly key: string;
  readonly kind: RuleKind;
  /** How many lines the rule matches at once. */
  readonly lineCount: number;
  /** Lines that hold none of these strings cannot fit. */
  readonly needles: readonly string[];
  /** How many letters and digits the rule matches literally. */
  readonly literalChars: number;
  /** For a rename, the two names. */
  readonly renames?: readonly [string, string];
  replacements(tokens: readonly string[]): TokenReplacement[];
}

/**
 * "respell" is a rename inside longer names and in other cases, "phrase" needs certain words nearby, "shape" fits whole
 * lines by their punctuation, and "argument" adds to a call as the user did.
 */
export type RuleKind = "rename" | "respell" | "phrase" | "shape" | "argument";

export interface TokenReplacement {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Tidy lines, with the indentation that they share taken off. */
export interface DedentedLines {
  readonly text: string;
  readonly indent: string;
  readonly tokens: readonly string[];
}

export function blockOf(text: string): DedentedLines {
  const known = blocks.get(text);
  if (known) return known;
  const copy = copyOf(text);
  const block = blockAt(copy, sharedIndent(copy));
  blocks.set(copy, block);
  return block;
}

/** Many rules try the same lines, key after key. */
const blocks = new QuickLRU<string, DedentedLines>({ maxSize: 1000 });

/** Takes `indent` off each line. A line that lacks the indent stays as it is. */
export function blockAt(text: string, indent: string): DedentedLines {
  const bare = linesOf(text).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return { text, indent, tokens: [START, ...tokensOf(bare.join(""))] };
}

/** Undefined where the rule does not fit. */
export function rewrite(rule: Rule, { text: old, indent, tokens }: DedentedLines): string | undefined {
  const replacements = rule.needles.some((needle) => old.includes(needle)) ? rule.replacements(tokens) : [];
  if (replacements.length === 0) return undefined;
  const pieces = replacements.map(
    ({ from, text }, i) => tokens.slice(replacements[i - 1]?.to ?? 0, from).join("") + text,
  );
  const bare = pieces.join("") + tokens.slice(replacements.at(-1)?.to).join("");
  const text = linesOf(bare)
    .map((line) => (line === "\n" ? line : indent + line))
    .join("");
  return text === old ? undefined : text;
}

function sharedIndent(text: string): string {
  const indents = linesOf(text).flatMap((line) => (line.trim() === "" ? [] : indentOf(line)));
  return indents.sort((a, b) => a.length - b.length)[0] ?? "";
}
