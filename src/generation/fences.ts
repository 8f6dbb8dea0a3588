// Puts code into a Markdown fence that it cannot close, and takes the code out of an answer.

/** Longer than any run of backticks in the code. */
export function fenceFor(code: string): string {
  return "`".repeat(Math.max(2, ...Array.from(code.matchAll(/`{3,}/g), ([run]) => run.length)) + 1);
}

/**
 * The answer was started inside an open fence, so what follows its closing is prose. A model may still chat first and
 * open a fence of its own, and an unfinished answer may end in half of one.
 */
export function codeIn(answer: string, fence: string, languageId: string): string {
  const lines = answer.replaceAll("\r", "").split("\n");
  // In Markdown a shorter fence is content.
  const isFence = (line: string): boolean => line.trimStart().startsWith(fence);
  const opensOwn = lines.findIndex((line) => isFence(line) && /\w/.test(line) && languageId !== "markdown");
  const inside = lines.slice(opensOwn + 1);
  const end = inside.findIndex(isFence);
  const code = (end < 0 ? inside : inside.slice(0, end)).join("\n");
  const unfenced = code.endsWith(fence) ? code.slice(0, -fence.length) : code;
  return unfenced.replace(/^(?:[ \t]*\n)+/, "").trimEnd();
}
