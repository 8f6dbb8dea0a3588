// Stop rules for text that runs on past the block that the cursor is in.
import { hasFixedCloser } from "./closers";
import { indentOf, isBlank } from "./indentation";
import { opensBlock, widthOf, type WrittenText, type Stop } from "./writtenText";
import type { Nesting } from "./scanner";
import type { Surroundings } from "./surroundings";

/** Stops at a line left of the cursor's block, unless it is a closer or a clause that the document lacks. */
export function atBlockEnd(writtenText: WrittenText, ended: boolean): Stop | undefined {
  const { text, around, lines, openAt, ownAt } = writtenText;
  if (around.language.prose) return undefined;
  const floor = blockWidth(writtenText);
  const below = widthBelow(around);
  // Deeper lines below the cursor must not be cut off from their header, once the document or the text has one.
  let hasHeader = hasHeaderAbove(around);
  let wentIn = false;
  for (const [index, line] of lines.entries()) {
    hasHeader ||= opensBlock(lines[index - 1]?.content ?? "");
    if (index === 0 || line.content === "") continue;
    const width = widthOf(line.indent, around);
    wentIn ||= width > 0;
    if (ownAt(line.start) || openAt(line.start)?.quoting) continue;
    // No line can lie left of column 0, so at the top level the block ends where the next definition starts.
    const nextDefinition = width === 0 && wentIn && lines[index - 1]?.content === "";
    if (width >= floor && (width >= below || !hasHeader) && !nextDefinition) continue;
    const from = line.start + line.indent.length;
    const seen = from + keywordLookAhead(text.slice(from, from + LONGEST_KEYWORD + 1));
    if (seen > text.length && !ended) return undefined;
    if (!belongs(text.slice(from, seen), width, openAt(from), around)) return { keep: line.start, seen };
  }
  return undefined;
}

/** No style leaves three blank lines in a row. */
export function atBlankLines({ text, openAt }: WrittenText): Stop | undefined {
  const gap = /\n(?:[ \t\r]*\n){3}/.exec(text);
  return gap && !openAt(gap.index + 1)?.quoting ? { keep: gap.index, seen: gap.index + gap[0].length } : undefined;
}

export function startsWithCloser(content: string): boolean {
  return startsWithAny(content, CLOSERS);
}

const CLOSERS = ") ] } </ end endif endfor endwhile endforeach endfunction END fi done esac until ;;".split(" ");
const CLAUSES = "else elif elsif elseif except catch finally rescue ensure when case default".split(" ");
const DIRECTIVES = "#if #ifdef #ifndef #elif #else #endif #pragma".split(" ");
const BEFORE_BODY = [") ", "):", "))", "} ", "}.", "})", "]."];
const KEYWORDS = [...CLOSERS, ...CLAUSES, ...DIRECTIVES];
const LOOKED_FOR = [...KEYWORDS, ...BEFORE_BODY];
const LONGEST_KEYWORD = Math.max(...KEYWORDS.map(({ length }) => length));

/** The least indentation that is still inside the block. */
function blockWidth({ around, lines, openAt }: WrittenText): number {
  const [first, ...later] = lines;
  const own = widthOf(first?.indent ?? "", around);
  const body = later.find(({ content }) => content !== "");
  // At the end of a header, the block is the one that the header opens.
  const atHeader = !isBlank(around.lineBefore) && first?.content === around.lineBefore.trim();
  const opened = atHeader && body && !openAt(body.start)?.quoting && widthOf(body.indent, around) > own;
  // The exception is a header whose enclosing block is unfinished too, going by the lines below.
  const next = around.following[0]?.trimStart() ?? "";
  const stepOut = startsWithAny(next, KEYWORDS) ? widthOf(around.indentUnit ?? "\t", around) : 0;
  const unfinished = /[\]}]/.test(around.open?.close ?? "") && widthBelow(around) + stepOut < own;
  return opened && !unfinished ? own + 1 : own;
}

function widthBelow(around: Surroundings): number {
  return widthOf(indentOf(around.following[0] ?? ""), around);
}

/** Whether the lines below go on from what stands above the cursor: a block, a list or an expression. */
function hasHeaderAbove(around: Surroundings): boolean {
  const { previousLine, following, open } = around;
  const continues = open?.close === ")" || open?.close === "]" || /^\s*[.?:+&|]/.test(following[0] ?? "");
  return continues || widthOf(indentOf(previousLine), around) >= widthBelow(around);
}

function belongs(start: string, width: number, block: Nesting | undefined, around: Surroundings): boolean {
  if (startsWithAny(start, DIRECTIVES)) return !around.language.lineComments.includes("#");
  const isCloser = startsWithCloser(start);
  if (!isCloser && !startsWithAny(start, CLAUSES)) return false;
  const next = around.following[0];
  if (next === undefined || (isCloser && around.lineAfter.includes(start))) return true;
  const deeper = widthBelow(around) - width;
  if (block && start.startsWith(block.close)) {
    // Deeper lines below may be the body of a `) {`, or of a `} else {`, which `atExistingCloser` decides.
    if (hasFixedCloser(block, around) ? deeper > 0 : deeper <= 0 || startsWithAny(start, BEFORE_BODY)) return true;
  }
  if (deeper !== 0) return deeper < 0;
  return !startsWithAny(next.trimStart(), isCloser ? KEYWORDS : CLAUSES);
}

/** How many characters settle whether a line starts with a keyword. Exceeds `start.length` while that is still open. */
function keywordLookAhead(start: string): number {
  for (let length = 1; length <= start.length; length++) {
    const part = start.slice(0, length);
    if (!LOOKED_FOR.some((word) => word.startsWith(part) && (word !== part || /\w$/.test(word)))) return length;
  }
  return start.length + 1;
}

function startsWithAny(content: string, words: readonly string[]): boolean {
  return words.some(
    (word) => content.startsWith(word) && !/^\w\w/.test(content.slice(word.length - 1, word.length + 1)),
  );
}
