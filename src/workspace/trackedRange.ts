// Follows a piece of a document through edits, undo and redo, for code that needs a place again after an `await`.
import type { Edit, Span } from "../protocol/edits";
import type { Document } from "./document";

export class TrackedRange {
  private state: RangeState;
  /** The oldest first. Undo and redo bring the document back to one of these states. */
  private readonly history: RangeState[];

  constructor(
    readonly document: Document,
    span: Span,
  ) {
    this.state = { span, isLost: false, growth: 0, surroundings: surroundingsOf(document, span) };
    this.history = [this.state];
  }

  /** What is typed just before or just after the range stays outside it. */
  get span(): Span {
    return this.state.span;
  }

  get text(): string {
    return this.document.slice(this.span.start, this.span.end);
  }

  /** Whether one edit removed the whole range and more. `span` is then whatever that edit wrote. */
  get isLost(): boolean {
    return this.state.isLost;
  }

  /** The document already holds all of these edits. */
  follow(edits: readonly Edit[]): void {
    let { span, isLost, growth } = this.state;
    for (const edit of edits) {
      isLost ||= swallows(edit, span);
      span = spanAfter(span, edit);
      growth += edit.text.length - edit.removedLength;
    }
    // An undo's edits do not say which side of an edge the restored text was on, so the earlier state is looked up.
    const restored = edits[0]?.isUndoOrRedo ? this.earlierStateWith(growth) : undefined;
    this.state = restored ?? { span, isLost, growth, surroundings: surroundingsOf(this.document, span) };
    this.history.push(this.state);
    if (this.history.length > MAX_STATES) this.history.splice(1, 1);
  }

  private earlierStateWith(growth: number): RangeState | undefined {
    return this.history.findLast(
      (state) => state.growth === growth && state.surroundings === surroundingsOf(this.document, state.span),
    );
  }
}

interface RangeState {
  readonly span: Span;
  readonly isLost: boolean;
  /** How much longer the document is than when tracking began. With `surroundings`, it identifies a version. */
  readonly growth: number;
  readonly surroundings: string;
}

/** All the ranges that are being followed. A range that nobody holds any longer drops out by itself. */
export class TrackedRanges {
  private readonly byDocument = new WeakMap<Document, Set<WeakRef<TrackedRange>>>();

  track(document: Document, span: Span): TrackedRange {
    const range = new TrackedRange(document, span);
    const ranges = this.byDocument.get(document) ?? new Set();
    ranges.add(new WeakRef(range));
    this.byDocument.set(document, ranges);
    return range;
  }

  /** Stops following a range at once. For a holder of many ranges, since the garbage collector may take its time. */
  release(range: TrackedRange): void {
    const ranges = this.byDocument.get(range.document);
    for (const reference of ranges ?? []) if (reference.deref() === range) ranges?.delete(reference);
  }

  follow(document: Document, edits: readonly Edit[]): void {
    const ranges = this.byDocument.get(document);
    for (const reference of ranges ?? []) {
      const range = reference.deref();
      if (range) range.follow(edits);
      else ranges?.delete(reference);
    }
  }
}

/** An edit that overlaps the span becomes part of it. An edit that only meets an edge stays outside. */
export function spanAfter({ start, end }: Span, { offset, removedLength, text }: Edit): Span {
  const shift = text.length - removedLength;
  if (offset + removedLength <= start) return { start: start + shift, end: end + shift };
  if (offset >= end) return { start, end };
  return { start: Math.min(start, offset), end: Math.max(end, offset + removedLength) + shift };
}

/** A cursor at the edit, or inside what it removes, ends up behind the new text. */
export function cursorAfter(cursor: number, { offset, removedLength, text }: Edit): number {
  return cursor < offset ? cursor : Math.max(offset, cursor - removedLength) + text.length;
}

function swallows({ offset, removedLength }: Edit, { start, end }: Span): boolean {
  return offset <= start && end <= offset + removedLength && removedLength > end - start;
}

/** The text at both edges. It is a copy, since a slice would keep its whole version of the document in memory. */
function surroundingsOf(document: Document, { start, end }: Span): string {
  const around = (edge: number): string => document.slice(Math.max(0, edge - EDGE_CHARS), edge + EDGE_CHARS);
  return structuredClone(`${around(start)}\0${around(end)}`);
}

const EDGE_CHARS = 80;
const MAX_STATES = 2000;
