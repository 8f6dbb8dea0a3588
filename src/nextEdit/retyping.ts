// Notices that the user is typing over a word, and remembers what the word was. Whether that is a rename, trees decide.
import { textWith, type Edit, type FileText, type Span } from "../protocol/edits";
import { isVisible, isWord, tokensOf } from "../text/codeTokens";
import { copyOf, linesBetween } from "../text/lines";
import { spanAfter } from "../workspace/trackedRange";
import type { Author } from "./history";

/** The object stays the same while the user types on at the word. */
export interface Retyping {
  /** Empty for a word that is new. */
  readonly oldWord: string;
  /** Whether the word is new, and `oldWord` is the name before it that it may be an alias of. */
  readonly isAlias: boolean;
  span: Span;
}

/** One word that was replaced by another, at one place or at several. */
export interface WordChange {
  /** The latest first. */
  readonly retypings: readonly Retyping[];
  readonly oldWord: string;
  readonly newWord: string;
  /** The file's text with the old word back in its places, and those places. */
  readonly textBefore: string;
  readonly sites: readonly Span[];
}

export class Retypings {
  private uri = "";
  /** The word of the last key, new or not. */
  private current: Retyping | undefined;
  /** Those with an old word, the latest first. */
  private recent: Retyping[] = [];
  private lastKeyAt = 0;

  note({ uri, languageId, text: old }: FileText, edit: Edit, author: Author): void {
    if (uri !== this.uri && author !== "user") return;
    if (uri !== this.uri || author === "undo") this.forget();
    this.uri = uri;
    const isWordPart = (text: string): boolean => (languageId === "css" ? CSS_WORD : WORD).test(text);
    const end = edit.offset + edit.removedLength;
    const isWordEdit = author === "user" && isWordPart(edit.text) && isWordPart(old.slice(edit.offset, end));
    const isIn = ({ span }: Retyping): boolean => span.start <= edit.offset && end <= span.end;
    const known = isWordEdit ? [this.current, ...this.recent].find((each) => each && isIn(each)) : undefined;
    // A word that gains a member or a call, as `total` on the way to `order.total`, is no new name for the old one.
    const isSplit = ({ span }: Retyping): boolean =>
      (edit.offset < span.end && span.start < end) || (edit.offset === span.end && /^[.([]/.test(edit.text));
    this.recent = this.recent.filter((each) => each !== known && !isSplit(each)).slice(0, MAX_RECENT);
    const current = this.current && this.current !== known && !isSplit(this.current) ? this.current : undefined;
    for (const each of new Set([...this.recent, current])) if (each) each.span = spanAfter(each.span, edit);
    this.current = isWordEdit ? (known ?? retypingAt(old, edit, isWordPart)) : current;
    this.lastKeyAt =
      author === "user" ? edit.offset : spanAfter({ start: this.lastKeyAt, end: this.lastKeyAt }, edit).start;
    if (!isWordEdit || !this.current) return;
    const { start, end: wordEnd } = this.current.span;
    this.current.span = { start, end: wordEnd + edit.text.length - edit.removedLength };
    if (this.current.oldWord !== "") this.recent.unshift(this.current);
  }

  /** The words that were replaced on the line where the user last typed, the latest first. */
  changesIn({ uri, text }: FileText): WordChange[] {
    if (uri !== this.uri) return [];
    const onLine = this.recent.filter(({ span }) => linesBetween(text, span.start, this.lastKeyAt, 1) === 0);
    // In `total: number`, typed over `sum`, the type is no alias.
    const ordered = onLine.toSorted((a, b) => Number(a.isAlias) - Number(b.isAlias));
    return ordered.slice(0, MAX_ON_LINE).flatMap((each) => this.changeOf(each, text) ?? []);
  }

  private changeOf(latest: Retyping, text: string): WordChange | undefined {
    const wordOf = ({ span }: Retyping): string => text.slice(span.start, span.end);
    const { oldWord } = latest;
    const newWord = wordOf(latest);
    if (newWord === "" || newWord === oldWord) return undefined;
    const earlier = this.recent.filter(
      (each) => each !== latest && each.oldWord === oldWord && wordOf(each) === newWord,
    );
    const retypings = [latest, ...earlier];
    const spans = retypings.map(({ span }) => span).sort((a, b) => a.start - b.start);
    const sites = retypings.map(({ span }) => {
      const start = span.start - spans.indexOf(span) * (newWord.length - oldWord.length);
      return { start, end: start + oldWord.length };
    });
    const textBefore = textWith(
      text,
      spans.map((span) => ({ ...span, text: oldWord })),
    );
    return { retypings, oldWord, newWord, textBefore, sites };
  }

  /** Whether the offset touches the word that is being typed. */
  isTypingAt(uri: string, offset: number): boolean {
    const span = uri === this.uri ? this.current?.span : undefined;
    return span !== undefined && span.start <= offset && offset <= span.end;
  }

  forget(uri = this.uri): void {
    if (uri !== this.uri) return;
    this.current = undefined;
    this.recent = [];
  }
}

/** A new word after `name as` or `name:` may be an alias, which renames what was called `name` until now. */
function retypingAt(text: string, { offset, removedLength }: Edit, isWordPart: (text: string) => boolean): Retyping {
  let start = offset;
  let end = offset + removedLength;
  while (start > 0 && offset - start < MAX_WORD_CHARS && isWordPart(text.charAt(start - 1))) start--;
  while (end < text.length && end - offset < MAX_WORD_CHARS && isWordPart(text.charAt(end))) end++;
  const lead = tokensOf(text.slice(Math.max(0, start - MAX_WORD_CHARS), start)).filter(isVisible);
  const aliased =
    start === end && ["as", ":"].includes(lead.at(-1) ?? "") && isWord(lead.at(-2)) ? lead.at(-2) : undefined;
  return { oldWord: copyOf(aliased ?? text.slice(start, end)), isAlias: aliased !== undefined, span: { start, end } };
}

const WORD = /^[\p{L}\p{M}\p{N}_$]*$/u;
const CSS_WORD = /^[\p{L}\p{M}\p{N}_-]*$/u;
const MAX_WORD_CHARS = 200;
const MAX_ON_LINE = 3;
const MAX_RECENT = 16;
