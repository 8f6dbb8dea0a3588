// The stop rule for text that writes out again the lines below the cursor.
import { startsWithCloser } from "./blockEnd";
import { indentOf, isBlank } from "./indentation";
import { closesPartOf, opensBlock, widthOf, type Line, type Passage, type Stop } from "./passage";
import type { Surroundings } from "./surroundings";

export function atCopyOfFollowing({ text, around, lines, ownAt }: Passage, ended: boolean): Stop | undefined {
  const { following } = around;
  if (around.oneLine || following.length === 0) return undefined;
  const written = lines.filter(({ start, end }) => !isBlank(text.slice(start, end)));
  const needed = linesThatProveACopy(around);
  for (const [index, first] of written.entries()) {
    if (ownAt(first.start)) continue;
    const copy = written.slice(index, index + needed);
    const mayBeHalf = ({ start, end }: Line): boolean => ended && start > 0 && end === text.length;
    if (!copy.every((line, offset) => isSame(line, following[offset] ?? "", mayBeHalf(line), around))) continue;
    if (first.content.startsWith("</") && closesPartOf(text.slice(0, first.start), first.content)) continue;
    const end = copy.at(-1)?.end ?? 0;
    const certain = ended || (copy.length === needed && end < text.length);
    return certain ? { keep: first.start, seen: end + 1, reason: "already-there" } : undefined;
  }
  return undefined;
}

const MOST_LINES_NEEDED = 4;
const DECLARATION = /^(?:(?:export|pub|async|public|private|static) ){0,3}(?:def|class|function|func|fn) \w/;
const PREAMBLE = /^(?:@|#\[|\[\w+\]$|\/\*|\*|\W{1,3}$)/;

/** One statement is proof. A new list item or test may well start like the next one, so there it takes the whole. */
function linesThatProveACopy(around: Surroundings): number {
  const { following } = around;
  const widths = following.map((line) => widthOf(indentOf(line), around));
  const index = following.findIndex((line, offset) => {
    const content = line.trimStart();
    if (DECLARATION.test(content) || (offset === 0 && startsWithCloser(content))) return true;
    const goesOn = (widths[offset + 1] ?? 0) > (widths[0] ?? 0);
    return !goesOn && !opensBlock(content) && !PREAMBLE.test(content);
  });
  return Math.min(index < 0 ? following.length : index + 1, MOST_LINES_NEEDED);
}

function isSame({ start, indent, content }: Line, existing: string, mayBeHalf: boolean, around: Surroundings): boolean {
  const expected = existing.trimStart();
  const width = widthOf(indent, around);
  // A closer typed at the level of the lines above has nothing to close there: it is the one below.
  const isStray = start === 0 && startsWithCloser(content) && widthOf(indentOf(around.previousLine), around) <= width;
  if (width !== widthOf(indentOf(existing), around) && !isStray) return false;
  if (content === expected || (start === 0 && content + around.lineAfter.trimEnd() === expected)) return true;
  return mayBeHalf && expected.startsWith(content) && !/\d/.test(expected.charAt(content.length));
}
