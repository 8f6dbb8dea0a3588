// Holds a repeated or a model's edit against the syntax trees, before it may be shown.
import type { FileText, Replacement, Span } from "../protocol/edits";
import { syntaxLanguageOf, type Syntax } from "../syntax/syntax";
import { changesBetween, isWord, tokensOf } from "../text/codeTokens";
import { linesOf } from "../text/lines";
import type { CandidateEdit } from "./byExample";
import type { Example } from "./history";
import { offerOf } from "./offer";

/** `supporters` are the examples that the edit repeats, and `here` is the user's file. */
export async function isSound(
  candidate: CandidateEdit,
  supporters: readonly Example[],
  here: FileText,
  syntax: Syntax,
  signal: AbortSignal,
): Promise<boolean> {
  const { file } = candidate;
  const spansIn = (each: FileText): Span[] =>
    supporters.filter(({ place }) => place.uri === each.uri).map((example) => writtenSpan(example, each.text));
  const examples = spansIn(file);
  if (supporters.length === 1 && replacesWord(candidate)) return false;
  const isFromOneFile = examples.length === 0 && new Set(supporters.map(({ place }) => place.uri)).size === 1;
  if (isFromOneFile && supporters.length === 1) return false;
  if (
    isFromOneFile &&
    spansIn(here).length > 0 &&
    (await syntax.ask("spansFile", [here, spansIn(here)], signal)) === false
  )
    return false;
  if (!syntaxLanguageOf(file.languageId)) return true;
  const change = offerOf(candidate).files[0]?.changes[0] as Replacement;
  const question = { change, examples, hasExampleElsewhere: examples.length < supporters.length };
  return !(await syntax.ask("objectionTo", [file, question], signal));
}

/** A changed value, callee or operator is as often a correction of one place as the first of many. */
function replacesWord({ before, after }: CandidateEdit): boolean {
  const hasWord = (text: string): boolean => tokensOf(text).some(isWord);
  return changesBetween(before, after).some(
    ({ start, end, text }) => start < end && text !== "" && hasWord(before.slice(start, end)) === hasWord(text),
  );
}

/** Where the part that the example changed stands in the file now. */
function writtenSpan({ before, after, place }: Example, text: string): Span {
  const [firstLine = "", ...laterLines] = linesOf(after);
  const found = text.slice(place.start, place.end).indexOf(firstLine.trimEnd());
  const start = place.start + Math.max(0, found);
  if (found < 0 || laterLines.length > 0 || before === "") return { start, end: Math.max(start, place.end) };
  const undoing = changesBetween(after, before, start);
  return {
    start: undoing[0]?.start ?? start,
    end: Math.min(undoing.at(-1)?.end ?? start, start + firstLine.trimEnd().length),
  };
}
