// Everything the rules need to know about a cursor, worked out once.
import type { Cursor } from "../protocol/suggestion";
import { detectIndentUnit, indentOf, mixesIndentation } from "./indentation";
import { languageOf, type Language } from "./languages";
import { lastLineOf } from "./lines";
import { scan, type NestingChange, type Nesting, type Scanned } from "./scanner";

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
  const lineBefore = lastLineOf(before);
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
    ...closersAfter(cursor, open, changesIn),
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
  /** The innermost nesting at the cursor. Positions count from the cursor, so the document's nestings have `at < 0`. */
  readonly open: Nesting | undefined;
  /** Where the document already closes the nestings that are open at the cursor, by their `at`. */
  readonly closers: ReadonlyMap<number, NestingChange>;
  /** Closers that two nestings could claim, and that went to the outer. Keyed by the inner nesting's `at`. */
  readonly contested: ReadonlyMap<number, NestingChange>;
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
  /** The innermost nesting before the first change, which may lie just before the cursor. */
  readonly first: Nesting | undefined;
  readonly changes: readonly NestingChange[];
  readonly open: Nesting | undefined;
}

const FOLLOWING_LINES = 12;
/** A token such as `"""` or `//` may straddle the cursor, so this many characters are scanned again with each text. */
const SEAM = 4;
const LOOK_BACK = 32;
/** A parenthesis that was opened more than this many characters above the cursor's line is more likely a stray. */
const LONGEST_CALL = 300;
/** Text after the cursor that is shorter than this was not cut, and so reaches the end of the document. */
const CUT_SUFFIX = 3000;
/** A window this long was probably cut from a longer document. */
const CUT_WINDOW = 8000;

function continuationScanner(before: string, language: Language): (text: string) => Continuation {
  const { open, next } = scanUpToSeam(before, language);
  const kept = Math.max(0, next - LOOK_BACK);
  const tail = before.slice(kept);
  return (text) => {
    const changes: NestingChange[] = [];
    const source = tail + text;
    const stretch = { from: next - kept, until: source.length, open, origin: tail.length };
    return {
      first: open,
      changes,
      open: scan(source, language, { ...stretch, onChange: (change) => changes.push(change) }).open,
    };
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
  { before, after }: Cursor,
  open: Nesting | undefined,
  changesIn: (text: string) => Continuation,
): Pick<Surroundings, "closers" | "contested"> {
  const closers = new Map<number, NestingChange>();
  const contested = new Map<number, NestingChange>();
  const lineBefore = lastLineOf(before);
  const lineAfter = restOfLine(after);
  if (!open && lineAfter === "") return { closers, contested };
  // In `print("▮)` the quote is still to come, and the bracket is not part of the string. After a backslash, the
  // escaped character is still to come too.
  let missing = before.endsWith("\\") ? " " : "";
  for (let nesting = open; nesting && isUnfinished(nesting, lineBefore, lineAfter); nesting = nesting.parent)
    missing += nesting.close;
  for (const change of changesIn(missing + after).changes) {
    const { closed, start, end } = change;
    if (!closed || closed.at >= 0 || end <= missing.length) continue;
    closers.set(closed.at, { ...change, start: start - missing.length, end: end - missing.length });
  }

  // In `f(g(▮)` the one closer is f's: g's is still to come.
  const nestings: Nesting[] = [];
  for (let nesting = open; nesting && nestings.length < 12; nesting = nesting.parent) nestings.unshift(nesting);
  for (const { at, close, parent } of nestings) {
    const closer = closers.get(at);
    if (!closer || !parent || closers.has(parent.at) || parent.close !== close) continue;
    // Blocks and long lists may well close beyond the window, and indentation tells most blocks apart.
    const isSure =
      close === "}"
        ? after.length < CUT_SUFFIX && levelOf(before.slice(0, at)) === levelOf(before.slice(0, parent.at))
        : -parent.at <= lineBefore.length + (close === ")" ? LONGEST_CALL : 0);
    if (!isSure) continue;
    closers.set(parent.at, closer);
    closers.delete(at);
    contested.set(at, closer);
  }
  return { closers, contested };
}

/** The columns by which the last line of some of the document is indented. */
export function levelOf(text: string): number {
  return indentOf(lastLineOf(text)).replaceAll("\t", " ".repeat(8)).length;
}

/** Whether a string or comment has yet to end before the rest of the line, where any quotes are other strings'. */
function isUnfinished({ quoting, comment, close, at }: Nesting, lineBefore: string, lineAfter: string): boolean {
  if (!quoting || -at > lineBefore.length) return false;
  // In `{ // note▮}` the brace is the block's.
  if (comment) return /^[)\]}]+$/.test(lineAfter) && !/[([{]/.test(lineBefore.slice(at));
  if (quoting.multiline && !/^["']$/.test(close)) return false;
  const [, quoted, ...rest] = (quoting.raw ? lineAfter : lineAfter.replaceAll(/\\./g, "_")).split(close);
  return quoted === undefined || (rest.length % 2 === 1 && !/^(?:[\s,;:)\]}]|>(?!=)|\.(?: |\w+\()|$)/.test(quoted));
}

function indentUnitAt({ before, after }: Cursor, typed: string, language: Language): string | undefined {
  if (mixesIndentation(before.slice(-4000) + after.slice(0, 2000))) return undefined;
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

function nonBlankLines(text: string, count: number): string[] {
  return text
    .split("\n", count * 4)
    .map((line) => line.trimEnd())
    .filter((line) => line !== "")
    .slice(0, count);
}
