// The place in a document that an answer is for. It follows edits, and knows when the answer no longer fits there.
import { indentOf, isBlank } from "../../text/indentation";
import { headersAbove } from "./enclosingBlock";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An answer is written for whole lines and for the block that they are in, however little of them is selected. */
export class Claim {
  private span: Span;
  private wasDeleted = false;
  private readonly lines: Span;

  constructor(
    private readonly original: string,
    private readonly asked: Span,
  ) {
    this.span = asked;
    this.lines = linesAround(original, asked);
  }

  /** Typing just before or just after the span leaves it outside. */
  follow(offset: number, removedLength: number, insertedLength: number): void {
    const { asked, lines } = this;
    const { start, end } = this.span;
    const [first, last] = [start - (asked.start - lines.start), end + (lines.end - asked.end)];
    this.wasDeleted ||= offset <= first && offset + removedLength >= last && removedLength > last - first;
    const shift = insertedLength - removedLength;
    if (offset + removedLength <= start) this.span = { start: start + shift, end: end + shift };
    else if (offset < end)
      this.span = { start: Math.min(start, offset), end: Math.max(end, offset + removedLength) + shift };
  }

  /** The edit that puts the answer into the document as it is now. Undefined if the user has changed that place. */
  editFor(answer: string, text: string): (Span & { readonly text: string }) | undefined {
    const { original, asked, lines } = this;
    // Undo brings the text back, but not always by the edits that would bring the span back.
    if (text === original) [this.span, this.wasDeleted] = [asked, false];
    const now = linesAround(text, this.span);
    const [was, is] = [original.slice(lines.start, lines.end), text.slice(now.start, now.end)];
    // The editor trims the indentation off a blank line that the cursor has left.
    const isSame = is === was || (isBlank(is) && isBlank(was));
    const headerAt = (source: string, { start }: Span): string | undefined =>
      headersAbove(source.slice(0, start), indentOf(was).length).at(-1);
    if (this.wasDeleted || !isSame || headerAt(text, now) !== headerAt(original, lines)) return undefined;
    return { ...now, text: original.slice(lines.start, asked.start) + answer + original.slice(asked.end, lines.end) };
  }

  /** The document as it was when the answer was asked for, with the answer in it. */
  originalWith(answer: string): string {
    return this.original.slice(0, this.asked.start) + answer + this.original.slice(this.asked.end);
  }

  /** Where to ask anew: code that reached its lines' ends takes in what was typed there. Undefined if it is gone. */
  spanIn(text: string): Span | undefined {
    const { original, asked, lines, span } = this;
    if (text === original) return asked;
    if (asked.start === asked.end) return span;
    const now = linesAround(text, span);
    const start = isBlank(original.slice(lines.start, asked.start)) ? now.start : span.start;
    const end = isBlank(original.slice(asked.end, lines.end)) ? now.end : span.end;
    return this.wasDeleted || isBlank(text.slice(start, end)) ? undefined : { start, end };
  }
}

function linesAround(text: string, { start, end }: Span): Span {
  const endsWithBreak = end > start && text[end - 1] === "\n";
  const restOfLine = endsWithBreak ? 0 : text.slice(end).search(/[\r\n]|$/);
  return { start: text.slice(0, start).lastIndexOf("\n") + 1, end: end + restOfLine };
}
