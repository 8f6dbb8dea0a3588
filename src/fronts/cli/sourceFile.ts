// Reads the user's file, and finds a line and column in it.
import { createReadStream } from "node:fs";
import { badInput, messageOf } from "../../protocol/problem";

export async function readSource(path: string): Promise<string> {
  const unreadable = (cause: unknown): never => {
    const why = READ_ERRORS[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
    throw badInput(`Cannot read ${path}: ${why}.`, "Check the path.");
  };
  // A pipe or a device tells no size and may never end, so the read itself stops one byte past the limit.
  const chunks = await createReadStream(path, { end: MAX_FILE_MB * 1e6 })
    .toArray()
    .catch(unreadable);
  const bytes = Buffer.concat(chunks as Buffer[]);
  if (bytes.length > MAX_FILE_MB * 1e6) {
    throw badInput(`${path} is too large: the limit is ${MAX_FILE_MB} MB.`, "Pass a part of it.");
  }
  const notText = badInput(`${path} is not UTF-8 text.`, "Save it as UTF-8.");
  if (bytes.includes(0)) throw notText;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r(?!\n)/g, "\n");
  } catch {
    throw notText;
  }
}

/** `line` and `column` count from 1, the column in UTF-16 units. */
export function offsetOf(text: string, line: number, column: number): number {
  const { start, end } = lineRange(text, line);
  const offset = start + column - 1;
  if (offset > end) {
    throw badInput(`Line ${line} has no column ${column}.`, `Its end is at ${line}:${end - start + 1}.`);
  }
  if ((text.codePointAt(offset - 1) ?? 0) > 0xffff) {
    throw badInput(
      `${line}:${column} is inside a character of two UTF-16 units.`,
      `Use column ${column - 1} or ${column + 1}.`,
    );
  }
  return offset;
}

/** The span of a line, counted from 1, without its line end. */
export function lineRange(text: string, line: number): { start: number; end: number } {
  let start = 0;
  for (let reached = 1; reached < line; reached++) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0) throw badInput(`The file has no line ${line}.`, `Its last line is ${reached}.`);
  }
  const newline = text.indexOf("\n", start);
  return { start, end: newline < 0 ? text.length : text[newline - 1] === "\r" ? newline - 1 : newline };
}

/** The line end that most lines from `start` to `end` have. A last line with no end takes that of the line above. */
export function lineEndOf(text: string, start: number, end: number): string {
  const last = text.indexOf("\n", end);
  const endsIn = (from: number): string[] | null => text.slice(from, last < 0 ? undefined : last + 1).match(/\r?\n/g);
  const ends = endsIn(start) ?? endsIn(Math.max(0, start - 2)) ?? [];
  return ends.filter((each) => each === "\r\n").length > ends.length / 2 ? "\r\n" : "\n";
}

const MAX_FILE_MB = 50;
const READ_ERRORS: Partial<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};
