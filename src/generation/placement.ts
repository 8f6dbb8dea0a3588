// Lifts code out of its place in a document, and fits new code back: indentation, line ends and surrounding space.
import { convertIndent, detectIndentUnit, indentOf, isBlank } from "../text/indentation";

/** A range of a document, with bounded windows of what surrounds it. */
export interface Selection {
  readonly path: string;
  readonly languageId: string;
  readonly before: string;
  readonly text: string;
  readonly after: string;
  readonly eol: string;
}

export interface Placement {
  /** The selection without its indentation. */
  readonly code: string;
  /** The last lines before the selection. */
  readonly codeAbove: string;
  readonly indent: string;
  fit(code: string): string;
}

export function placementOf({ before, text, after, eol }: Selection): Placement {
  const linePrefix = before.slice(before.lastIndexOf("\n") + 1);
  const body = text.trim();
  const lead = text.slice(0, body === "" ? text.length : text.search(/\S/));
  const trail = text.slice(lead.length + body.length);
  const firstLinePrefix = (linePrefix + lead).slice((linePrefix + lead).lastIndexOf("\n") + 1);
  const [first = "", ...later] = body.split(/\r?\n/);
  const firstIndent = indentOf(firstLinePrefix);
  // Later lines may lie further out than the first, as when a selection runs past the end of a block.
  const indent = later
    .filter((line) => !isBlank(line))
    .map(indentOf)
    .reduce((a, b) => (b.length < a.length ? b : a), firstIndent);
  const extra = firstIndent.slice(indent.length);
  const unit = detectIndentUnit(`${before.slice(-3000)}${text}${after.slice(0, 1000)}`.replaceAll("\r", ""));
  const code = [extra + first, ...later.map((line) => (isBlank(line) ? "" : line.slice(indent.length)))].join("\n");

  function fit(answer: string): string {
    const lines = withoutCommonIndent(answer.split("\n"), extra === "");
    const own = detectIndentUnit(lines.join("\n"));
    const kept = new Set(code.split("\n"));
    const [head = "", ...rest] = lines.map((line) => {
      const spaces = indentOf(line);
      // A line that the model copied keeps its indentation, which may be alignment or part of a string.
      return unit && own && own !== unit && !kept.has(line)
        ? convertIndent(spaces, own, unit) + line.slice(spaces.length)
        : line;
    });
    const fitted = [head.trimStart(), ...rest.map((line) => (isBlank(line) ? "" : indent + line))].join(eol);
    const isBeforeCode = text === "" && isBlank(linePrefix) && /^[ \t]*\S/.test(after);
    return lead + fitted + (isBeforeCode ? eol + linePrefix : trail);
  }

  const above = before.replaceAll("\r\n", "\n").slice(-ABOVE_CHARS);
  const codeAbove = (before.length > ABOVE_CHARS ? above.slice(above.indexOf("\n") + 1) : above).trimEnd();
  return { code, codeAbove, indent, fit };
}

/** A model may indent its whole answer as the place would have it. */
function withoutCommonIndent(lines: string[], isWanted: boolean): string[] {
  const common = Math.min(...lines.filter((line) => !isBlank(line)).map((line) => indentOf(line).length));
  return isWanted ? lines.map((line) => line.slice(common)) : lines;
}

const ABOVE_CHARS = 1000;
