// Shortens a staged diff to fit a model's prompt, giving every file a share.
import { parsePatch, type StructuredPatch } from "diff";
import { badInput } from "../protocol/problem";
import { inSlice } from "../time/slices";
import { isGenerated } from "./generatedFiles";

export interface Digest {
  /** A paragraph for each file, which begins with the file's path. Empty if the diff is empty. */
  readonly text: string;
  /** The files whose lines the text holds. */
  readonly quotedPaths: readonly string[];
}

interface FileChange {
  readonly heading: string;
  /** The file's paths before and after the change. */
  readonly paths: readonly string[];
  readonly lines: readonly string[];
}

/** Excluded files, lock files and generated files are named, and their lines left out. */
export async function digestDiff(diff: string, isExcluded: (path: string) => Promise<boolean>): Promise<Digest> {
  // Every line of a file's content has a prefix, so none can pass for this header.
  const sections = diff.split(/(?<=\n)(?=diff --git )/).filter((section) => section.startsWith("diff --git "));
  const files: FileChange[] = [];
  for (const section of sections.slice(0, MAX_FILES)) {
    const file = await inSlice(() => changeIn(section));
    const exclusions = await Promise.all(file.paths.map(isExcluded));
    files.push(exclusions.includes(true) ? { ...file, lines: [] } : file);
  }
  const quoted = files.filter(({ lines }) => lines.length > 0);
  const share = Math.floor(MAX_CHARS / quoted.length);
  const paragraphs = files.map(({ heading, lines }) => [heading, ...firstLines(lines, share)].join("\n"));
  if (sections.length > MAX_FILES) paragraphs.push(`and ${sections.length - MAX_FILES} more files`);
  return { text: paragraphs.join("\n\n"), quotedPaths: quoted.flatMap(({ paths }) => paths) };
}

function changeIn(section: string): FileChange {
  const { oldFileName, newFileName, hunks, isCreate, isDelete, isRename } = parse(section);
  const names = [oldFileName, newFileName].flatMap((name) => (name && name !== "/dev/null" ? name : []));
  const paths = [...new Set(names.map((name) => name.replace(/^[ab]\//, "")))];
  const path = paths.at(-1);
  if (path === undefined) throw unreadable();
  const event = isCreate ? "new file" : isDelete ? "deleted file" : isRename && `rename from ${paths[0]}`;
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const opening = (hunks[0]?.newStart ?? Infinity) <= 1 ? lines.slice(0, OPENING_LINES) : [];
  return { heading: event ? `${path}, ${event}` : path, paths, lines: isGenerated(path, opening) ? [] : lines };
}

function parse(section: string): StructuredPatch {
  try {
    return parsePatch(section)[0] as StructuredPatch;
  } catch {
    // The library's message quotes the user's text.
    throw unreadable();
  }
}

function unreadable(): Error {
  return badInput("Git's diff of the staged changes could not be read.", "Write this message by hand.");
}

function firstLines(lines: readonly string[], maxChars: number): string[] {
  const kept: string[] = [];
  let left = maxChars;
  for (const line of lines) {
    // Git's remark on a missing final newline begins with a backslash.
    if (!/^[ +-]/.test(line)) continue;
    const shortened = line.slice(0, Math.min(MAX_LINE_CHARS, maxChars - 1)).replaceAll("\r", "");
    left -= shortened.length + 1;
    if (left < 0) break;
    kept.push(shortened);
  }
  return kept;
}

const MAX_FILES = 20;
const MAX_CHARS = 2400;
const MAX_LINE_CHARS = 160;
const OPENING_LINES = 5;
