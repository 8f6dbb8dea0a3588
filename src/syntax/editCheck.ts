// Judges a proposed edit by the trees before and after it: whether it breaks code, and whether it is like its examples.
import { textWith, type Replacement, type Span } from "../protocol/edits";
import { isWord, tokensOf } from "../text/codeTokens";
import { linesAround } from "../text/lines";
import { bindingsOf } from "./bindings";
import { isMarked, type Occurrence } from "./occurrences";
import { errorCount, holds, isComment, lineageOf, spanOf, type Node, type ParsedFile } from "./parsedFile";
import type { Parsers } from "./parser";

export interface EditQuestion {
  readonly change: Replacement;
  /** What the examples in the same file wrote. Empty for a model's own edit. */
  readonly examples: readonly Span[];
  /** Whether an example lies in another file, and so outside every block of this one. */
  readonly hasExampleElsewhere: boolean;
}

export type Objection = "syntax" | "names" | "kind" | "block";

export async function objectionTo(
  before: ParsedFile,
  question: EditQuestion,
  parsers: Parsers,
): Promise<Objection | undefined> {
  const { change, examples, hasExampleElsewhere } = question;
  const [example] = examples;
  if (example && !hasExampleElsewhere && !holds(blockAround(before, examples), change)) return "block";
  // One function's new parameter says nothing about the next function's.
  if (example && examples.length === 1 && !hasExampleElsewhere && kindAt(before, example) === "parameters")
    return "kind";
  const after = await parsedWith(before, [change], parsers);
  const written = { start: change.start, end: change.start + change.text.length };
  if (errorCount(after.root) > errorCount(before.root)) return "syntax";
  if (example && !examples.some((each) => kindAt(before, each) === kindAt(after, written))) return "kind";
  if (invalidCount(after) > invalidCount(before)) return "syntax";
  return orphansName(before, after, change) || renamesNamesake(before, question) ? "names" : undefined;
}

/** What the grammar accepts and the language does not. */
function invalidCount(parsed: ParsedFile): number {
  const isInPlainFunction = (node: Node): boolean =>
    parsed.nearest(node, "function")?.children.every((child) => child?.text !== "async") ?? false;
  const isConstant = ({ text, startIndex }: Node): boolean => {
    const bindings = bindingsOf(parsed, text);
    const use = bindings.at(startIndex);
    return (use && bindings.of(use)?.definitions.some((each) => isMarked(each, "constant"))) ?? false;
  };
  const awaits = parsed.all("await").filter(isInPlainFunction);
  return parsed.all("invalid").length + awaits.length + parsed.all("reassigned").filter(isConstant).length;
}

/** After the user has renamed a definition, an old name that is still defined belongs to another variable. */
function renamesNamesake(parsed: ParsedFile, { change, examples }: EditQuestion): boolean {
  const occurrenceAt = (span: Span): Occurrence | undefined => {
    const node = parsed.nodeAt(span);
    return parsed.is(node, "name") ? bindingsOf(parsed, node.text).at(node.startIndex) : undefined;
  };
  const replaced = occurrenceAt(change);
  const isBound = replaced && !replaced.definition && bindingsOf(parsed, replaced.node.text).of(replaced) !== undefined;
  return isBound === true && examples.some((example) => occurrenceAt(example)?.definition);
}

/** Whether the examples stand at the file's top level, or in several of its blocks. Only then do they carry to other files. */
export function spansFile(parsed: ParsedFile, examples: readonly Span[]): boolean {
  return blockAround(parsed, examples).id === parsed.root.id;
}

/** Whether the changes only add imports, or make a function `async`. */
export async function kindOfFix(
  before: ParsedFile,
  changes: readonly Replacement[],
  parsers: Parsers,
): Promise<"import" | "async" | undefined> {
  const after = await parsedWith(before, changes, parsers);
  if (errorCount(after.root) > errorCount(before.root)) return undefined;
  const asyncCount = ({ root }: ParsedFile): number =>
    root.descendantsOfType(["async", "modifier"]).filter((node) => node?.text === "async").length;
  const withoutImports = (parsed: ParsedFile): string =>
    textWith(
      parsed.file.text,
      parsed.all("import.statement").map((node) => ({ ...spanOf(node), text: "" })),
    ).replace(/\s/g, "");
  const grows = after.file.text.length > before.file.text.length;
  if (grows && withoutImports(after) === withoutImports(before)) return "import";
  return asyncCount(after) > asyncCount(before) && after.all("function").length === before.all("function").length
    ? "async"
    : undefined;
}

async function parsedWith(
  { file }: ParsedFile,
  changes: readonly Replacement[],
  parsers: Parsers,
): Promise<ParsedFile> {
  return (await parsers.parse({ ...file, text: textWith(file.text, changes) })) as ParsedFile;
}

/** The innermost list or block that has the examples' whole lines among its items. */
function blockAround(parsed: ParsedFile, examples: readonly Span[]): Node {
  const { text } = parsed.file;
  const all = {
    start: Math.min(...examples.map(({ start }) => start)),
    end: Math.max(...examples.map(({ end }) => end)),
  };
  const lines = trimmed(text, linesAround(text, all));
  // A list that fills one line is an item itself.
  const isItem = (node: Node): boolean => node.startIndex === lines.start && "([{".includes(text.charAt(lines.start));
  return lineageOf(parsed.nodeAt(lines)).find((node) => parsed.is(node, "block") && !isItem(node)) ?? parsed.root;
}

/** Tells apart a variable, a member, a string and a comment, and the arguments of `log()` from those of `console.log()`. */
function kindAt(parsed: ParsedFile, span: Span): string {
  const inner = trimmed(parsed.file.text, span);
  const node = parsed.nodeAt(inner);
  const lineage = lineageOf(node).slice(0, 2);
  if (lineage.some(isComment)) return "comment";
  if (lineage.some(({ type }) => type.includes("string")) && !parsed.is(node, "name")) return "string";
  if (inner.start === inner.end || parsed.file.text.slice(inner.start, inner.end).includes("\n")) return "code";
  if (/parameter(?:s|_list)$/.test(node.type)) return "parameters";
  const callee = parsed.related(node, "arguments", "callee");
  if (callee) return parsed.is(callee, "member") ? "arguments of a member" : "arguments";
  if (parsed.is(node, "member") || parsed.is(node, "keyword")) return "member";
  return parsed.is(node, "name") ? "name" : "code";
}

/** Whether the edit uses a name outside its scope, or takes a definition away from its uses. */
function orphansName(before: ParsedFile, after: ParsedFile, change: Replacement): boolean {
  const { text } = before.file;
  const lines = linesAround(text, change);
  const touched =
    text.slice(lines.start, lines.end) +
    " " +
    text.slice(lines.start, change.start) +
    change.text +
    text.slice(change.end, lines.end);
  const words = [...new Set(tokensOf(touched).filter(isWord))];
  const freeIn = (parsed: ParsedFile, name: string): number => bindingsOf(parsed, name).free.length;
  return words.some((name) => {
    const isDefined = bindingsOf(before, name).all.length > 0;
    // A name that the file never defines may be global or built in, if the file uses it already.
    return freeIn(after, name) > freeIn(before, name) && (isDefined || freeIn(before, name) === 0);
  });
}

function trimmed(text: string, { start, end }: Span): Span {
  const part = text.slice(start, end);
  const from = start + part.length - part.trimStart().length;
  return { start: from, end: from + part.trim().length };
}
