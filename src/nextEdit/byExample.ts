// Finds the places where the last few edits fit again, and gathers the evidence for each.
import { indentOf } from "../text/indentation";
import { evidenceFor, type Evidence } from "./evidence";
import { framingsOf, rulesOf } from "./generalise";
import type { FileText } from "../protocol/edits";
import type { Example } from "./history";
import { lineEnd, linesOf, lineStart, startAbove, tidy } from "../text/lines";
import { blockOf, rewrite, type Rule } from "./rule";
import type { Fit, Search, Supporter } from "./search";
import { bracketBalance } from "../text/codeTokens";

/** A possible edit: the whole lines `start..end` of a file, whose tidy text is `before`, would become `after`. */
export interface CandidateEdit {
  readonly file: FileText;
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly after: string;
}

export interface Match extends CandidateEdit {
  readonly rule: Rule;
  /** The user's edits that this match repeats, the newest first. */
  readonly supporters: readonly Example[];
  readonly evidence: Evidence;
}

/** A skipped line counts as no fit at all, so that the run goes on with the one after it. */
export interface SkippedLine {
  readonly uri: string;
  readonly line: number;
}

/** `offset` is the user's place in the file, or undefined if they are in another. */
export function matchesIn(
  file: FileText,
  offset: number | undefined,
  examples: readonly Example[],
  skipped: readonly SkippedLine[] = [],
): Match[] {
  const skippedStarts = skipped.filter(({ uri }) => uri === file.uri).map(({ line }) => lineEnd(file.text, 0, line));
  const isOpen = ({ start, end }: Fit): boolean => !skippedStarts.some((each) => start <= each && each < end);
  const recent = examples.slice(0, RULE_EXAMPLES).flatMap(rulesOf);
  const rules = new Map(
    recent
      .toSorted((a, b) => Number(a.kind === "argument") - Number(b.kind === "argument"))
      .map((rule) => [rule.key, rule]),
  );
  const searches = [...rules.values()].flatMap((rule): Search | [] => {
    const below = fitsOf(rule, file.text, offset ?? 0, 1).filter(isOpen);
    const above = fitsOf(rule, file.text, offset ?? 0, -1).filter(isOpen);
    if (below.length + above.length === 0) return [];
    const record = recordOf(rule, examples);
    return record.supporters.length === 0 ? [] : { rule, file, offset, examples, below, above, ...record };
  });
  const chosen = searches.map(nearestFits);
  const all = chosen.flat();
  return searches.flatMap((search, i) =>
    (chosen[i] ?? []).map((fit) => ({
      ...fit,
      file,
      rule: search.rule,
      supporters: search.supporters.map(({ example }) => example),
      evidence: evidenceFor(
        fit,
        search,
        all.filter(({ start }) => start === fit.start),
      ),
    })),
  );
}

function nearestFits({ below, above }: Search): Fit[] {
  return [...new Set([...below.slice(0, 2), ...above.slice(0, 1)])];
}

/** An edit that leaves a bracket open is half of a larger one. */
export function keepsBrackets(before: string, after: string): boolean {
  return bracketBalance(before) === bracketBalance(after);
}

/** The places where the rule fits in one direction, the nearest first. Going down, the user's own line counts. */
function fitsOf(rule: Rule, text: string, offset: number, direction: number): Fit[] {
  const fits: Fit[] = [];
  let from = lineStart(text, offset);
  const seek = (needle = ""): number =>
    direction > 0 ? text.indexOf(needle, from) : from > 0 ? text.lastIndexOf(needle, from - 1) : -1;
  let hits = rule.needles.map(seek);
  for (let tries = 0; tries < MAX_TRIES && fits.length < MAX_FITS; tries++) {
    const [hit] = hits.filter((at) => at >= 0).sort((a, b) => direction * (a - b));
    if (hit === undefined) break;
    for (let shift = 0; shift < rule.lineCount; shift++) {
      const fit = fitAt(rule, text, startAbove(text, hit, shift));
      if (fit && !fits.some(({ start }) => start === fit.start)) fits.push(fit);
    }
    from = direction > 0 ? lineEnd(text, hit) : lineStart(text, hit);
    const isAhead = (at: number): boolean => (direction > 0 ? at >= from : at < from);
    hits = hits.map((at, i) => (at < 0 || isAhead(at) ? at : seek(rule.needles[i])));
  }
  return fits;
}

function fitAt(rule: Rule, text: string, start: number): Fit | undefined {
  const end = lineEnd(text, start, rule.lineCount);
  if (end - start > MAX_BLOCK_CHARS) return undefined;
  const before = tidy(text.slice(start, end));
  const rewritten = before.trim() === "" ? undefined : rewrite(rule, blockOf(before));
  if (rewritten === undefined || !keepsBrackets(before, rewritten)) return undefined;
  if (rewritten === "" && isOnlyBody(text, start, end)) return undefined;
  const added = linesOf(rewritten).length - rule.lineCount;
  const around = added > 0 && tidy(text.slice(startAbove(text, start, added), lineEnd(text, end, added)));
  return around && around.includes(rewritten) ? undefined : { start, end, before, after: rewritten };
}

/**
 * Whether the lines are the whole body of a block with no braces. Without them, the next statement would be the body.
 */
function isOnlyBody(text: string, start: number, end: number): boolean {
  const above = text.slice(startAbove(text, start, 1), start);
  const below = text.slice(end, lineEnd(text, end));
  const isOutside = (line: string): boolean => indentOf(line).length < indentOf(text.slice(start, end)).length;
  return above.trim() !== "" && !above.trimEnd().endsWith("{") && isOutside(above) && isOutside(below);
}

/** The rule's record in the history: the edits that it explains, and how often it fitted but the user did otherwise. */
function recordOf(rule: Rule, examples: readonly Example[]): Pick<Search, "supporters" | "objections"> {
  const supporters: Supporter[] = [];
  let objections = 0;
  for (const example of examples) {
    const outcomes = framingsOf(example).flatMap(([before, after]) => {
      const rewritten = linesOf(before).length === rule.lineCount && rewrite(rule, blockOf(before));
      return typeof rewritten === "string" ? { example, before, isWhole: rewritten === after } : [];
    });
    const isOwn = rulesOf(example).some(({ key }) => key === rule.key);
    const supporter = outcomes.find(({ isWhole }) => isWhole) ?? (isOwn ? outcomes[0] : undefined);
    if (supporter) supporters.push(supporter);
    else if (outcomes.length > 0 && example.before !== "") objections++;
  }
  return { supporters, objections };
}

const RULE_EXAMPLES = 6;
const MAX_TRIES = 40;
const MAX_FITS = 6;
const MAX_BLOCK_CHARS = 600;
