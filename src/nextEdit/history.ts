// The user's recent edits, with the keystrokes on one line merged into one edit. The history is never stored.
import type { Edit, FileText } from "../protocol/edits";
import { spanAfter } from "../workspace/trackedRange";
import { copyOf, lineEnd, linesOf, lineStart, sharedLines, tidy } from "../text/lines";

/** One edit, as whole, tidy lines. Either `before` or `after` is empty where lines were only added or removed. */
export interface Example {
  readonly before: string;
  readonly after: string;
  /** The line on either side. */
  readonly above: string;
  readonly below: string;
  readonly place: EditPlace;
}

/** Where the whole lines of an edit are now. The object stays the same while keys are merged into the edit. */
export interface EditPlace {
  readonly uri: string;
  readonly path: string;
  start: number;
  end: number;
}

/**
 * Only edits by "user" and "prediction" become examples. Any other edit, such as a formatter's, just moves the
 * examples.
 */
export type Author = "user" | "prediction" | "undo" | "other";

interface Entry {
  readonly place: EditPlace;
  /** The lines before the edit, not tidied, with any unchanged lines that the keys passed through. */
  readonly before: string;
  readonly examples: readonly Example[];
}

export class EditHistory {
  /** The newest first. */
  private entries: Entry[] = [];
  /** A key on this line is merged into the newest entry. */
  private openLine: { readonly uri: string; readonly start: number; readonly end: number } | undefined;

  /** The newest first. Edits that change only blanks are left out. */
  get examples(): Example[] {
    return this.entries.flatMap(({ examples }) => examples).slice(0, MAX_EXAMPLES);
  }

  /** Gives the text after the edit. */
  note({ uri, path, text: old }: Omit<FileText, "languageId">, edit: Edit, author: Author): string {
    const from = edit.offset;
    const to = edit.offset + edit.removedLength;
    const text = old.slice(0, from) + edit.text + old.slice(to);
    const { openLine } = this;
    const goesOn = author === "user" && openLine?.uri === uri && from <= openLine.end && to >= openLine.start;
    const open = goesOn ? this.entries.shift() : undefined;
    if (openLine?.uri === uri || author === "user") this.openLine = undefined;
    this.follow(uri, edit, text, author === "undo");
    if (author === "undo" || author === "other") return text;

    const start = Math.min(lineStart(old, from), open?.place.start ?? Infinity);
    const isWholeLines =
      lineStart(old, from) === from && lineStart(old, to) === to && /^$|\n$/.test(edit.text.slice(-1));
    const oldEnd = Math.max(isWholeLines ? to : lineEnd(old, to), open?.place.end ?? 0);
    const end = oldEnd + text.length - old.length;
    const before = open
      ? copyOf(old, start, open.place.start) + open.before + copyOf(old, open.place.end, oldEnd)
      : copyOf(old, start, oldEnd);
    const place = Object.assign(open?.place ?? { uri, path }, { start, end });
    const isSmall = before.length + end - start <= MAX_ENTRY_CHARS;
    const entry = { place, before, examples: isSmall ? examplesAt(place, before, text) : [] };
    this.entries = [entry, ...this.entries.filter(({ examples }) => examples.length > 0)].slice(0, MAX_EXAMPLES);
    const caret = from + edit.text.length;
    this.openLine =
      author === "user" ? { uri, start: lineStart(text, caret), end: endOfLineText(text, caret) } : undefined;
    return text;
  }

  /** Where the user edited last, even if only a blank changed. */
  get latestPlace(): EditPlace | undefined {
    return this.entries[0]?.place;
  }

  /** Empty if the last key only added blanks, or took its edit back. */
  get latestExamples(): readonly Example[] {
    return this.entries[0]?.examples ?? [];
  }

  /** The file's text before the latest edit. Undefined if that edit was in another file. */
  textBeforeLatest({ uri, text }: FileText): string | undefined {
    const [latest] = this.entries;
    if (latest?.place.uri !== uri) return undefined;
    return text.slice(0, latest.place.start) + latest.before + text.slice(latest.place.end);
  }

  /** Forgets the edits of one file or, with no `uri`, of all files. */
  forget(uri?: string): void {
    this.entries = this.entries.filter(({ place }) => uri !== undefined && place.uri !== uri);
    this.openLine = undefined;
  }

  /** An undo takes back the examples whose lines it touches. */
  private follow(uri: string, edit: Edit, textAfter: string, isUndo: boolean): void {
    const isTouched = ({ place }: Entry): boolean =>
      place.uri === uri &&
      edit.offset + edit.removedLength >= place.start &&
      edit.offset < Math.max(place.end, place.start + 1);
    if (isUndo) this.entries = this.entries.filter((entry) => !isTouched(entry));
    for (const { place } of this.entries.filter((entry) => entry.place.uri === uri)) {
      const { start, end } = spanAfter(place, edit);
      place.start = lineStart(textAfter, start);
      place.end = end;
    }
  }
}

function endOfLineText(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** If the number of lines has not changed, each changed line is an example of its own. */
function examplesAt(place: EditPlace, before: string, text: string): Example[] {
  const near = (start: number, end: number): string =>
    tidy(copyOf(text, start, Math.min(end, start + MAX_ENTRY_CHARS)));
  const above = near(lineStart(text, place.start - 1), place.start);
  const below = near(place.end, lineEnd(text, place.end));
  const old = linesOf(tidy(before));
  const fresh = linesOf(near(place.start, place.end));
  const [head, tail] = sharedLines(old, fresh);
  const exampleOf = (from: number, oldTo: number, to: number): Example => ({
    before: old.slice(from, oldTo).join(""),
    after: fresh.slice(from, to).join(""),
    above: fresh[from - 1] ?? above,
    below: fresh[to] ?? below,
    place,
  });
  const examples =
    old.length === fresh.length
      ? old.map((_, line) => exampleOf(line, line + 1, line + 1)).reverse()
      : [exampleOf(head, old.length - tail, fresh.length - tail)];
  return examples.filter(({ before, after }) => before.replace(/\s/g, "") !== after.replace(/\s/g, ""));
}

const MAX_EXAMPLES = 16;
const MAX_ENTRY_CHARS = 1500;
