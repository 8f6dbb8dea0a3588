// Holds a repeated or a model's edit against the syntax trees, before it may be shown.
import type { FileText, Replacement, Span } from "../protocol/edits";
import { syntaxLanguageOf, type Syntax } from "../syntax/syntax";
import { changesBetween, isWord, tokensOf } from "../text/codeTokens";
import { indentOf, isBlank } from "../text/indentation";
import { linesAround, linesOf } from "../text/lines";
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
  if (!isLikeMemberExamples(candidate, supporters)) return false;
  const isFromOneFile = examples.length === 0 && new Set(supporters.map(({ place }) => place.uri)).size === 1;
  if (isFromOneFile && supporters.length === 1) return false;
  if (
    isFromOneFile &&
    spansIn(here).length > 0 &&
    (await syntax.ask("spansFile", [here, spansIn(here)], signal)) === false
  )
    return false;
  if (!syntaxLanguageOf(file.languageId))
    return examples.length < supporters.length || sharesIndentedBlock(candidate, examples);
  const change = offerOf(candidate).files[0]?.changes[0] as Replacement;
  const question = { change, examples, hasExampleElsewhere: examples.length < supporters.length };
  return !(await syntax.ask("objectionTo", [file, question], signal));
}

/** A changed value, callee or operator is as often a correction of one place as the first of many. */
function replacesWord({ before, after }: CandidateEdit): boolean {
  const hasWord = (text: string): boolean => tokensOf(text).some(isWord);
  const isNegation = ({ start, end, text }: Replacement): boolean =>
    ["!", "-", "not"].includes((before.slice(start, end) + text).trim());
  if (changesBetween(before, after).some(isNegation)) return true;
  return changesBetween(before, after).some(
    ({ start, end, text }) => start < end && text !== "" && hasWord(before.slice(start, end)) === hasWord(text),
  );
}

/** Examples that change a bare `total` say nothing about `order.total`, and the reverse. This needs no tree. */
function isLikeMemberExamples(candidate: CandidateEdit, supporters: readonly Example[]): boolean {
  const kindsIn = ({ before, after }: Pick<Example, "before" | "after">): boolean[] =>
    changesBetween(before, after)
      .filter(({ start, end, text }) => isWord(before.slice(start, end)) && isWord(text))
      .map(({ start }) => [".", "->"].some((sign) => before.endsWith(sign, start)));
  const known = supporters.flatMap(kindsIn);
  return known.length === 0 || kindsIn(candidate).every((isMember) => known.includes(isMember));
}

/** With no tree, a block ends where a line is indented less than all those from the first example to the last. */
function sharesIndentedBlock({ file: { text }, start, end }: CandidateEdit, examples: readonly Span[]): boolean {
  const leastIndent = (spans: readonly Span[]): number => {
    const whole = {
      start: Math.min(...spans.map((each) => each.start)),
      end: Math.max(...spans.map((each) => each.end)),
    };
    const lines = linesAround(text, whole);
    return linesOf(text.slice(lines.start, lines.end))
      .filter((line) => !isBlank(line))
      .reduce((least, line) => Math.min(least, indentOf(line).length), Infinity);
  };
  return examples.length === 0 || leastIndent([...examples, { start, end: end - 1 }]) >= leastIndent(examples);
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
