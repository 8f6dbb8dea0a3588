// The place in a document that an answer is for. It follows edits, and knows when the answer no longer fits there.
import type { Replacement, Span } from "../protocol/edits";
import { indentOf, isBlank } from "../text/indentation";
import { linesAround } from "../text/lines";
import type { Document } from "../workspace/document";
import type { TrackedRange, TrackedRanges } from "../workspace/trackedRange";

/** An answer is written for whole lines and for the block that they are in, however little of them is selected. */
export class Claim {
  /** The document when the answer was asked for, and the selected span and its lines in that text. */
  private readonly original: string;
  private readonly askedLines: Span;
  private readonly askedText: string;
  private selected: TrackedRange;
  private lines: TrackedRange;

  constructor(
    private readonly ranges: TrackedRanges,
    private readonly document: Document,
    private readonly asked: Span,
  ) {
    this.original = document.slice(0);
    this.askedLines = linesAround(this.original, asked);
    this.askedText = this.original.slice(this.askedLines.start, this.askedLines.end);
    this.selected = ranges.track(document, asked);
    this.lines = ranges.track(document, this.askedLines);
  }

  /**
   * The replacement that puts the answer into the document as it is now. Undefined if the user has edited the place.
   */
  replacementFor(answer: string): Replacement | undefined {
    const { original, asked, askedLines, askedText } = this;
    const text = this.document.slice(0);
    const lines = this.linesIn(text);
    if (!lines) return undefined;
    const linesText = text.slice(lines.start, lines.end);
    // The editor trims the indentation off a blank line that the cursor has left.
    if (linesText !== askedText && !isBlank(linesText + askedText)) return undefined;
    const { length: width } = indentOf(askedText);
    if (lineFurtherOut(text, lines.start, width) !== lineFurtherOut(original, askedLines.start, width))
      return undefined;
    const lead = original.slice(askedLines.start, asked.start);
    const trail = original.slice(asked.end, askedLines.end);
    return { ...lines, text: lead + answer + trail };
  }

  /** The document as it was when the answer was asked for, with the answer in it. */
  originalWith(answer: string): string {
    return this.original.slice(0, this.asked.start) + answer + this.original.slice(this.asked.end);
  }

  /**
   * The span for another attempt, or undefined if the code is gone. A selection that reached the ends of its lines
   * takes in what was typed there.
   */
  get span(): Span | undefined {
    const { original, asked, askedLines } = this;
    const text = this.document.slice(0);
    const lines = this.linesIn(text);
    if (isBlank(original.slice(asked.start, asked.end))) {
      const { start, end } = this.selected.span;
      return { start: isBlank(text.slice(start, end)) ? start : end, end };
    }
    if (!lines) return undefined;
    const start = isBlank(original.slice(askedLines.start, asked.start)) ? lines.start : this.selected.span.start;
    const end = isBlank(original.slice(asked.end, askedLines.end)) ? lines.end : this.selected.span.end;
    return isBlank(text.slice(start, end)) ? undefined : { start, end };
  }

  /** The claimed lines as they are now, with any that have been added to the end of their block. */
  private linesIn(text: string): Span | undefined {
    const { original, askedLines, askedText } = this;
    if (this.lines.isLost && !this.findAgain(text)) return undefined;
    const lines = linesAround(text, this.selected.span);
    const wasWholeBlock = !isBlank(askedText) && blockEnd(original, askedLines) === askedLines.end;
    return wasWholeBlock ? { ...lines, end: blockEnd(text, lines) } : lines;
  }

  /**
   * Finds the claimed lines after a reload, a formatter, or a cut and paste has written them again. If the document has
   * changed, the lines must occur only once in it.
   */
  private findAgain(text: string): boolean {
    const { ranges, document, original, asked, askedLines, askedText } = this;
    const isUnique = (source: string): boolean => !isBlank(askedText) && source.split(askedText).length === 2;
    if (text !== original && !(isUnique(original) && isUnique(text))) return false;
    const shift = text === original ? 0 : text.indexOf(askedText) - askedLines.start;
    this.selected = ranges.track(document, { start: asked.start + shift, end: asked.end + shift });
    this.lines = ranges.track(document, { start: askedLines.start + shift, end: askedLines.end + shift });
    return true;
  }
}

/** The nearest line above that is indented by less than `width`, comments and lone brackets aside. */
function lineFurtherOut(text: string, offset: number, width: number): string | undefined {
  const isFurtherOut = (line: string): boolean => indentOf(line).length < width && /^\s*[^\s#/*)\]{}]/.test(line);
  return text.slice(0, offset).split("\n").findLast(isFurtherOut)?.trimEnd();
}

/** The end of the lines after the span that lie further in than the span's first line. */
function blockEnd(text: string, { start, end }: Span): number {
  let reached = end;
  for (const { 0: line, index } of text.slice(end).matchAll(/[^\r\n]+/g)) {
    if (isBlank(line)) continue;
    if (indentOf(line).length <= indentOf(text.slice(start)).length) break;
    reached = end + index + line.length;
  }
  return reached;
}
