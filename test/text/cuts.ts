// Cuts text out of real files, hands it back as the model's answer, and judges the document after Tab.
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { SNAPSHOT_CHARS } from "../../src/completion/anchor";
import { languageOfPath } from "../../src/text/languages";
import { documentAfterTab } from "./cases";
import { pairsOf, type Pair } from "./pairs";

export type Verdict = "whole" | "shorter" | "wrong";

export interface Outcome {
  readonly file: string;
  readonly languageId: string;
  readonly cut: Cut;
  readonly verdict: Verdict;
  /** What stands in place of the cut text after Tab, the editor's closers included; null for no suggestion. */
  readonly filled: string | null;
}

export interface Cut {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** What the editor would have put after the cursor, of what the cut text closes. Innermost first. */
  readonly closed: readonly Pair[];
}

/** A file's cuts depend on the seed and on that file alone. */
export function* cutFolder(folder: string, seed: number, cutsPerFile: number): Generator<Outcome> {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const file = path.join(folder, name);
    const languageId = languageOfPath(name);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (languageId === "plaintext" || !stats?.isFile() || stats.size > MAX_FILE_BYTES) continue;
    const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
    const pairs = pairsOf(text, languageId);
    const dice = fc.noBias(fc.tuple(fc.nat(), fc.constantFrom(...SHAPES), fc.nat(), fc.boolean()));
    for (const roll of fc.sample(dice, { seed: seed + text.length, numRuns: cutsPerFile })) {
      const cut = cutOut(text, pairs, ...roll);
      if (!cut) continue;
      const filled = fill(cut, languageId);
      yield { file, languageId, cut, filled, verdict: judge(cut, filled, pairs) };
    }
  }
}

export function count(outcomes: readonly Outcome[]): Record<Verdict, number> {
  const counts = { whole: 0, shorter: 0, wrong: 0 };
  for (const { verdict } of outcomes) counts[verdict]++;
  return counts;
}

export function describeOutcome({ file, cut, filled }: Outcome): string {
  const { text, start, end } = cut;
  const marked = `${text.slice(Math.max(0, start - 70), start)}▮${closersOf(cut.closed)}${text.slice(end, end + 50)}`;
  const [at, answer, got] = [marked, text.slice(start, end), filled].map((part) => JSON.stringify(part));
  return `${file}\n  at  ${at}\n  cut ${answer}\n  got ${got}`;
}

/**
 * A start of the cut text is harmless if it ends on a whole word, leaves out more than punctuation, and leaves nothing
 * open that the original closed. All else that differs from the original is wrong. No suggestion is harmless.
 */
export function judge({ text, start, end, closed }: Cut, filled: string | null, pairs: readonly Pair[]): Verdict {
  if (filled === null) return "shorter";
  const original = text.slice(start, end);
  const endsLine = (index: number): boolean => /^[ \t]*(?:\n|$)/.test(text.slice(index, index + 80));
  if (filled === original || (endsLine(end) && filled === original.trimEnd())) return "whole";
  for (let passed = 0; passed <= closed.length; passed++) {
    const left = closed.slice(passed);
    const kept = filled.slice(0, filled.length - closersOf(left).length);
    if (kept + closersOf(left) !== filled || !original.startsWith(kept)) continue;
    const stop = start + kept.length;
    if (left.some((pair) => pair.end <= stop) || closed.slice(0, passed).some((pair) => pair.end > stop)) continue;
    const openAt = (index: number): Pair[] =>
      pairs.filter((pair) => !pair.loose && pair.start < index && index < pair.end && !left.includes(pair));
    const endsStatement = endsLine(stop) || text[stop - 1] === ";" || /^ ?\*\//.test(text.slice(stop, stop + 3));
    if (endsStatement && endsLine(end)) {
      // The lines left out may close a block and open another like it.
      if (closersOf(openAt(end)).startsWith(closersOf(openAt(stop)))) return "shorter";
    } else if (/\w/.test(text.slice(stop, end)) && !/^\w\w/.test(text.slice(stop - 1, stop + 1))) {
      if (openAt(stop).every((pair) => pair.end > end)) return "shorter";
    }
  }
  return "wrong";
}

const MAX_FILE_BYTES = 200_000;
const MAX_CUT_CHARS = 1000;
const SHAPES = ["span", "rest of line", "lines", "block", "rest of block"] as const;

function cutOut(
  text: string,
  pairs: readonly Pair[],
  place: number,
  shape: (typeof SHAPES)[number],
  size: number,
  autoClosed: boolean,
): Cut | undefined {
  const lineStart = text.lastIndexOf("\n", (place % text.length) - 1) + 1;
  const [line = "", ...below] = text.slice(lineStart, lineStart + 2 * MAX_CUT_CHARS).split("\n");
  // The last piece may be half a line.
  if (below.pop() === undefined || line.trim() === "") return undefined;
  const depthOf = (some: string): number =>
    some.trim() === "" ? Infinity : some.replaceAll("\t", " ".repeat(8)).search(/\S/);
  const depth = depthOf(line);
  const indent = line.search(/\S/);
  // A third of the cursors stand where a line starts, as after Enter; the others anywhere in it.
  const start = lineStart + (size % 3 === 0 ? indent : Math.max(indent, (place % text.length) - lineStart));
  const lineEnd = lineStart + line.length;
  const linesWhile = (holds: (depth: number) => boolean): number =>
    [...below, "."].findIndex((next, index) => index === below.length || !holds(depthOf(next)));
  const closerAt = (index: number): number => (/^\s*(?:[)\]}]|<\/|(?:end|fi|done)\b)/.test(below[index] ?? "") ? 1 : 0);
  const inner = linesWhile((next) => next > depth);
  const siblings = linesWhile((next) => next >= depth);
  const lineCount = {
    span: 0,
    "rest of line": 0,
    lines: Math.min(siblings, 1 + (size % 5)),
    block: inner + (depthOf(below[inner] ?? "") === depth ? closerAt(inner) : 0),
    "rest of block": depth === 0 ? 0 : siblings + closerAt(siblings),
  }[shape];
  const whole = [text.slice(start, lineEnd), ...below.slice(0, lineCount)].join("\n").trimEnd();
  const tokens =
    shape === "span" ? (whole.match(/\w+|\s+|[-+*/=<>!&|:.?]+|./gu) ?? []).slice(0, 1 + (size % 8)) : [whole];
  const end = start + tokens.join("").length;
  if (text.slice(start, end).trim() === "" || end - start > MAX_CUT_CHARS) return undefined;
  if (!text.slice(start, end).isWellFormed()) return undefined;
  const closed = pairs.filter(
    (pair) =>
      /^(?:[)\]}"'`]|"""|''')$/.test(pair.closer) &&
      pair.start >= lineStart &&
      pair.start + pair.opener.length <= start &&
      pair.end - pair.closer.length >= start &&
      pair.end <= end,
  );
  // The editor closes nothing in front of other code.
  return { text, start, end, closed: autoClosed && end >= lineEnd ? closed.reverse() : [] };
}

function fill({ text, start, end, closed }: Cut, languageId: string): string | null {
  const before = text.slice(Math.max(0, start - SNAPSHOT_CHARS.before), start);
  const rest = text.slice(end, end + SNAPSHOT_CHARS.after);
  const cursor = { languageId, before, after: closersOf(closed) + rest };
  const document = documentAfterTab({ text: text.slice(start, end) }, cursor, MAX_CUT_CHARS);
  if (document === null) return null;
  // A suggestion that took the place of some of the rest shows as such, and matches no start.
  return document.endsWith(rest)
    ? document.slice(before.length, document.length - rest.length)
    : `${document.slice(before.length, before.length + end - start + 20)}…`;
}

function closersOf(pairs: readonly Pair[]): string {
  return pairs.map(({ closer }) => closer).join("");
}
