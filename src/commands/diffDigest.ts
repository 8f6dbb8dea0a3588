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
  const sections = `\n${diff}`.split("\ndiff --git ").slice(1);
  const files: FileChange[] = [];
  const counts = { quoted: 0, named: 0 };
  for (const section of sections.slice(0, MAX_EXAMINED_FILES)) {
    if (counts.quoted === MAX_FILES) break;
    const change = await inSlice(() => changeIn(`diff --git ${section}`));
    const isQuoted = change.lines.length > 0 && !(await Promise.all(change.paths.map(isExcluded))).includes(true);
    // Files that are only named have a limit of their own, so that they cannot push the real change out.
    if (!isQuoted && counts.named === MAX_FILES) continue;
    counts[isQuoted ? "quoted" : "named"]++;
    files.push(isQuoted ? change : { ...change, lines: [] });
  }
  const quoted = files.filter(({ lines }) => lines.length > 0);
  const share = Math.floor(MAX_CHARS / quoted.length);
  const paragraphs = files.map(({ heading, lines }) => [heading, ...firstLines(lines, share)].join("\n"));
  if (sections.length > files.length) paragraphs.push(`and ${sections.length - files.length} more files`);
  return { text: paragraphs.join("\n\n"), quotedPaths: quoted.flatMap(({ paths }) => paths) };
}

/** The library reads the header, which holds the names. Of the hunks, which may have megabytes, only the start is needed. */
function changeIn(section: string): FileChange {
  const hunksAt = section.indexOf("\n@@ ");
  const header = hunksAt < 0 ? section : section.slice(0, hunksAt);
  const { oldFileName, newFileName, isCreate, isDelete, isRename } = parse(header);
  const names = [oldFileName, newFileName].flatMap((name) => (name && name !== "/dev/null" ? name : []));
  const paths = [...new Set(names.map((name) => name.replace(/^[ab]\//, "")))];
  const path = paths.at(-1);
  if (path === undefined) throw unreadable();
  const event = isCreate ? "new file" : isDelete ? "deleted file" : isRename && `rename from ${paths[0]}`;
  const [hunkHeader = "", ...lines] = section.slice(header.length + 1).split("\n", MAX_CHARS);
  const startsAtTop = / \+[01][, ]/.test(hunkHeader);
  const opening = startsAtTop ? lines.slice(0, OPENING_LINES) : [];
  return { heading: event ? `${path}, ${event}` : path, paths, lines: isGenerated(path, opening) ? [] : lines };
}

function parse(header: string): StructuredPatch {
  try {
    return parsePatch(header)[0] as StructuredPatch;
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
    // This leaves out each hunk's header, and Git's remark on a missing final newline.
    if (!/^[ +-]/.test(line)) continue;
    const shortened = line.slice(0, Math.min(MAX_LINE_CHARS, maxChars - 1)).replaceAll("\r", "");
    left -= shortened.length + 1;
    if (left < 0) break;
    kept.push(shortened);
  }
  return kept;
}

const MAX_EXAMINED_FILES = 2000;
const MAX_FILES = 20;
const MAX_CHARS = 2400;
const MAX_LINE_CHARS = 160;
const OPENING_LINES = 5;
