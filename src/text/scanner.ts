// The lexical scanner: which brackets, strings and comments are open at each point of some source.
import type { Delimiters, Language } from "./languages";

/**
 * Reads tokens that start in `from..until`. The scanner decides by what came before, hardly ever by what comes next, so
 * text that is still being written scans the same as it will when finished.
 */
export function scan(source: string, language: Language, { from, until, open, origin, onChange }: ScanRange): Scanned {
  const kinds = characterKinds(language);
  let index = from;
  while (index < until) {
    const was = open;
    const inside = open?.quoting;
    index = inside ? skipQuoted(source, index, until, inside) : skipCode(source, index, until, kinds);
    if (index >= until) break;
    const start = index++;
    const at = start - origin;
    const code = source.charCodeAt(start);
    let closed: Nesting | undefined;
    if (inside) {
      if (code === BACKSLASH && !inside.raw) {
        index += source.startsWith("\r\n", index) ? 2 : 1;
      } else if (code === NEWLINE && !inside.multiline) {
        open = open?.parent;
      } else if (closesQuotes(source, start, inside.close)) {
        if (open && at < 0 && isOpenerAfterAll(source, start, open.at + origin, inside)) {
          open = nestingOf(at, inside.close, open.parent, inside);
        } else closed = open;
        index = start + inside.close.length;
      } else if (inside.interpolations?.some((opener) => source.startsWith(opener, start))) {
        open = nestingOf(at, CLOSER_OF[source.charCodeAt(index++)] ?? "", open);
      } else if (inside === REGEX && code === LEFT_SQUARE) {
        open = nestingOf(at, "]", open, CHARACTER_CLASS);
      }
    } else if (code === BACKSLASH) {
      index++;
    } else {
      const mayQuote = kinds[code] === MAY_QUOTE;
      const comment = mayQuote ? commentAt(source, start, language) : undefined;
      const quoting = mayQuote ? (comment ?? stringAt(source, start, language)) : undefined;
      const closer = CLOSER_OF[code];
      if (quoting) {
        open = nestingOf(at, quoting.close, open, quoting, comment !== undefined);
        index = start + quoting.open.length;
      } else if (closer) open = nestingOf(at, closer, open);
      else if (!mayQuote) closed = closedBy(source.charAt(start), open);
    }
    if (closed) open = closed.parent;
    if (onChange && open !== was) onChange({ start: at, end: index - origin, open, closed });
  }
  return { open, next: index };
}

/** An open bracket, string or comment. Nestings never change, so the innermost stands for the scanner's whole state. */
export interface Nesting {
  /** The position of the opener, counted from the scan's `origin`. */
  readonly at: number;
  readonly close: string;
  /** Present for strings and comments, in which brackets mean nothing. */
  readonly quoting?: Delimiters;
  readonly comment?: boolean;
  readonly parent: Nesting | undefined;
}

export interface ScanRange {
  readonly from: number;
  readonly until: number;
  /** The innermost nesting at `from`. */
  readonly open: Nesting | undefined;
  /** The index that is reported as position 0. */
  readonly origin: number;
  readonly onChange?: (change: NestingChange) => void;
}

/** A token that opened or closed a nesting. `closed` is absent when a line's end did the closing. */
export interface NestingChange {
  readonly start: number;
  readonly end: number;
  readonly open: Nesting | undefined;
  readonly closed: Nesting | undefined;
}

export interface Scanned {
  readonly open: Nesting | undefined;
  readonly next: number;
}

export const closerOf = (opener: string): string | undefined => CLOSER_OF[opener.charCodeAt(0)];
export const openerOf = (closer: string): string | undefined => ({ ")": "(", "]": "[", "}": "{" })[closer];

const NEWLINE = 10;
const LEFT_SQUARE = 91;
const BACKSLASH = 92;
const CLOSER_OF = Array.from({ length: 128 }, (_, code) => ")]}"["([{".indexOf(String.fromCharCode(code))]);
const REGEX: Delimiters = { open: "/", close: "/" };
const CHARACTER_CLASS: Delimiters = { open: "[", close: "]" };

function nestingOf(
  at: number,
  close: string,
  parent: Nesting | undefined,
  quoting?: Delimiters,
  comment = false,
): Nesting {
  return { at, close, quoting, comment, parent };
}

function skipCode(source: string, index: number, until: number, kinds: Uint8Array): number {
  for (; index < until; index++) {
    const code = source.charCodeAt(index);
    if (code < 128 && kinds[code] !== 0) break;
  }
  return index;
}

function skipQuoted(source: string, index: number, until: number, { close, interpolations }: Delimiters): number {
  const closeCode = close.charCodeAt(0);
  const interpolationCode = (interpolations?.[0] ?? close).charCodeAt(0);
  for (; index < until; index++) {
    const code = source.charCodeAt(index);
    if (code === closeCode || code === interpolationCode) break;
    if (code === NEWLINE || code === BACKSLASH || code === LEFT_SQUARE) break;
  }
  return index;
}

function closesQuotes(source: string, index: number, close: string): boolean {
  if (!source.startsWith(close, index)) return false;
  const isHeredocName = /^\w/.test(close);
  return !isHeredocName || /\n[ \t]*$/.test(lookBack(source, index, 24));
}

/**
 * One stray quote above would turn every later string inside out, so a quote that plainly starts a string is taken for
 * an opener, even inside a string.
 */
function isOpenerAfterAll(source: string, index: number, openedAt: number, { open, close }: Delimiters): boolean {
  if (open !== close || !/^[\s=(,[{].[\w$]/.test(source.slice(index - 1, index + 2)) || close.length > 1) return false;
  return openedAt < 0 || source.slice(openedAt, index).includes("\n");
}

/**
 * The bracket that `closer` closes, skipping a forgotten bracket or two. A stray closer, as in `1)`, closes nothing.
 */
function closedBy(closer: string, open: Nesting | undefined): Nesting | undefined {
  for (let skipped = 0; open && !open.quoting && skipped < 3; skipped++, open = open.parent) {
    if (open.close === closer) return open;
  }
  return undefined;
}

function commentAt(source: string, index: number, language: Language): Delimiters | undefined {
  for (const block of language.blockComments) if (source.startsWith(block.open, index)) return block;
  for (const open of language.lineComments) {
    if (!source.startsWith(open, index)) continue;
    const previous = source[index - 1] ?? " ";
    const isUrl = open === "//" && previous === ":";
    if (!isUrl && !(language.spaceBeforeComment && previous > " ")) return { open, close: "\n", raw: true };
  }
  return undefined;
}

function stringAt(source: string, index: number, language: Language): Delimiters | undefined {
  const character = source[index];
  if (character === "'" && isApostrophe(source, index, language)) return undefined;
  for (const string of language.strings) if (source.startsWith(string.open, index)) return string;
  if (character === "'" && language.characterLiterals) return CHARACTER;
  if (character === "/" && language.regexLiterals && expectsValue(source, index)) return REGEX;
  const { namedString } = language;
  if (!namedString || character !== namedString.firstCharacter) return undefined;
  namedString.opener.lastIndex = index;
  const [open, first, name = first] = namedString.opener.exec(source) ?? [];
  return open ? { open, close: namedString.closer(name ?? ""), multiline: true, raw: true } : undefined;
}

const CHARACTER: Delimiters = { open: "'", close: "'" };

/**
 * Whether a `'` opens no string, as in `don't`, `x'`, `1'000` and `&'a`. Until its second quote comes, `'a'` counts
 * too.
 */
function isApostrophe(source: string, index: number, { characterLiterals, escapesInCode }: Language): boolean {
  // A shell would need an apostrophe escaped, so there `-s'a b'` is a string.
  if (escapesInCode) return false;
  const previous = source[index - 1] ?? " ";
  const startsName = /^\w(?!')/.test(source.slice(index + 1, index + 3));
  if (characterLiterals && (previous === "&" || startsName)) return true;
  if (previous < "0" || !/[\w\u00c0-\u024f]/.test(previous)) return false;
  return !(characterLiterals ? /\b[bL]$/ : /\b(?:[rbfuNE]|rb|br|rf|fr)$/).test(lookBack(source, index, 3));
}

/** Tells a regular expression's slash from a division's, or a tag's. */
function expectsValue(source: string, index: number): boolean {
  let previous = index - 1;
  if (source[previous] === " ") previous--;
  if ("(,=:[!&|?;{~\n\t ".includes(source.charAt(previous)))
    return source[index + 1] !== ">" || source[previous] === "(";
  return source.endsWith("=>", previous + 1) || source.endsWith("return", previous + 1);
}

function lookBack(source: string, index: number, length: number): string {
  return source.slice(Math.max(0, index - length), index);
}

const BRACKET = 1;
const MAY_QUOTE = 2;
const tables = new Map<Language, Uint8Array>();

/** Marks the ASCII characters that can start a token, so that all others cost one look-up. */
function characterKinds(language: Language): Uint8Array {
  let table = tables.get(language);
  if (table) return table;
  table = new Uint8Array(128);
  tables.set(language, table);
  const { lineComments, blockComments, strings, characterLiterals, regexLiterals, namedString, escapesInCode } =
    language;
  const openers = [...lineComments, ...[...blockComments, ...strings].map(({ open }) => open)];
  for (const bracket of "()[]{}") table[bracket.charCodeAt(0)] = BRACKET;
  if (escapesInCode) table[BACKSLASH] = BRACKET;
  for (const opener of [...openers, characterLiterals && "'", regexLiterals && "/", namedString?.firstCharacter]) {
    if (opener) table[opener.charCodeAt(0)] = MAY_QUOTE;
  }
  return table;
}
