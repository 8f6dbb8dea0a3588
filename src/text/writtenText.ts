// A model's text as it would stand at the cursor: scanned, and split into lines.
import { indentOf, isBlank } from "./indentation";
import { openerOf, type NestingChange, type Nesting } from "./scanner";
import type { Surroundings } from "./surroundings";

export function writtenTextOf(text: string, around: Surroundings): WrittenText {
  // Most filters leave most texts as they are.
  if (latest?.around !== around || latest.text !== text) latest = read(text, around);
  return latest;
}

let latest: WrittenText | undefined;

function read(text: string, around: Surroundings): WrittenText {
  const { first, changes } = around.changesIn(text);
  const nestings = new Array<Nesting | undefined>(text.length + 1);
  let open = first;
  let filled = 0;
  for (const change of changes) {
    // Inside a token of several characters, such as `"""`, the token's nesting counts as open.
    const from = Math.max(0, change.open?.at === change.start ? change.start + 1 : change.end);
    nestings.fill(open, filled, from);
    open = change.open;
    filled = from;
  }
  nestings.fill(open, filled);
  return {
    text,
    around,
    lines: linesOf(text, around.lineBefore),
    closings: changes.filter((change): change is Closing => !!change.closed && change.closed.at < 0 && change.end > 0),
    ...gapsIn(changes, around),
    openAt: (index) => nestings[index],
    ownAt: (index) => ((nestings[index]?.at ?? -1) >= 0 ? nestings[index] : undefined),
  };
}

export interface WrittenText {
  readonly text: string;
  readonly around: Surroundings;
  readonly lines: readonly Line[];
  /** Where the text closes what the document opened. */
  readonly closings: readonly Closing[];
  /** Each place where the text closes a nesting whose closer the document has, or closes the heir of such a nesting. */
  readonly gaps: readonly Gap[];
  /**
   * An heir is a nesting that the text opens in place of one that it closed, as in `} else {`. Maps each heir to the
   * document's nesting.
   */
  readonly heirs: ReadonlyMap<Nesting, Nesting>;
  /** The innermost nesting after this many characters. */
  readonly openAt: (index: number) => Nesting | undefined;
  /** Like `openAt`, but undefined unless the text itself opened the nesting. */
  readonly ownAt: (index: number) => Nesting | undefined;
}

export type Closing = NestingChange & { readonly closed: Nesting };

/**
 * The stretch from a closer in the text to the opener of the heir. There the document's own closer has nothing to
 * close.
 */
export interface Gap {
  readonly nesting: Nesting;
  readonly start: number;
  /** Infinity if there is no heir. */
  end: number;
}

/** The first line's `indent` and `content` include what is typed before the cursor. */
export interface Line {
  readonly start: number;
  /** The index of the line's "\n", or the text's length. */
  readonly end: number;
  readonly indent: string;
  readonly content: string;
}

/** A stop rule's verdict. */
export interface Stop {
  readonly keep: number;
  /** How much text it took to be certain. The soonest stop wins, so the size of tokens makes no difference. */
  readonly seen: number;
  /** Why nothing is shown, if nothing is kept. */
  readonly reason?: "already-there" | "repetition";
  /** The cut may fall in the middle of something, and needs a landing. */
  readonly ragged?: boolean;
}

/** `ended` says that no more text will come, which settles what a rule was waiting to see. */
export type StopRule = (writtenText: WrittenText, ended: boolean) => Stop | undefined;

/** Columns of indentation, for comparing a model's spaces with a document's tabs or the reverse. */
export function widthOf(indent: string, { indentUnit }: Surroundings): number {
  const tabs = indent.lastIndexOf("\t") + 1;
  const spaces = indent.length - tabs;
  if (indentUnit !== "\t") return tabs * (indentUnit?.length ?? 8) + spaces;
  const levelsOfTwo = tabs === 0 && spaces % 4 === 2;
  return tabs * 4 + (levelsOfTwo ? spaces * 2 : spaces);
}

/** Whether the line after `content` belongs further in. */
export function opensBlock(content: string): boolean {
  const ending = content.slice(-80);
  if (/(?:[{([:=\\]|[-=]>|\b(?:do|then|else|begin)|\bdo \|[\w, ]*\|)$/.test(ending)) return true;
  if (/^<(?!(?:br|hr|img|input|meta|link)\b)\w/.test(content)) return !/<\/|\/>$/.test(ending);
  const header = /^(?:def|class|module|if|elsif|unless|while|for|case|when|(?:local )?function)[ (]/.test(content);
  return header && !/(?:[;}]|\bend)$/.test(ending) && !ending.includes(": ");
}

/** Whether `closer`, a bracket or end tag, would close something in `text`. For where the scanner does not look. */
export function closesPartOf(text: string, closer: string): boolean {
  const tag = /^<\/([\w.:-]*)>/.exec(closer)?.[1];
  const count = (part: string): number => text.split(part).length - 1;
  if (tag !== undefined) return count(`<${tag}>`) + count(`<${tag} `) > count(`</${tag}>`);
  const first = closer.charAt(0);
  if (first === '"' || first === "`") return (count(first) - count(`\\${first}`)) % 2 === 1;
  const opener = first === ">" ? "<" : openerOf(first);
  return opener !== undefined && count(opener) > count(first);
}

function gapsIn(changes: readonly NestingChange[], { closers }: Surroundings): Pick<WrittenText, "gaps" | "heirs"> {
  const gaps: Gap[] = [];
  const unfilled: Gap[] = [];
  const heirs = new Map<Nesting, Nesting>();
  for (const { open, closed, start, end } of changes) {
    const nesting = closed && (heirs.get(closed) ?? closed);
    const last = unfilled.at(-1);
    if (nesting && end > 0 && closers.has(nesting.at)) {
      const gap = { nesting, start: Math.max(0, start), end: Infinity };
      gaps.push(gap);
      unfilled.push(gap);
    } else if (last && open?.at === start && open.close === last.nesting.close) {
      heirs.set(open, last.nesting);
      last.end = start;
      unfilled.pop();
    }
  }
  return { gaps, heirs };
}

function linesOf(text: string, lineBefore: string): Line[] {
  let start = 0;
  return text.split("\n").map((part, index) => {
    const whole = index === 0 ? lineBefore + part : part;
    const typed = index === 0 && lineBefore !== "" && isBlank(lineBefore);
    const line = {
      start,
      end: start + part.length,
      indent: typed ? lineBefore : indentOf(whole),
      content: whole.trim(),
    };
    start = line.end + 1;
    return line;
  });
}
