// Takes the message out of the `git commit` command that a model writes.

/** The message ends at its closing quote, whatever options or commands follow. It may hold quotations of its own. */
export function messageIn(command: string): string {
  const text = command.replace(/^git commit -m "/, "");
  let isInInnerQuotes = false;
  for (const { index } of text.matchAll(/(?<!\\)"/g)) {
    // A quote that opens a quotation stands before its first word.
    const opens: boolean =
      !isInInnerQuotes && /[\s([]/.test(text.charAt(index - 1)) && /[^\s;&|]/.test(text.charAt(index + 1));
    if (!opens && !isInInnerQuotes) return unescaped(text.slice(0, index));
    isInInnerQuotes = opens;
  }
  return unescaped(text);
}

function unescaped(text: string): string {
  return text.replace(/\\(["`$\\])/g, "$1").trim();
}
