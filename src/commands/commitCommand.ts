// Takes the message out of the `git commit` command that a model writes.

/** The message ends at its closing quote, whatever options or commands follow. It may hold quotations of its own. */
export function messageIn(command: string): string {
  const text = command.replace(/^git commit -m "/, "");
  const quotes = Array.from(text.matchAll(/(?<!\\)"/g), ({ index }) => index);
  // A quote after an odd number of others ends a quotation, and one after a blank begins one.
  const mayClose = (index: number, earlier: number): boolean => earlier % 2 === 0 && /\S/.test(text.charAt(index - 1));
  const closing = quotes.find((index, earlier) => mayClose(index, earlier) && SHELL_SYNTAX.test(text.slice(index + 1)));
  const unpaired = quotes.length % 2 === 1 ? quotes.at(-1) : undefined;
  return text
    .slice(0, closing ?? unpaired)
    .replace(/\\(["`$\\])/g, "$1")
    .trim();
}

const SHELL_SYNTAX = /^\s*[;&|>#]|^\s+--?\w/;
