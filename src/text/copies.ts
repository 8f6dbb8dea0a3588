// The stop rule for text that writes out again the lines below the cursor.
import { startsWithCloser } from "./blockEnd";
import { hasFixedCloser } from "./closers";
import { indentOf, isBlank } from "./indentation";
import { closesPartOf, opensBlock, widthOf, type Line, type WrittenText, type Stop } from "./writtenText";
import type { Surroundings } from "./surroundings";

export function atCopyOfFollowing(writtenText: WrittenText, ended: boolean): Stop | undefined {
  const { text, around, lines, ownAt, openAt, heirs } = writtenText;
  const { following, closers, contested, lineAfter } = around;
  if (around.oneLine || following.length === 0) return undefined;
  const written = lines.filter(({ start, end }) => !isBlank(text.slice(start, end)));
  const needed = linesThatProveACopy(around);
  for (const [index, first] of written.entries()) {
    const own = ownAt(first.start);
    const closerOfHeir = own && closers.get(heirs.get(own)?.at ?? 0);
    if (own && (closerOfHeir?.end ?? 0) <= lineAfter.length) continue;
    // A closer that the document lacks is needed, even if it looks like the closer on the line below.
    const block = openAt(first.start);
    const closes = block && first.content.startsWith(block.close);
    if (closes && (block.quoting ? !hasFixedCloser(block, around) : contested.has(block.at))) continue;
    const copy = written.slice(index, index + needed);
    const mayBeHalf = ({ start, end }: Line): boolean => ended && start > 0 && end === text.length;
    if (!copy.every((line, offset) => isSame(line, following[offset] ?? "", mayBeHalf(line), around))) continue;
    if (first.content.startsWith("</") && closesPartOf(text.slice(0, first.start), first.content)) continue;
    // A line with only a comment sign proves nothing: one comment may end with such a line, and the next start with
    // one.
    if (copy.every(({ content }) => /^[#/*]+$/.test(content) && content !== "*/")) continue;
    const end = copy.at(-1)?.end ?? 0;
    const certain = ended || (copy.length === needed && end < text.length);
    return certain ? { keep: first.start, seen: end + 1, reason: "already-there" } : undefined;
  }
  return undefined;
}

const MOST_LINES_NEEDED = 4;
const DECLARATION = /^(?:(?:export|pub|async|public|private|static) ){0,3}(?:def|class|function|func|fn) \w/;
const PREAMBLE = /^(?:@|#\[|\[\w+\]$|\/\*|\*|<!--|\W{1,3}$)/;

/**
 * How many of the lines below the text must repeat to count as a copy. One whole statement is proof. A comment,
 * decorator or opening line is not, since a new item may well share those with the next item.
 */
function linesThatProveACopy(around: Surroundings): number {
  const { following, language } = around;
  const widths = following.map((line) => widthOf(indentOf(line), around));
  const isPreamble = (content: string): boolean =>
    PREAMBLE.test(content) || language.lineComments.some((open) => content.startsWith(open));
  let statements = 0;
  const index = following.findIndex((line, offset) => {
    const content = line.trimStart();
    if (DECLARATION.test(content) || (offset === 0 && startsWithCloser(content))) return true;
    if (isPreamble(content)) return false;
    const goesOn = (widths[offset + 1] ?? 0) > (widths[0] ?? 0);
    return ++statements === MOST_LINES_NEEDED || (!goesOn && !opensBlock(content));
  });
  return index < 0 ? following.length : index + 1;
}

function isSame({ start, indent, content }: Line, existing: string, mayBeHalf: boolean, around: Surroundings): boolean {
  const expected = existing.trimStart();
  const width = widthOf(indent, around);
  // A closer typed at the level of the lines above has nothing to close there, so it copies the closer below.
  const isStray = start === 0 && startsWithCloser(content) && widthOf(indentOf(around.previousLine), around) <= width;
  if (width !== widthOf(indentOf(existing), around) && !isStray) return false;
  if (content === expected || (start === 0 && content + around.lineAfter.trimEnd() === expected)) return true;
  return mayBeHalf && expected.startsWith(content) && !/\d/.test(expected.charAt(content.length));
}
