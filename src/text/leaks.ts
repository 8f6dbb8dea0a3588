// Stop rules for what leaks out of a model and is not code: control markers, chat fences and broken characters.
import { isBlank } from "./indentation";
import type { Passage, Stop } from "./passage";
import type { Surroundings } from "./surroundings";

/** A marker is real code inside a string that closes on its line, or in text where the document uses it too. */
export function atMarker({ text, around, openAt }: Passage, ended: boolean): Stop | undefined {
  const { language, cursor } = around;
  for (const { 0: marker, index } of text.matchAll(MARKER)) {
    const open = openAt(index);
    if (marker === "</s>" && (language.tags || language.prose)) continue;
    if ((open?.quoting || language.prose) && cursor.before.includes(marker)) continue;
    if (!open?.quoting || open.comment) return { keep: index, seen: index + marker.length };
    let end = index;
    while (end < text.length && text[end] !== "\n" && (openAt(end)?.at ?? -Infinity) >= open.at) end++;
    if ((openAt(end)?.at ?? -Infinity) < open.at) continue;
    return end < text.length || ended ? { keep: index, seen: end + 1, ragged: open.at >= 0 } : undefined;
  }
  const half = ended ? HALF_MARKER.exec(text) : null;
  return half ? { keep: half.index, seen: text.length } : undefined;
}

const MARKER =
  /<[|｜][\p{L}\d_▁-]{3,30}[|｜]>|<(?:fim_[a-z]{3,6}|file_sep|repo_name|(?:end|start)_of_turn|EOT|SUF|MID|eos|\/s)>/gu;
const HALF_MARKER = /<(?:[|｜][a-z_▁]{2,30}[|｜]?|fim_[a-z]{0,6})$/;

/** Fences are content in prose, strings and comments. */
export function atFence({ text, around, openAt }: Passage, ended: boolean): Stop | undefined {
  if (around.language.prose) return undefined;
  if (!ended && mayOpenFence(around) && /^[ \t]*```[\w+#-]*\r?$/.test(text)) return undefined;
  for (const { index } of text.matchAll(/```/g)) {
    if (!openAt(index)?.quoting) return { keep: index, seen: index + 3 };
  }
  return undefined;
}

/** The length of a first line such as "```python", inside which a chat model has put its answer. */
export function openingFenceLength(text: string, around: Surroundings): number {
  return mayOpenFence(around) ? (/^[ \t]*```[\w+#-]+\r?\n/.exec(text)?.[0].length ?? 0) : 0;
}

function mayOpenFence({ language, open, lineBefore, oneLine }: Surroundings): boolean {
  return !language.prose && !open?.quoting && !oneLine && isBlank(lineBefore);
}

/** U+FFFD or half a surrogate pair. At the very end, the next token may still complete it. */
export function atBrokenCharacter({ text }: Passage, ended: boolean): Stop | undefined {
  const broken = /[\uFFFD\p{Surrogate}]+/u.exec(text);
  if (!broken) return undefined;
  const end = broken.index + broken[0].length;
  const next = text.codePointAt(end);
  if (next === undefined && !ended) return undefined;
  return { keep: broken.index, seen: end + String.fromCodePoint(next ?? 0).length, ragged: true };
}
