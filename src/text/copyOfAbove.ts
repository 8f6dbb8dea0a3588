// The stop rule for text that defines again, word for word, what stands above the cursor.
import { startsWithCloser } from "./blockEnd";
import { indentOf } from "./indentation";
import type { Line, WrittenText, Stop } from "./writtenText";
import type { Surroundings } from "./surroundings";

export function atCopyOfAbove({ text, around, lines, ownAt, openAt }: WrittenText, ended: boolean): Stop | undefined {
  if (around.language.prose || around.oneLine) return undefined;
  const written = lines.filter(({ content }) => content !== "");
  let shallowest = Infinity;
  for (const [index, line] of written.entries()) {
    // Under a header that the text wrote, a name is in a new scope and defines something else.
    if (line.indent.length > shallowest) continue;
    shallowest = line.indent.length;
    if (ownAt(line.start) || openAt(line.start)?.quoting || !isDefinition(line.content)) continue;
    const { above, headers } = outlineOf(around);
    const header = headers.get(line.indent + line.content);
    if (header === undefined) continue;
    const block = blockAt(above, header);
    const copy = written.slice(index, index + block.length);
    const isSame = (one: Line | undefined, existing = ""): boolean => one?.content === existing.trim();
    const end = copy.at(-1)?.end ?? 0;
    const isHalf = (one: Line, existing = ""): boolean =>
      ended && one.end === text.length && existing.trim().startsWith(one.content);
    if (!copy.every((one, offset) => isSame(one, block[offset]) || isHalf(one, block[offset]))) continue;
    const certain = ended
      ? copy.length >= Math.min(2, block.length)
      : copy.length === block.length && end < text.length;
    if (!certain || (block.length === 1 && !/(?:\}|=>.{1,200});?$|^(?:def|fun) /.test(line.content))) continue;
    // The comment and decorators above the copy are cut too.
    let lead = 0;
    while (isSame(written[index - lead - 1], above[header - lead - 1])) lead++;
    return { keep: written[index - lead]?.start ?? 0, seen: end + 1, reason: "already-there" };
  }
  return undefined;
}

/** Statements and data may rightly come twice, but a named definition may not. */
function isDefinition(content: string): boolean {
  if (STATEMENT.test(content) || !/^[.#]?[\p{L}_$]/u.test(content)) return false;
  return !/^[\w$.:!]*(?: ?=[^>]*)?[([]$/.test(content);
}

const STATEMENT =
  /^(?:if|else|elif|elsif|unless|for|foreach|while|until|do|loop|switch|match|select|case|when|try|with|await|return|end)\b/;

interface Outline {
  /** The lines above the cursor's that are not blank. */
  readonly above: readonly string[];
  /** The index in `above` of each line that is not nested in a block other than those around the cursor. */
  readonly headers: ReadonlyMap<string, number>;
}

const outlines = new WeakMap<Surroundings["cursor"], Outline>();

function outlineOf({ cursor }: Surroundings): Outline {
  let outline = outlines.get(cursor);
  if (outline) return outline;
  const lines = cursor.before.split("\n").slice(0, -1);
  const above = lines.map((line) => line.trimEnd()).filter((line) => line !== "");
  const headers = new Map<string, number>();
  for (let index = above.length - 1, shallowest = Infinity; index >= 0; index--) {
    const line = above[index] ?? "";
    if (indentOf(line).length > shallowest) continue;
    shallowest = indentOf(line).length;
    if (!headers.has(line)) headers.set(line, index);
  }
  outline = { above, headers };
  outlines.set(cursor, outline);
  return outline;
}

/** A header with the lines further in, and the braces or `end` at its own level. */
function blockAt(above: readonly string[], header: number): string[] {
  const depth = indentOf(above[header] ?? "").length;
  const length = above.slice(header + 1).findIndex((line) => {
    const content = line.trimStart();
    const inward = line.length - content.length - depth;
    return inward < 0 || (inward === 0 && content !== "{" && !startsWithCloser(content));
  });
  return above.slice(header, length < 0 ? undefined : header + 1 + length);
}
