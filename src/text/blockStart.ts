// Tells a place where a whole block is called for.
import type { Cursor } from "../protocol/suggestion";
import { opensBlock } from "./writtenText";
import { surroundingsOf } from "./surroundings";

/** An empty line after a comment, a docstring or a line that opens a body. */
export function isBlockStart(cursor: Cursor): boolean {
  const { lineBefore, lineAfter, previousLine, language, open } = surroundingsOf(cursor);
  if (language.prose || open?.quoting || `${lineBefore}${lineAfter}`.trim() !== "") return false;
  const above = previousLine.trim();
  const endsComment = [...language.blockComments.map(({ close }) => close), '"""'].some((end) => above.endsWith(end));
  return endsComment || language.lineComments.some((sign) => above.startsWith(sign)) || opensBlock(above);
}
