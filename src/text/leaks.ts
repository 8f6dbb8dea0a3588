// Stop rules for what leaks out of a model and is not code: control markers, chat fences and broken characters.
import type { Cursor } from "../protocol/suggestion";
import { HALF_MARKER, MARKER } from "./markers";
import type { WrittenText, Stop } from "./writtenText";
import type { Surroundings } from "./surroundings";

/** A marker is real code inside a string that closes on its line, or in text where the document uses it too. */
export function atMarker(writtenText: WrittenText, ended: boolean): Stop | undefined {
  const { text, around, openAt } = writtenText;
  const { language, cursor } = around;
  for (const { 0: marker, index, groups } of text.matchAll(MARKER)) {
    const open = openAt(index);
    const name = groups?.tag ?? groups?.index;
    let seen = index + marker.length;
    if (name !== undefined) {
      seen += 2;
      if (seen > text.length && !ended) return undefined;
      if (readsAsCode(writtenText, index, marker, name)) continue;
    }
    if ((open?.quoting || language.prose) && cursor.before.includes(marker)) continue;
    if (!open?.quoting || open.comment) return { keep: index, seen };
    let end = index;
    while (end < text.length && text[end] !== "\n" && (openAt(end)?.at ?? -Infinity) >= open.at) end++;
    if ((openAt(end)?.at ?? -Infinity) < open.at) continue;
    if (end === text.length && !ended) return undefined;
    return { keep: index, seen: Math.max(seen, end + 1), ragged: open.at >= 0 };
  }
  const half = ended ? HALF_MARKER.exec(text) : null;
  return half ? { keep: half.index, seen: text.length } : undefined;
}

function readsAsCode({ text, around, openAt }: WrittenText, index: number, marker: string, name: string): boolean {
  const { language, lineBefore } = around;
  // Markdown has fences for what `<PRE>` does.
  if (name === "PRE" && language.prose && !openAt(index)?.quoting) return false;
  if (marker.startsWith("<") && (language.tags || language.prose)) return true;
  if (name === "/s") return false;
  const lead = (lineBefore.slice(-40) + text.slice(Math.max(0, index - 40), index)).slice(-40);
  const next = text.slice(index + marker.length, index + marker.length + 2);
  // A placeholder among words, as in `usage: run <filename>`.
  if (openAt(index)?.quoting || language.prose) return /^\s?$/.test(lead.slice(-1));
  const isKnown = (word: string): boolean => namesIn(around).has(word);
  if (/^(?:\w|\[[A-Z])/.test(next)) return false;
  if (name !== "filename" && (isKnown(name) || text.lastIndexOf(name, index) >= 0)) return true;
  const subject = /\b[A-Za-z_]\w{0,39}$/.exec(lead)?.[0];
  const inExpression = subject !== undefined || (marker.startsWith("[") && /(?:[)\]]|[=(,] ?)$/.test(lead.slice(-2)));
  if (inExpression && /^(?:[;,.:()[\]}>=]| [^\w\s])/.test(next)) return true;
  // A subject that the document lacks may come from elsewhere, so it passes for code. A subject that the document has
  // is seldom indexed by a name that the document lacks.
  return subject !== undefined && !isKnown(subject);
}

const names = new WeakMap<Cursor, ReadonlySet<string>>();

function namesIn({ cursor }: Surroundings): ReadonlySet<string> {
  const known = names.get(cursor) ?? new Set(`${cursor.before} ${cursor.after}`.split(/\W/));
  names.set(cursor, known);
  return known;
}

/** Fences are content in prose, strings and comments. */
export function atFence({ text, around, openAt }: WrittenText): Stop | undefined {
  if (around.language.prose) return undefined;
  for (const { index } of text.matchAll(/```/g)) {
    if (!openAt(index)?.quoting) return { keep: index, seen: index + 3 };
  }
  return undefined;
}

/**
 * Stops at U+FFFD or half a surrogate pair, but waits at the very end, where the next token may complete the character.
 */
export function atBrokenCharacter({ text }: WrittenText, ended: boolean): Stop | undefined {
  const broken = /[\uFFFD\p{Surrogate}]+/u.exec(text);
  if (!broken) return undefined;
  const end = broken.index + broken[0].length;
  const next = text.codePointAt(end);
  if (next === undefined && !ended) return undefined;
  return { keep: broken.index, seen: end + String.fromCodePoint(next ?? 0).length, ragged: true };
}
