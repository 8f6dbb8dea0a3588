// Separates a reasoning model's answer from the thoughts that it writes first.

/** Works on an unfinished answer too, which is empty for as long as the model is thinking. */
export function withoutThinking(answer: string): string {
  const text = answer.trimStart();
  if (text !== "" && OPENING.startsWith(text)) return "";
  const closingAt = text.indexOf(CLOSING);
  if (closingAt < 0) return text.startsWith(OPENING) ? "" : answer;
  const isThought = text.startsWith(OPENING) || wasOpenedByTemplate(text, closingAt);
  return isThought ? text.slice(closingAt + CLOSING.length).trimStart() : answer;
}

/** Some chat templates write the opening tag themselves. A closing tag inside a line or a code block is only quoted. */
function wasOpenedByTemplate(text: string, closingAt: number): boolean {
  const before = text.slice(0, closingAt);
  const isInCode = before.split("```").length % 2 === 0;
  const isAtLineEdge = before === "" || before.endsWith("\n") || text[closingAt + CLOSING.length] === "\n";
  return isAtLineEdge && !isInCode && !before.includes(OPENING);
}

const OPENING = "<think>";
const CLOSING = "</think>";
