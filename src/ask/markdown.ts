// Splits an answer into prose and code, and makes each safe to show as a Markdown document of its own.
import { fenceFor } from "../text/fences";

export interface AnswerBlock {
  /** Holds no image, link or HTML. */
  readonly markdown: string;
  /** Set for a code block: exactly what the model wrote. */
  readonly code?: string;
}

/** Works on an unfinished answer too. */
export function blocksOf(answer: string): AnswerBlock[] {
  const blocks: AnswerBlock[] = [];
  /** The code block that is open. `fence` is empty for a block that is only indented. */
  let open: { indent: number; fence: string; language: string } | undefined;
  /** How many blocks are open inside `open`. Markdown has no such nesting, but models write it all the same. */
  let innerBlocks = 0;
  let lines: string[] = [];
  function flush(): void {
    const text = lines.join("\n");
    if (text.trim() !== "") blocks.push(open ? codeBlock(text.trimEnd(), open.language) : { markdown: inert(text) });
    lines = [];
  }
  for (const line of answer.split(/\r\n?|\n/)) {
    const indent = line.search(/\S|$/);
    const [fence = ""] = /^(?:`{3,}|~{3,})/.exec(line.slice(indent)) ?? [];
    const info = line.slice(indent + fence.length).trim();
    if (open?.fence === "" && line.trim() !== "" && indent < open.indent) {
      flush();
      open = undefined;
    }
    const opensIndented = !open && fence === "" && indent >= 4 && indent < line.length && lines.at(-1)?.trim() === "";
    if (opensIndented && !lines.some((each) => LIST_ITEM.test(each))) {
      flush();
      open = { indent, fence: "", language: "" };
    }
    const mayBeFence = fence !== "" && !info.includes("`") && open?.fence !== "" && fence.startsWith(open?.fence ?? "");
    const isInner = mayBeFence && open !== undefined && (info !== "" || innerBlocks > 0);
    if (isInner) innerBlocks += info === "" ? -1 : 1;
    // A fence that lies further in than the block's own is part of the code, as in a documentation comment.
    if (mayBeFence && !isInner && (!open || indent < open.indent + 2)) {
      flush();
      open = open ? undefined : { indent, fence, language: /^[\w+#-]*/.exec(info)?.[0] ?? "" };
    } else lines.push(line.slice(Math.min(indent, open?.indent ?? 0)));
  }
  flush();
  return blocks;
}

function codeBlock(code: string, language: string): AnswerBlock {
  const fence = fenceFor(code, "");
  return { code, markdown: `${fence}${language}\n${code}\n${fence}` };
}

/**
 * Disarms links, images and HTML by spelling brackets as entities, except in a code span, which would show the
 * entities.
 */
function inert(prose: string): string {
  const entityOf = (marks: string): string => `&#${marks.charCodeAt(marks.length - 1)};`;
  const parts = prose.split(/(`[^`\n]+`)/);
  // Among stray or escaped backticks, or in a table, a renderer may find no span where we do.
  const isPlain = !/``|-[: ]?\||\|[: ]?-/.test(prose) && parts.every((part, i) => i % 2 === 1 || !/`|\\$/.test(part));
  const staysSpan = (span: string): boolean => !/[<[]/.test(span) || (isPlain && !/!\[|\][(:]/.test(span));
  const spelledOut = (span: string): string => span.slice(1, -1).replace(/[!-/:-@[-`{-~]/g, entityOf);
  return parts
    .map((part, i) => (i % 2 === 0 ? part.replace(/\\?[<[]/g, entityOf) : staysSpan(part) ? part : spelledOut(part)))
    .join("");
}

const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,3}[.)]) /;
