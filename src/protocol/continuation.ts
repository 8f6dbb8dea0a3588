// For an output that can only be added to, such as a terminal: what to add when an answer has grown.

/** If the text sent so far turns out to be the model's thoughts, the real answer starts in a new paragraph. */
export function continuation(sent: string, answer: string): string {
  if (answer.startsWith(sent)) return answer.slice(sent.length);
  return sent.startsWith(answer) ? "" : `\n\n${answer}`;
}
