// Chooses the lines that a model is to rewrite, and finds the first usable edit in what it wrote.
import { diffArrays } from "diff";
import type { RevisionRequest } from "../protocol/revision";
import type { SourcedRevision, TextSource } from "../protocol/sources";
import { MARKER } from "../text/markers";
import type { Diagnostic } from "../workspace/host";
import { keepsBrackets, type CandidateEdit } from "./byExample";
import type { FileText } from "../protocol/edits";
import type { Example } from "./history";
import { lineEnd, linesOf, startAbove, tidy } from "../text/lines";
import { isWord, likeness, tokensOf } from "../text/codeTokens";

interface Setting {
  readonly here: FileText;
  readonly offset: number;
  readonly examples: readonly Example[];
  readonly problems: readonly Diagnostic[];
  readonly model: Pick<RevisionRequest, "answerFrom" | "model">;
}

type Window = Omit<CandidateEdit, "after">;

/**
 * A model that was trained for next edits rewrites the lines around the cursor. Any other model only repairs a line
 * with an error. Undefined while the user only writes new code and nothing has broken, since grey text serves that
 * case.
 */
export function windowAround({ here, offset, examples, problems, model }: Setting): Window | undefined {
  const { text } = here;
  const [latest] = examples;
  const [problem] = problems;
  const isTrained = model.model !== undefined;
  const isRewriting = latest !== undefined && latest.before.trim() !== "" && !isGrowthOf(latest.before, latest.after);
  if (!problem && !(isTrained && isRewriting)) return undefined;
  const centre = problem?.start ?? offset;
  const reach = isTrained ? TRAINED_LINES : 0;
  const start = startAbove(text, centre, reach);
  const end = lineEnd(text, centre, reach + 1);
  const before = end - start > MAX_WINDOW_CHARS ? "" : tidy(text.slice(start, end));
  return before.trim() === "" ? undefined : { file: here, start, end, before };
}

/** Whether the edit only added to the end, as when the user types at the end of a line with at most closers ahead. */
function isGrowthOf(before: string, after: string): boolean {
  const old = before.trimEnd();
  let stem = old.length;
  while (stem > 0 && ")]}\"'`;".includes(old.charAt(stem - 1))) stem--;
  return (
    after.startsWith(old) || (after.startsWith(old.slice(0, stem)) && linesOf(after).length > linesOf(before).length)
  );
}

export function requestFor(
  window: Window & { readonly supporters?: readonly Example[] },
  setting: Setting,
): SourcedRevision {
  const { file, start, end, before: region, supporters = setting.examples } = window;
  const { examples, offset, problems, model } = setting;
  const isInside = (at: number): boolean => file === setting.here && start <= at && at < end;
  const [latest] = examples;
  const context = (from: number, to: number): string =>
    to - from > MAX_WINDOW_CHARS ? "" : tidy(file.text.slice(from, to));
  // In a request about another file, even the user's own file is context.
  const sourceOf = (uri: string): TextSource => ({
    uri,
    use: file === setting.here && uri === file.uri ? "subject" : "context",
  });
  return {
    ...model,
    source: sourceOf(file.uri),
    edits: (model.model ? examples : supporters)
      .slice(0, MAX_EDITS)
      .map(({ place: { uri, path }, ...texts }) => ({ source: sourceOf(uri), path, ...texts }))
      .reverse(),
    path: file.path,
    above: context(startAbove(file.text, start, CONTEXT_LINES), start),
    region,
    below: context(end, lineEnd(file.text, end, CONTEXT_LINES)),
    original:
      latest?.after && latest.place.uri === file.uri && isInside(offset)
        ? region.replace(latest.after, () => latest.before)
        : undefined,
    cursor: isInside(offset) ? file.text.slice(start, offset).replaceAll("\r", "").length : undefined,
    problem: problems
      .find((each) => isInside(each.start))
      ?.message.split("\n")[0]
      ?.slice(0, 200),
  };
}

/** A model that was not trained for next edits makes names up, so its repair may use only names that the file has. */
export function usesKnownNames({ file, after }: CandidateEdit): boolean {
  return tokensOf(after).every((token) => !isWord(token) || file.text.includes(token));
}

/** A small model drifts once it has changed something, so its later edits wait for the next prediction. */
export function firstEditIn(
  window: Window,
  written: string,
  isAllowed: (edit: CandidateEdit) => boolean,
): CandidateEdit | undefined {
  const { file } = window;
  const parts = diffArrays(linesOf(window.before), linesOf(tidy(written)));
  let line = 0;
  for (const [i, { added, removed, value }] of parts.entries()) {
    const fresh = added ? value : parts[i + 1]?.added ? (parts[i + 1]?.value ?? []) : [];
    const start = lineEnd(file.text, window.start, line);
    const editOf = (from: number, old: string[], lines: string[]): CandidateEdit => ({
      file,
      start: from,
      end: lineEnd(file.text, from, old.length),
      before: old.join(""),
      after: lines.join(""),
    });
    line += added ? 0 : value.length;
    if (added ? parts[i - 1]?.removed : !removed) continue;
    // Text that stops short or runs on at the window's end says nothing about the code there.
    const isEnd = parts.slice(i + 1).every((part) => part.added);
    const isPaired = removed && (value.length === fresh.length || likeness(value[0] ?? "", fresh[0] ?? "") >= 0.5);
    if (!isPaired && isEnd) return undefined;
    const below = linesOf(window.before).slice(line, line + 1);
    const edit = isPaired
      ? editOf(start, value.slice(0, 1), fresh.slice(0, 1))
      : added
        ? editOf(start, below, [...fresh, ...below])
        : editOf(start, value, fresh);
    if (isUsable(edit) && isAllowed(edit)) return edit;
  }
  return undefined;
}

function isUsable({ before, after }: CandidateEdit): boolean {
  const isSmall = Math.max(linesOf(before).length, linesOf(after).length) <= MAX_EDIT_LINES;
  const isNew = (pattern: RegExp): boolean => after.search(pattern) >= 0 && before.search(pattern) < 0;
  const changesBlanksAlone = before.replace(/\s/g, "") === after.replace(/\s/g, "");
  return isSmall && !changesBlanksAlone && keepsBrackets(before, after) && ![MARKER, NOT_CODE].some(isNew);
}

const NOT_CODE = /```|^(?:Before|After):$|\uFFFD|(?![\t\n])[\p{Cc}\p{Bidi_Control}]/mu;
const TRAINED_LINES = 10;
const CONTEXT_LINES = 8;
const MAX_WINDOW_CHARS = 2000;
const MAX_EDITS = 5;
const MAX_EDIT_LINES = 4;
