// What speaks for and against repeating an edit at one place, as numbers that `weights.ts` adds up.
import { indentOf } from "../text/indentation";
import type { EditPlace } from "./history";
import { lineEnd, linesBetween, linesOf } from "../text/lines";
import type { Fit, Search, Supporter } from "./search";
import { isWord, likeness, tokensOf } from "../text/codeTokens";
import type { WEIGHTS } from "./weights";

export type Evidence = Record<keyof typeof WEIGHTS, number>;

/** `proposals` are the fits of every rule for the same line. */
export function evidenceFor(fit: Fit, search: Search, proposals: readonly Fit[]): Evidence {
  const { rule, file, offset, examples, below, above, supporters, objections } = search;
  const latest = supporters[0] as Supporter;
  const isAlone = supporters.length === 1;
  const age = examples.indexOf(latest.example);
  const inFile = (places: EditPlace[]): EditPlace[] => places.filter(({ uri }) => uri === file.uri);
  const visited = inFile(examples.map(({ place }) => place));
  const isPassedOver =
    visited.some(({ start }) => start <= fit.start) && visited.some(({ start }) => start > fit.start);
  const alike = Math.max(...supporters.map(({ before }) => likeness(before, fit.before)));
  const distance = offset === undefined ? 0 : linesBetween(file.text, offset, fit.start, FAR_LINES);
  const oldWords = new Set(tokensOf(fit.before));
  const written = new Set(tokensOf(latest.example.after));
  const newWords = [...new Set(tokensOf(fit.after))].filter(
    (token) => isWord(token) && !oldWords.has(token) && written.has(token),
  );
  const votes = proposals.filter(({ after }) => after === fit.after).length;
  const nextLine = file.text.slice(fit.end, Math.min(fit.end + 200, lineEnd(file.text, fit.end)));
  const ahead = below.filter(({ start }) => start >= latest.example.place.end || offset === undefined);
  const isNext = offset !== undefined && age === 0 && latest.isWhole && fit === ahead[0];
  const previous = supporters[1]?.example.place;
  const isRun =
    previous?.uri === file.uri &&
    previous.start < latest.example.place.start &&
    linesBetween(file.text, previous.start, latest.example.place.start, FAR_LINES) <= RUN_LINES &&
    !above.some(({ start }) => start > previous.start);
  return {
    always: 1,
    support: scale(supporters.length - 1),
    repeated: Number(!isAlone),
    partial: supporters.filter(({ isWhole }) => !isWhole).length / supporters.length,
    objections: scale(objections),
    age: scale(age),
    votes: scale(votes - 1),
    rivals: scale(proposals.length - votes),
    likeness: alike,
    likenessIfAlone: isAlone ? alike : 0,
    nextLikeness: Math.max(...supporters.map(({ example }) => likeness(example.below, nextLine))),
    sameIndent: Number(indentOf(latest.before) === indentOf(fit.before)),
    distance: scale(distance),
    isAbove: Number(above.includes(fit)),
    isPassedOver: Number(isPassedOver),
    isEdited: Number(visited.some(({ start, end }) => start <= fit.start && fit.start < end)),
    isElsewhere: Number(offset === undefined),
    isLeftFile: Number(offset === undefined && visited.length > 0),
    fitsAbove: scale(Math.min(above.length, MANY_FITS)),
    fitsBelow: scale(Math.min(below.length, MANY_FITS)),
    literalChars: scale(rule.literalChars),
    newWords: scale(newWords.length),
    newNumber: Number(newWords.some((word) => /^\d/.test(word))),
    addsLines: Number(linesOf(fit.after).length > rule.lineCount),
    isRename: Number(rule.renames !== undefined),
    continuesRun: Number(
      isNext && !isAlone && supporters[1]?.example === examples[1] && isRun && distance <= RUN_LINES,
    ),
    repeatsArgument: Number(isNext && rule.kind === "argument" && distance <= RUN_LINES),
    isSecond: Number(fit === ahead[1]),
  };
}

const scale = (count: number): number => Math.log2(1 + count);
const MANY_FITS = 6;
const RUN_LINES = 4;
const FAR_LINES = 255;
