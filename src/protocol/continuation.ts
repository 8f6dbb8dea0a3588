// For an output that can only be added to, such as a terminal: what to add when an answer has grown.

/** An answer that turns out to have been a model's thoughts starts anew, in a paragraph of its own. */
export function continuation(sent: string, answer: string): string {
  if (answer.startsWith(sent)) return answer.slice(sent.length);
  return sent.startsWith(answer) ? "" : `\n\n${answer}`;
}
