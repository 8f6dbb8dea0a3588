// Finds a document's indentation unit, and rewrites other text's indentation to it.

/** A tab or a run of spaces: the commonest step between neighbouring lines. Undefined when nothing is indented. */
export function detectIndentUnit(document: string): string | undefined {
  const votes = new Map<string, number>();
  let previous = "";
  for (const line of document.split("\n")) {
    const indent = indentOf(line);
    // The stars of a block comment are aligned, not indented.
    if (isBlank(line) || line[indent.length] === "*") continue;
    const step = indent.startsWith("\t") ? "\t" : indent.slice(previous.length);
    if (step === "\t" || /^ {2,8}$/.test(step)) votes.set(step, (votes.get(step) ?? 0) + 1);
    previous = indent;
  }
  return [...votes].sort(([a, aVotes], [b, bVotes]) => bVotes - aVotes || a.length - b.length)[0]?.[0];
}

/** Whether tabs and spaces each indent a fair share of the lines, as where a tab stands for eight spaces. */
export function mixesIndentation(document: string): boolean {
  const tabs = document.match(/^\t/gm)?.length ?? 0;
  const spaces = document.match(/^ {2,80}[^\s*]/gm)?.length ?? 0;
  return Math.min(tabs, spaces) > (tabs + spaces) / 30 && Math.min(tabs, spaces) > 1;
}

/** A tab is one level in any unit. Spaces short of a level are alignment, and stay. */
export function convertIndent(indent: string, from: string, to: string): string {
  const spaces = indent.replaceAll("\t", "").length;
  const size = from === "\t" ? TAB_COLUMNS : from.length;
  return to.repeat(indent.length - spaces + Math.floor(spaces / size)) + " ".repeat(spaces % size);
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

const TAB_COLUMNS = 4;
