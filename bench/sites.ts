// Picks the lines and blocks that are removed from the corpus and typed back.
import { seededRandom } from "../src/decoding/random";
import type { SourceFile } from "./corpus";

export interface Site {
  readonly file: SourceFile;
  /** After the first line's indentation. */
  readonly start: number;
  /** At the end of the last line. */
  readonly end: number;
  /** The earlier site, just above, that the typist comes back to. */
  readonly follows?: Site;
}

/** Every third visit goes back to the file before the last, and on from where it was left. */
export function pickVisits(corpus: readonly SourceFile[], count: number, seed: number): Site[] {
  const fresh = pickSites(corpus, count, seed);
  const visits: Site[] = [];
  while (visits.length < count) visits.push((visits.length % 3 === 2 && siteBelow(visits.at(-2))) || fresh.shift());
  return visits;
}

function siteBelow(follows: Site): Site | undefined {
  const { file, end } = follows;
  const lineStarts = [...file.text.slice(end, end + 600).matchAll(/\n/g)].map(({ index }) => end + index + 1);
  const site = lineStarts.map((offset) => siteAt(file, offset, 1)).find(Boolean);
  return site && { ...site, follows };
}

/** The languages take turns, and every third site is a block of several lines. */
export function pickSites(
  corpus: readonly SourceFile[],
  count: number,
  seed: number,
  wanted = (_site: Site) => true,
): Site[] {
  const random = seededRandom(seed);
  const languages = [...new Set(corpus.map(({ languageId }) => languageId))];
  const sites: Site[] = [];
  for (let tries = 0; sites.length < count; tries++) {
    if (tries > 50_000)
      throw new Error("The corpus has too few lines of code to type. Pass a folder with more source files.");
    // A corpus that cannot give long prompts, every language or blocks gives what it has.
    const isStrict = tries < 25_000;
    const turn = isStrict ? sites.length : tries;
    const files = corpus.filter(({ languageId }) => languageId === languages[turn % languages.length]);
    const file = files[Math.floor(random() * files.length)];
    const lineCount = lineCountAt(turn) > 1 ? 2 + Math.floor(random() * 2) : 1;
    const site = siteAt(file, Math.floor(random() * file.text.length), lineCount);
    const isNew = site && !sites.some((other) => other.file === file && Math.abs(other.start - site.start) < 500);
    const isJump = site && site.start > MIN_PREFIX_CHARS && file !== sites.at(-1)?.file;
    if (isNew && (isJump || !isStrict) && wanted(site)) sites.push(site);
  }
  return sites;
}

/** Every third site is a block, and no language gets them all. */
export function lineCountAt(turn: number): number {
  return Math.floor(turn + turn / 3) % 3 === 2 ? 2 : 1;
}

export function siteAt(file: SourceFile, offset: number, lineCount: number): Site | undefined {
  const lineStart = file.text.lastIndexOf("\n", offset) + 1;
  const lines = file.text
    .slice(lineStart, lineStart + 600)
    .split("\n")
    .slice(0, lineCount);
  const typed = lines.join("\n").trimStart();
  const isCode = lines.every(
    (line) => line.trim() !== "" && line === line.trimEnd() && !/^\s*(\/\/|\/?\*|#|"""|import )/.test(line),
  );
  const isProse = /\b(\w+[,.]? ){6}/.test(typed);
  const keys = typed.replace(/\n\s*/g, "\n").length;
  if (!isCode || isProse || keys < 20 * Math.min(lineCount, 2) || keys > 45 + 15 * lineCount || !isBalanced(typed))
    return undefined;
  const end = lineStart + lines.join("\n").length;
  return { file, start: end - typed.length, end };
}

function isBalanced(text: string): boolean {
  let rest = text.replace(/"[^"\n]*"|'[^'\n]*'/g, "").replace(/[^()[\]{}"'`]/g, "");
  while (/\(\)|\[\]|\{\}|``/.test(rest)) rest = rest.replace(/\(\)|\[\]|\{\}|``/g, "");
  return rest === "";
}

/** Enough for a prompt of 768 tokens. */
const MIN_PREFIX_CHARS = 3500;
