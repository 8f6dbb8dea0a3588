// Lines that a release added to a package, as sites in its older version. Finished files are full of near copies.
import { diffLines } from "diff";
import { seededRandom } from "../src/decoding/random";
import { packageSources, type SourceFile } from "./corpus";
import { lineCountAt, siteAt, type Site } from "./sites";

const RELEASES = [
  ["mobx@6.3.0", "mobx@6.13.0", "src", "typescript"],
  ["httpx==0.23.0", "httpx==0.27.0", "httpx", "python"],
  ["canvas@2.7.0", "canvas@2.11.0", "src", "cpp"],
] as const;

/** The packages take turns. `corpus` is their older versions. */
export function addedLines(count: number, seed: number): { corpus: SourceFile[]; sites: Site[] } {
  const random = seededRandom(seed);
  const packages = RELEASES.map(([older, newer, folder, languageId]) => {
    const files = packageSources(older, folder, languageId);
    return { files, hunks: hunksBetween(files, packageSources(newer, folder, languageId)) };
  });
  const sites: Site[] = [];
  while (sites.length < count) {
    const { hunks } = packages[sites.length % packages.length];
    if (hunks.length === 0)
      throw new Error(`The releases have only ${sites.length} places to type. Ask for fewer sites.`);
    // Each hunk is drawn once, so that one large addition cannot fill the sample.
    const [hunk] = hunks.splice(Math.floor(random() * hunks.length), 1);
    const fitting = sitesIn(hunk, lineCountAt(sites.length));
    if (fitting.length > 0) sites.push(fitting[Math.floor(random() * fitting.length)]);
  }
  return { corpus: packages.flatMap(({ files }) => files), sites };
}

interface Hunk {
  readonly file: SourceFile;
  /** The older text around the lines that the hunk replaces. */
  readonly above: string;
  readonly below: string;
  readonly added: string;
}

export function hunksBetween(older: readonly SourceFile[], newer: readonly SourceFile[]): Hunk[] {
  return older.flatMap((file) => {
    const parts = diffLines(file.text, newer.find(({ path }) => path === file.path)?.text ?? file.text);
    let offset = 0;
    return parts.flatMap(({ value, added }, i) => {
      if (!added) offset += value.length;
      if (!added) return [];
      const removedLength = parts[i - 1]?.removed ? parts[i - 1].value.length : 0;
      return { file, above: file.text.slice(0, offset - removedLength), below: file.text.slice(offset), added: value };
    });
  });
}

/** The hunk's earlier lines are there already, and its later ones are not. A line that was only indented anew is no new code. */
export function sitesIn({ file, above, below, added }: Hunk, lineCount: number): Site[] {
  const lines = added.split(/(?<=\n)/);
  const removed = file.text.slice(above.length, file.text.length - below.length);
  return lines.flatMap((_, first) => {
    const typed = lines.slice(first, first + lineCount);
    if (typed.length < lineCount || typed.some((line) => line.trim().length > 1 && removed.includes(line.trim())))
      return [];
    const head = above + lines.slice(0, first).join("");
    return siteAt({ ...file, text: head + typed.join("") + below }, head.length, lineCount) ?? [];
  });
}
