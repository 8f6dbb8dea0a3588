// Finds each place where a file spells a name, and says what the name is there.
import type { Span } from "../protocol/edits";
import { wordOffsets } from "../text/codeTokens";
import { lastLineOf } from "../text/lines";
import { isComment, lineageOf, type Node, type ParsedFile } from "./parsedFile";

export interface Occurrence extends Span {
  readonly parsed: ParsedFile;
  readonly node: Node;
  /** Whether the language looks the name up in the scopes around it. A member after a dot is not looked up so. */
  readonly isLexical: boolean;
  /** Whether it is, or is also, a member or a key. */
  readonly isMember: boolean;
  /** Whether it stands where the tree cannot say what it is, such as in a macro or a syntax error. */
  readonly isOpaque: boolean;
  /** The pattern that defines the name here. It is `node` itself unless the name is part of a larger pattern. */
  readonly definition: Node | undefined;
  /** Types, methods and variables may share a name in some languages. "any" matches each of them. */
  readonly space: "value" | "type" | "method" | "any";
}

/** Leaves out mere mentions in comments and strings. */
export function occurrencesOf(parsed: ParsedFile, name: string): Occurrence[] {
  const { text } = parsed.file;
  // In Rust's `{:width$}` the sign is no part of the name.
  const beforeDollar = parsed.language.grammar === "rust" ? wordOffsets(text, `${name}$`) : [];
  return [...wordOffsets(text, name), ...beforeDollar].flatMap((start) => {
    const span = { start, end: start + name.length };
    const node = parsed.nodeAt(span);
    const lineage = lineageOf(node);
    const isWhole = node.startIndex === span.start && node.endIndex === span.end;
    const definition = isWhole && parsed.is(node, "name") ? definitionOf(parsed, lineage) : undefined;
    const isMember = isWhole && (parsed.is(node, "member") || parsed.is(node, "member.define"));
    const isLexical =
      definition !== undefined || (isWhole && isLookedUp(parsed, node)) || isEmbedded(parsed, lineage, span);
    const isNamed = isLexical || isMember || (isWhole && (parsed.is(node, "keyword") || parsed.is(node, "imported")));
    const isBroken = (isNamed || node.isError) && lineage.some((each, i) => each.isError || (i === 1 && each.hasError));
    const isOpaque = isBroken || (!isComment(node) && lineage.some((each) => parsed.is(each, "opaque")));
    if (!isNamed && !isOpaque) return [];
    return { ...span, parsed, node, isLexical, isMember, isOpaque, definition, space: spaceOf(parsed, node, isWhole) };
  });
}

/** Whether the occurrence, or the pattern that it is a definition in, has this capture. */
export function isMarked({ parsed, node, definition }: Occurrence, capture: string): boolean {
  return parsed.is(node, capture) || (definition !== undefined && parsed.is(definition, capture));
}

export function sharesSpace(a: Pick<Occurrence, "space">, b: Pick<Occurrence, "space">): boolean {
  return a.space === b.space || a.space === "any" || b.space === "any";
}

function isLookedUp(parsed: ParsedFile, node: Node): boolean {
  if (!parsed.is(node, "name") || parsed.is(node, "ignore") || parsed.is(node, "keyword")) return false;
  return !parsed.is(node, "member") || parsed.is(node, "shorthand");
}

function definitionOf(parsed: ParsedFile, lineage: readonly Node[]): Node | undefined {
  const top = lineage.find((node) => parsed.is(node, "define") || !parsed.is(node, "part"));
  return top && parsed.is(top, "define") ? top : undefined;
}

function isEmbedded(parsed: ParsedFile, lineage: readonly Node[], { start, end }: Span): boolean {
  const { language, file } = parsed;
  if (!language.embedded || !lineage.slice(0, 2).some((node) => parsed.is(node, "embeds"))) return false;
  if (lineage.some((node) => parsed.is(node, "text"))) return false;
  const before = lastLineOf(file.text.slice(Math.max(0, start - MAX_LEAD_CHARS), start));
  return language.embedded.test(`${before}«${file.text.slice(start, end)}»${file.text.charAt(end)}`);
}

function spaceOf(parsed: ParsedFile, node: Node, isWhole: boolean): Occurrence["space"] {
  if (!isWhole || !parsed.is(node, "name") || parsed.is(node, "anySpace")) return "any";
  return parsed.is(node, "type") ? "type" : parsed.is(node, "method") ? "method" : "value";
}

const MAX_LEAD_CHARS = 200;
