// Separates a reasoning model's answer from the thoughts that it writes first.

/** Works on an unfinished answer too, which is empty for as long as the model is thinking. */
export function withoutThinking(answer: string): string {
  const text = answer.trimStart();
  if (text !== "" && OPENING.startsWith(text)) return "";
  const closingAt = text.indexOf(CLOSING);
  if (closingAt < 0) return text.startsWith(OPENING) ? "" : answer;
  const isThought = text.startsWith(OPENING) || wasOpenedByTemplate(text.slice(0, closingAt));
  return isThought ? text.slice(closingAt + CLOSING.length).trimStart() : answer;
}

/** Some chat templates write the opening tag themselves. A closing tag inside a line or a code block is only quoted. */
function wasOpenedByTemplate(beforeClosing: string): boolean {
  const isInCode = beforeClosing.split("```").length % 2 === 0;
  return !isInCode && !beforeClosing.includes(OPENING) && (beforeClosing === "" || beforeClosing.endsWith("\n"));
}

const OPENING = "<think>";
const CLOSING = "</think>";
