// Everything the rules need to know about a cursor, worked out once.
import type { Cursor } from "../protocol/suggestion";
import { detectIndentUnit, indentOf } from "./indentation";
import { languageOf, type Language } from "./languages";
import { scan, type Change, type Frame, type Scanned } from "./scanner";

export function surroundingsOf(cursor: Cursor): Surroundings {
  const surroundings = known.get(cursor) ?? survey(cursor);
  known.set(cursor, surroundings);
  return surroundings;
}

/** One key may polish several cached texts at the same cursor. */
const known = new WeakMap<Cursor, Surroundings>();

function survey(cursor: Cursor): Surroundings {
  const { before, after } = cursor;
  const language = languageOf(cursor.languageId);
  const lineBefore = before.slice(before.lastIndexOf("\n") + 1);
  const lineAfter = restOfLine(after);
  const changesIn = continuationScanner(before, language);
  const { open } = changesIn("");
  return {
    cursor,
    language,
    lineBefore,
    lineAfter,
    previousLine: lastLineOf(before.slice(0, before.length - lineBefore.length).trimEnd()),
    following: nonBlankLines(after.slice(lineAfter.length), FOLLOWING_LINES),
    oneLine: isOneLine(cursor),
    indentUnit: indentUnitAt(cursor, indentOf(lineBefore), language),
    open,
    closers: closersAfter(after, open, lineAfter.length, changesIn, -lineBefore.length),
    changesIn,
  };
}

export interface Surroundings {
  readonly cursor: Cursor;
  readonly language: Language;
  readonly lineBefore: string;
  readonly lineAfter: string;
  /** The nearest line above that is not blank. */
  readonly previousLine: string;
  /** The first few lines below that are not blank. */
  readonly following: readonly string[];
  readonly oneLine: boolean;
  readonly indentUnit: string | undefined;
  /** The innermost frame at the cursor. Positions count from the cursor, so the document's frames have `at < 0`. */
  readonly open: Frame | undefined;
  /** Where the document already closes the frames that are open at the cursor, by their `at`. */
  readonly closers: ReadonlyMap<number, Change>;
  /** Scans text as though it stood at the cursor. */
  readonly changesIn: (text: string) => Continuation;
}

/** True when something other than closers follows on the cursor's line. */
export function isOneLine({ after }: Cursor): boolean {
  const line = restOfLine(after);
  return leadingClosers(line).length < line.length;
}

/** The brackets, quotes, end tags and terminators that a line starts with. */
export function leadingClosers(line: string): string {
  return /^(?:[\s)\]}"'`;,]|<\/[\w.:-]*>|\*\/|-->)*/.exec(line)?.[0] ?? "";
}

interface Continuation {
  readonly changes: readonly Change[];
  readonly open: Frame | undefined;
}

const FOLLOWING_LINES = 6;
/** A token such as `"""` or `//` may straddle the cursor, so this much is read again with each text. */
const SEAM = 4;
const LOOK_BACK = 32;
/** A window this long was probably cut from a longer document. */
const CUT_WINDOW = 8000;

function continuationScanner(before: string, language: Language): (text: string) => Continuation {
  const { open, next } = scanUpToSeam(before, language);
  const kept = Math.max(0, next - LOOK_BACK);
  const tail = before.slice(kept);
  return (text) => {
    const changes: Change[] = [];
    const source = tail + text;
    const stretch = { from: next - kept, until: source.length, open, origin: tail.length };
    return { changes, open: scan(source, language, { ...stretch, onChange: (change) => changes.push(change) }).open };
  };
}

function scanUpToSeam(before: string, language: Language): Scanned {
  const stretch = { from: 0, until: before.length - SEAM, open: undefined, origin: before.length };
  const scanned = scan(before, language, stretch);
  const { quoting, at = 0 } = scanned.open ?? {};
  if (before.length < CUT_WINDOW || !quoting?.multiline || quoting.open !== quoting.close) return scanned;
  // A window that starts inside a long string sees every string inside out: the last "opener" is really a closer.
  const index = before.length + at;
  const lead = before.slice(Math.max(0, index - 80), index).trimEnd();
  const closes = /^[ \t]*[;,)]/.test(before.slice(index + quoting.open.length, index + 16));
  const opens = /[=(,:[{+?>]$|\b(?:[rbfu]{1,2}|return|sql|html|css|gql)$/.test(lead);
  if (language.prose || (opens && !closes)) return scanned;
  return scan(before, language, { ...stretch, from: index + quoting.open.length });
}

function closersAfter(
  after: string,
  open: Frame | undefined,
  lineLength: number,
  changesIn: (text: string) => Continuation,
  lineStart: number,
): Map<number, Change> {
  const closers = new Map<number, Change>();
  if (!open) return closers;
  const collect = (missing: string): void => {
    for (const change of changesIn(missing + after).changes) {
      const { closed, start, end } = change;
      if (!closed || closed.at >= 0 || end <= missing.length) continue;
      closers.set(closed.at, { ...change, start: start - missing.length, end: end - missing.length });
    }
  };
  // In `print("▮)` the quote is still to come, and the bracket is not part of the string.
  const unfinished = open?.quoting && !open.quoting.multiline && !after.slice(0, lineLength).includes(open.close);
  collect(unfinished && !open.comment ? open.close : "");

  // In `f(g(▮)` the one closer is f's: g's is still to come.
  for (let frame = open, depth = 0; frame?.parent && depth < 8; frame = frame.parent, depth++) {
    const { parent } = frame;
    const closer = closers.get(frame.at);
    if (!closer || closers.has(parent.at) || parent.close !== frame.close) continue;
    // Blocks and long lists may well close beyond the window.
    if (frame.close !== ")" && (frame.close === "}" || parent.at < lineStart)) continue;
    closers.set(parent.at, closer).delete(frame.at);
  }
  return closers;
}

function indentUnitAt({ before, after }: Cursor, typed: string, language: Language): string | undefined {
  if (typed.startsWith("\t") || (language.indentUnit === "\t" && typed === "")) return "\t";
  // The stand-in for the cursor makes its line count, even if only indentation is typed.
  const unit = detectIndentUnit(`${before.slice(-1500)}▮${after.slice(0, 500)}`) ?? language.indentUnit;
  return typed !== "" && (unit ?? "\t") === "\t" ? "    " : unit;
}

function restOfLine(after: string): string {
  const end = after.indexOf("\n");
  const line = end < 0 ? after : after.slice(0, end);
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

export function lastLineOf(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}

function nonBlankLines(text: string, count: number): string[] {
  return text
    .split("\n", count * 4)
    .map((line) => line.trimEnd())
    .filter((line) => line !== "")
    .slice(0, count);
}
