// Finds where a code block of an answer ends. Markdown has no blocks inside blocks, but models write them all the same.
import { isBlank } from "../text/indentation";

export interface FoundBlock {
  readonly lines: readonly string[];
  readonly language: string;
  /** How many columns each line loses. */
  readonly indent: number;
  /** The index of the first line after the block. */
  readonly next: number;
}

interface Fence {
  readonly at: number;
  readonly indent: number;
  readonly marks: string;
  /** What follows the marks, such as a language. A closing fence has none. */
  readonly info: string;
}

/** Undefined unless the line opens a block. A block that is never closed runs to the end of the answer. */
export function fencedCodeAt(lines: readonly string[], at: number): FoundBlock | undefined {
  const opening = fenceAt(lines, at);
  if (!opening) return undefined;
  const language = /^[\w+#-]*/.exec(opening.info)?.[0] ?? "";
  // A fence that lies further in than the block's own is part of the code, as in a documentation comment.
  const isRival = ({ marks, indent }: Fence): boolean => marks.startsWith(opening.marks) && indent < opening.indent + 2;
  const fences = lines.flatMap((_line, index) => (index > at && fenceAt(lines, index)) || []).filter(isRival);
  const closing =
    closingAfterInnerBlocks(fences, /^(?:md|markdown)$/.test(language)) ?? fences.find(({ info }) => !info);
  const end = closing?.at ?? lines.length;
  return { lines: lines.slice(at + 1, end), language, indent: opening.indent, next: end + 1 };
}

/** Code that is only indented, after a blank line. In a list, such lines are a further paragraph. */
export function indentedCodeAt(lines: readonly string[], at: number, prose: readonly string[]): FoundBlock | undefined {
  const first = lines[at] ?? "";
  const indent = depthOf(first);
  if (indent < 4 || isBlank(first) || !isBlank(prose.at(-1) ?? "start")) return undefined;
  if (prose.some((line) => LIST_ITEM.test(line))) return undefined;
  const after = lines.findIndex((line, index) => index > at && !isBlank(line) && depthOf(line) < indent);
  const next = after < 0 ? lines.length : after;
  return { lines: lines.slice(at, next), language: "", indent, next };
}

export function depthOf(line: string): number {
  return line.search(/\S|$/);
}

/** Undefined if the fences do not pair up, as when a string in the code holds a single one. */
function closingAfterInnerBlocks(fences: readonly Fence[], isMarkdown: boolean): Fence | undefined {
  let innerBlocks = 0;
  for (const [i, fence] of fences.entries()) {
    // In a page of Markdown, a fence with no language opens a block if two more follow: its own end, and the page's.
    const opensBare = isMarkdown && innerBlocks === 0 && fences[i + 1]?.info === "" && i + 2 < fences.length;
    if (fence.info !== "" || opensBare) innerBlocks++;
    else if (innerBlocks > 0) innerBlocks--;
    else return fence;
  }
  return undefined;
}

function fenceAt(lines: readonly string[], at: number): Fence | undefined {
  const line = lines[at] ?? "";
  const indent = depthOf(line);
  const [marks] = /^(?:`{3,}|~{3,})/.exec(line.slice(indent)) ?? [];
  const info = line.slice(indent + (marks?.length ?? 0)).trim();
  return marks && !info.includes("`") ? { at, indent, marks, info } : undefined;
}

const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,3}[.)]) /;
