// The functions and classes around a place, for the commands that generate and edit.
import type { Span } from "../protocol/edits";
import type { FunctionPlace, Outline } from "../protocol/outline";
import { indentOf } from "../text/indentation";
import { lineEnd, lineStart } from "../text/lines";
import { holds, isComment, lineageOf, spanOf, type Node, type ParsedFile } from "./parsedFile";

/** The functions whose lines hold the span, the innermost first. */
export function functionsAround(parsed: ParsedFile, span: Span): FunctionPlace[] {
  const { text } = parsed.file;
  const places = parsed.all("function").flatMap((node) => {
    const extent = extentOf(parsed, node);
    const start = decoratedFrom(parsed, extent).startIndex;
    if (
      span.start < lineStart(text, start) ||
      span.start >= lineEnd(text, extent.endIndex) + Number(extent.endIndex === text.length)
    )
      return [];
    const name = parsed.related(node, "function", "function.name");
    const isInline = !name && extent.startPosition.row === extent.endPosition.row;
    return isInline || span.end > lineEnd(text, extent.endIndex)
      ? []
      : { start, end: extent.endIndex, name: name && spanOf(name) };
  });
  return places.sort((a, b) => a.end - a.start - (b.end - b.start));
}

export function outlineOf(parsed: ParsedFile, span: Span): Outline {
  const { text } = parsed.file;
  const start = span.start + Math.max(0, text.slice(span.start, span.end).search(/\S/));
  const lineage = lineageOf(parsed.nodeAt({ start, end: start }));
  const headerOf = (name: Node): string =>
    text.slice(lineStart(text, name.startIndex), lineEnd(text, name.startIndex)).trimEnd();
  const names = lineage.flatMap((node) => nameOf(parsed, node) ?? []).reverse();
  const outer = names.filter((name) => lineEnd(text, name.startIndex) <= start);
  const [top] =
    outer.length > 0
      ? outer
      : [...parsed.all("function.name"), ...parsed.all("owner.name")]
          .filter((name) => span.start <= name.startIndex && name.endIndex <= span.end)
          .sort((a, b) => a.startIndex - b.startIndex);
  return {
    headers: outer.map(headerOf),
    topLevel: top && { name: top.text, isDefault: parsed.is(top, "exported.default") },
    headerLines: headerLinesIn(parsed, { start, end: span.end }),
    memberIndent: memberIndentAt(parsed, span.start),
  };
}

/** A named function with what belongs to its statement, such as `export const f =` or decorators. */
export function extentOf(parsed: ParsedFile, functionNode: Node): Node {
  if (parsed.is(functionNode, "function") && !parsed.related(functionNode, "function", "function.name"))
    return functionNode;
  const lineage = lineageOf(functionNode);
  return lineage.find((_, i) => !parsed.is(lineage[i + 1] ?? parsed.root, "wrapper")) ?? functionNode;
}

export function commentsAbove(parsed: ParsedFile, extent: Node): Node[] {
  const comments: Node[] = [];
  for (let at = decoratedFrom(parsed, extent).previousSibling; at && isComment(at); at = at.previousSibling)
    comments.push(at);
  return comments;
}

/** In some grammars a decorator is the sibling of what it decorates. */
function decoratedFrom(parsed: ParsedFile, node: Node): Node {
  const above = node.previousSibling;
  return above && parsed.is(above, "decorator") ? decoratedFrom(parsed, above) : node;
}

function nameOf(parsed: ParsedFile, node: Node): Node | undefined {
  return parsed.related(node, "function", "function.name") ?? parsed.related(node, "owner", "owner.name");
}

/** From the span's start to the colon of its first definition, and any comment after that. */
function headerLinesIn(parsed: ParsedFile, span: Span): string[] | undefined {
  const { text } = parsed.file;
  const definition = parsed
    .all("definition")
    .find(({ startIndex }) => span.start <= startIndex && startIndex < span.end);
  const colon = definition?.children.findLast((child) => child?.type === ":");
  if (!colon || colon.endIndex > span.end) return undefined;
  const next = colon.nextSibling;
  const last = next && isComment(next) && next.startPosition.row === colon.startPosition.row ? next : colon;
  return text
    .slice(span.start, last.endIndex)
    .split("\n")
    .map((line) => line.trim());
}

/** Defined if the last code before the offset is the end of a class's member. */
function memberIndentAt(parsed: ParsedFile, offset: number): string | undefined {
  const { text } = parsed.file;
  const end = text.slice(0, offset).trimEnd().length;
  const last = { start: Math.max(0, end - 1), end };
  const owner = parsed.nearest(parsed.nodeAt(last), "owner");
  const member = owner?.namedChildren.find((child) => child && holds(child, last));
  return member && member.endIndex <= offset
    ? indentOf(text.slice(lineStart(text, member.startIndex), member.startIndex))
    : undefined;
}
