// Puts code into a Markdown fence that it cannot close, and takes the code out of an answer.
import { languageOf } from "../text/languages";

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
  const text = answer
    .replaceAll("\r", "")
    .replace(new RegExp(`^\\s*(?:[A-Z].* .*[:.!]\\s*\\n){0,3}${fence}\\w+\\n`), "");
  const [inside = ""] = text.split(new RegExp(`^${fence}\`*[ \\t]*$|(?<=[^\\s\`])${fence}\\s*$(?![^])`, "m"), 1);
  // A long fence may be closed with the usual short one.
  const isUnpaired = (inside.match(/^```/gm)?.length ?? 0) % 2 === 1;
  return (isUnpaired ? inside.replace(/\n```\s*$/, "") : inside).replace(/^(?:[ \t]*\n)+/, "").trimEnd();
}
