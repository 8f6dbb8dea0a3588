// Reconciles a model's closers with those that the document already has.
import type { Suggestion } from "../protocol/suggestion";
import { isBlank } from "./indentation";
import type { WrittenText, Stop } from "./writtenText";
import type { Nesting } from "./scanner";
import { lastLineOf } from "./lines";
import { leadingClosers, levelOf, type Surroundings } from "./surroundings";

/**
 * Stops before a closer that the document already has and that cannot be replaced, unless the same line opens another
 * bracket of that kind, as `} else {` does.
 */
export function atExistingCloser({ text, around, gaps }: WrittenText, ended: boolean): Stop | undefined {
  let lineEnd = -1;
  for (const { nesting, start, end } of gaps) {
    if (start > lineEnd) lineEnd = text.includes("\n", start) ? text.indexOf("\n", start) : text.length;
    if (end < lineEnd || !hasFixedCloser(nesting, around)) continue;
    if (lineEnd === text.length && !ended) return undefined;
    // A bracket reopened on the cursor's own line is kept. A later `} else {` is cut if the text also ends its block,
    // since that header was not meant for the lines below.
    const from = text.lastIndexOf("\n", start) < 0 ? 0 : text.indexOf("\n");
    const keep = gaps.find((gap) => gap.nesting === nesting && gap.start >= from)?.start ?? start;
    // Without its closer, `f(a)` would run into the content that the bracket has below.
    const runsOn = !nesting.quoting && isBlank(around.lineAfter) && !/^\s*(?:[)\]}]|$)/.test(around.following[0] ?? "");
    const lastLine = lastLineOf(text.slice(0, keep));
    const isWhole = !runsOn || /(?:^|[,;])$/.test(lastLine.trimEnd());
    return { keep: isWhole ? keep : keep - lastLine.length, seen: lineEnd + 1, reason: "already-there" };
  }
  return undefined;
}

/**
 * Whether the document closes `nesting` where a suggestion cannot replace the closer: on a later line, or next to code.
 */
export function hasFixedCloser(nesting: Nesting, around: Surroundings): boolean {
  const { closers, lineAfter, oneLine, cursor, language } = around;
  const existing = closers.get(nesting.at);
  if (!existing) return false;
  const { start, end } = existing;
  if (end <= lineAfter.length) return oneLine && !/[)\]}]/.test(leadingClosers(lineAfter).slice(end));
  // The scanner pairs a nesting with the next closer of its kind, which may belong to an outer nesting or a later
  // string.
  const { quoting } = nesting;
  const between = cursor.after.slice(0, start);
  if (!quoting) return !language.prose && !lacksCloser(nesting, between, around);
  if (quoting.open !== quoting.close) return !between.includes(quoting.open);
  const looksLikeOpener =
    /(?:[=(,] ?|:\r?\n[ \t]{1,16}|\n\r?\n)$/.test(between.slice(-20)) || /[\w$]/.test(cursor.after.charAt(end));
  return !looksLikeOpener && cursor.after.split(quoting.close).length % 2 === 0;
}

/**
 * Whether a bracket has no closer of its own, going by indentation: the supposed closer stands at another level, or the
 * lines below have left the block already.
 */
function lacksCloser({ at, close }: Nesting, between: string, { cursor, following }: Surroundings): boolean {
  const level = levelOf(cursor.before.slice(0, at));
  const standsAlone = close === "}" && isBlank(lastLineOf(between));
  if (levelOf(between) < level || (standsAlone && levelOf(between) > level)) return true;
  // A namespace's body is often not indented.
  const body = /\n[ \t]*[^\s#]/.exec(cursor.before.slice(at))?.[0];
  const next = following.find((line) => !/^\s*(?:[#/*]|\w+:$)/.test(line)) ?? "}";
  return (body === undefined || levelOf(body) > level) && levelOf(next) <= level && !/^\s*[)\]}]/.test(next);
}

/** Lets the text's closers take the place of the editor's. */
export function replaceClosers({ text, around, closings, gaps, ownAt }: WrittenText): Replaced {
  const { closers, contested, lineAfter, lineBefore, following, oneLine } = around;
  // In `a).then(b` the closer after the cursor goes to the heir, `then(`, unless the heir's content and closer lie
  // below.
  const hasLines = text.trimEnd().includes("\n");
  const goesOnBelow = hasLines || (!ownAt(text.length)?.quoting && levelOf(following[0] ?? "") > levelOf(lineBefore));
  // An outer bracket's closer cannot come after a text that ends the line.
  const endsLine = !oneLine && (hasLines || ownAt(text.length) !== undefined || text.endsWith(";"));
  const lastGaps = new Map(gaps.map(({ nesting, end }) => [nesting, end]));
  let replaced = { text, replaceAfter: 0, end: 0 };
  for (const { closed, start, end } of closings) {
    if ((lastGaps.get(closed) ?? Infinity) < Infinity && (oneLine || !goesOnBelow)) continue;
    const mayTakeOuter = endsLine && !(closed.parent && lastGaps.has(closed.parent));
    const replaceAfter = (closers.get(closed.at) ?? (mayTakeOuter ? contested.get(closed.at) : undefined))?.end;
    if (replaceAfter === undefined || replaceAfter > lineAfter.length) continue;
    // VS Code drops a suggestion that would delete a character.
    if (!isSubsequence(lineAfter.slice(0, replaceAfter), text.slice(0, end))) {
      return { ...replaced, text: text.slice(0, Math.max(0, start)) };
    }
    replaced = { text, replaceAfter, end };
  }
  return replaced;
}

export interface Replaced extends Suggestion {
  /** Where in the text the last closer that replaces one of the editor's ends. */
  readonly end: number;
}

function isSubsequence(part: string, text: string): boolean {
  let found = 0;
  for (let index = 0; index < text.length; index++) if (text[index] === part[found]) found++;
  return found === part.length;
}
