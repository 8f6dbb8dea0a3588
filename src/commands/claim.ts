// The place in a document that an answer is for. It follows edits, and knows when the answer no longer fits there.
import { indentOf, isBlank } from "../text/indentation";
import { headersAbove } from "./enclosingBlock";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An answer is written for whole lines and for the block that they are in, however little of them is selected. */
export class Claim {
  private span: Span;
  /** By one edit that took more than its lines: a deletion, or a reload that wrote them again. */
  private wasSwallowed = false;
  private readonly lines: Span;
  private readonly was: string;

  constructor(
    private readonly original: string,
    private readonly asked: Span,
  ) {
    this.span = asked;
    this.lines = linesAround(original, asked);
    this.was = original.slice(this.lines.start, this.lines.end);
  }

  /** Typing just before or just after the span leaves it outside. */
  follow(offset: number, removedLength: number, insertedLength: number): void {
    const { start, end } = this.span;
    const first = start - (this.asked.start - this.lines.start);
    const last = end + (this.lines.end - this.asked.end);
    this.wasSwallowed ||= offset <= first && offset + removedLength >= last && removedLength > last - first;
    const shift = insertedLength - removedLength;
    if (offset + removedLength <= start) this.span = { start: start + shift, end: end + shift };
    else if (offset < end)
      this.span = { start: Math.min(start, offset), end: Math.max(end, offset + removedLength) + shift };
  }

  /** The edit that puts the answer into the document as it is now. Undefined if the user has changed that place. */
  editFor(answer: string, text: string): (Span & { readonly text: string }) | undefined {
    const { original, asked, lines, was } = this;
    const now = this.linesIn(text);
    const is = now && text.slice(now.start, now.end);
    // The editor trims the indentation off a blank line that the cursor has left.
    if (!now || !(is === was || isBlank(is + was))) return undefined;
    const headerAt = (source: string, { start }: Span): string | undefined =>
      headersAbove(source.slice(0, start), indentOf(was).length).at(-1);
    if (headerAt(text, now) !== headerAt(original, lines)) return undefined;
    return { ...now, text: original.slice(lines.start, asked.start) + answer + original.slice(asked.end, lines.end) };
  }

  /** The document as it was when the answer was asked for, with the answer in it. */
  originalWith(answer: string): string {
    return this.original.slice(0, this.asked.start) + answer + this.original.slice(this.asked.end);
  }

  /** Where to ask anew: code that reached its lines' ends takes in what was typed there. Undefined if it is gone. */
  spanIn(text: string): Span | undefined {
    const { original, asked, lines } = this;
    const now = this.linesIn(text);
    if (!now || asked.start === asked.end) return asked.start === asked.end ? this.span : undefined;
    const start = isBlank(original.slice(lines.start, asked.start)) ? now.start : this.span.start;
    const end = isBlank(original.slice(asked.end, lines.end)) ? now.end : this.span.end;
    return isBlank(text.slice(start, end)) ? undefined : { start, end };
  }

  /** With any lines that have been added to the end of their block. */
  private linesIn(text: string): Span | undefined {
    const { original, asked, lines, was } = this;
    if (this.wasSwallowed) {
      const isUnique = (source: string): boolean => !isBlank(was) && source.split(was).length === 2;
      const at = text === original ? lines.start : isUnique(original) && isUnique(text) ? text.indexOf(was) : undefined;
      if (at === undefined) return undefined;
      this.span = { start: asked.start + at - lines.start, end: asked.end + at - lines.start };
      this.wasSwallowed = false;
    }
    const now = linesAround(text, this.span);
    const wasWhole = !isBlank(was) && blockEnd(original, lines) === lines.end;
    return wasWhole ? { ...now, end: blockEnd(text, now) } : now;
  }
}

export function linesAround(text: string, { start, end }: Span): Span {
  const endsWithBreak = end > start && text[end - 1] === "\n";
  const restOfLine = endsWithBreak ? 0 : text.slice(end).search(/[\r\n]|$/);
  return { start: text.slice(0, start).lastIndexOf("\n") + 1, end: end + restOfLine };
}

/** Past the lines that follow and lie further in than the first. */
function blockEnd(text: string, { start, end }: Span): number {
  let reached = end;
  for (const { 0: line, index } of text.slice(end).matchAll(/[^\r\n]+/g)) {
    if (isBlank(line)) continue;
    if (indentOf(line).length <= indentOf(text.slice(start)).length) break;
    reached = end + index + line.length;
  }
  return reached;
}
