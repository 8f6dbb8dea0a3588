// Wraps code in a Markdown fence that the code cannot close, and takes the code out of an answer.
import { isBlank } from "./indentation";
import { languageOf } from "./languages";

/** Longer than any run of backticks in the code, and in prose longer than any fence that an edit may add. */
export function fenceFor(code: string, languageId: string): string {
  const runs = Array.from(code.matchAll(/`{3,}/g), ([run]) => run.length);
  return "`".repeat(Math.max(languageOf(languageId).prose ? 3 : 2, ...runs) + 1);
}

/**
 * The answer was started inside an open fence, so what follows its closing is prose. A model may still chat first and
 * open a fence of its own. Fences that are indented, or shorter, are content.
 */
export function codeIn(answer: string, fence: string): string {
  const lines = afterChat(answer.replaceAll("\r", "").trimEnd().split("\n"), fence);
  const closing = lines.findIndex((line) => line.startsWith(fence) && /^`+[ \t]*$/.test(line));
  const inside = closing < 0 ? withoutTrailingFence(lines, fence) : lines.slice(0, closing);
  const code = inside.slice(Math.max(0, inside.findIndex(hasText)), inside.findLastIndex(hasText) + 1);
  // A long fence may be closed with the usual short one.
  const isUnpaired = code.filter((line) => line.startsWith("```")).length % 2 === 1;
  return (isUnpaired && code.at(-1)?.trimEnd() === "```" ? code.slice(0, -1) : code).join("\n").trimEnd();
}

function afterChat(lines: readonly string[], fence: string): readonly string[] {
  const opening = lines.findIndex((line) => line.startsWith(fence) && /^\w+$/.test(line.slice(fence.length)));
  const chat = lines.slice(0, Math.max(0, opening)).filter(hasText);
  const isSentence = (line: string): boolean => /^[A-Z]\S* /.test(line.trim()) && /[:.!]$/.test(line.trim());
  return chat.length <= MAX_CHAT_LINES && chat.every(isSentence) ? lines.slice(opening + 1) : lines;
}

/** The fence may follow the code on its last line. */
function withoutTrailingFence(lines: readonly string[], fence: string): readonly string[] {
  const last = lines.at(-1) ?? "";
  const code = last.slice(0, -fence.length);
  return last.endsWith(fence) && /[^\s`]$/.test(code) ? lines.with(-1, code) : lines;
}

function hasText(line: string): boolean {
  return !isBlank(line);
}

const MAX_CHAT_LINES = 3;
