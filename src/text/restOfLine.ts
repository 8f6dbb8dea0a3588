// Joins a text to what follows the cursor on its line, so that nothing is doubled, stranded or commented out.
import type { Suggestion } from "../protocol/suggestion";
import { replaceClosers, type Replaced } from "./closers";
import { indentOf, isBlank } from "./indentation";
import { isWordCharacter } from "./landing";
import { LOOSE_TEXT } from "./languages";
import { closesPartOf, writtenTextOf, type WrittenText } from "./writtenText";
import { closerOf, openerOf } from "./scanner";
import { surroundingsOf } from "./surroundings";

export function joinRestOfLine(writtenText: WrittenText): Suggestion {
  const { text, replaceAfter, end } = withLooseClosers(replaceClosers(writtenText), writtenText);
  const rest = writtenText.around.lineAfter.slice(replaceAfter).trimEnd();
  if (rest === "") return { text: text.trimEnd(), replaceAfter };
  const joint = { writtenText, text, replaceAfter, from: end, rest };
  return withoutOverlap(joint) ?? wrappingRest(joint) ?? withCloserOnItsOwnLine(joint) ?? leadingIntoRest(joint);
}

/**
 * The editor also closes pairs where the scanner sees none, as in comments and fences. There the cursor's line is
 * scanned on its own.
 */
function withLooseClosers(replaced: Replaced, { text, around }: WrittenText): Replaced {
  const { open, closers, lineBefore, lineAfter, oneLine, language } = around;
  if (oneLine || !/^[)\]}"'`]/.test(lineAfter.slice(replaced.replaceAfter))) return replaced;
  const isPaired = [...closers.values()].some(({ start }) => start === replaced.replaceAfter);
  if (isPaired && !open?.quoting && !language.tags) return replaced;
  const before = open?.quoting
    ? lineBefore.slice(Math.max(0, lineBefore.length + open.at + open.quoting.open.length))
    : lineBefore;
  const loose = replaceClosers(
    writtenTextOf(text, surroundingsOf({ languageId: LOOSE_TEXT, before, after: lineAfter })),
  );
  return loose.replaceAfter > replaced.replaceAfter ? loose : replaced;
}

/** A suggestion whose text from `from` on has yet to be reconciled with `rest`. */
interface Joint extends Suggestion {
  readonly writtenText: WrittenText;
  readonly from: number;
  readonly rest: string;
}

/** Bounds the search for an overlap, which is quadratic at worst. */
const MAX_COMPARED = 120;

/**
 * Handles a text that runs into the rest of the line: it ends with the start of the rest, or has all the rest and goes
 * on.
 */
function withoutOverlap(joint: Joint): Suggestion | undefined {
  const overlap = findOverlap(joint);
  if (!overlap) return undefined;
  const { writtenText, text, replaceAfter, rest } = joint;
  const { oneLine } = writtenText.around;
  // `radius * ` before `radius` is no copy: it is written to lead into the rest of the line.
  if (oneLine && overlap.goesOn && /[-+*/%&|=,.(] ?$/.test(text.slice(-2))) return undefined;
  const kept = text.slice(0, overlap.start);
  const copiedExactly = text.startsWith(rest, overlap.start - indentOf(rest).length);
  if (!oneLine && copiedExactly) return { text: text.trimEnd(), replaceAfter: replaceAfter + rest.length };
  return { text: /^\s/.test(rest) || kept.includes("\n") ? kept.trimEnd() : kept, replaceAfter };
}

function findOverlap({ writtenText, text, from, rest }: Joint): { start: number; goesOn: boolean } | undefined {
  const wanted = rest.trimStart().slice(0, MAX_COMPARED);
  const first = wanted.charAt(0);
  const textEnd = text.trimEnd().length;
  // A model that ends the line itself has not seen the rest of it, so a good start of a copy is enough.
  const finishesLine = writtenText.around.oneLine && /[;{]/.test(text.charAt(textEnd - 1));
  const midWord = splitsWord(writtenText.around.lineBefore.at(-1), rest[0]);
  for (let start = text.indexOf(first, from); start >= 0; start = text.indexOf(first, start + 1)) {
    const { end, matched } = matchIgnoringSpaces(text, start, wanted);
    const goesOn = end < textEnd;
    const enough = finishesLine ? Math.min(wanted.length, 4) : wanted.length;
    if (goesOn && (matched < enough || splitsWord(text[end - 1], text[end]))) continue;
    // A space after the match, where the rest has none, shows that the text leads into the rest.
    if (!goesOn && text[end] === " " && /\S/.test(wanted.charAt(matched))) continue;
    // A lone comma after the cursor ends the line, so a comma between the text's items is no copy of it.
    if (goesOn && wanted === "," && text[end] !== "\n") continue;
    // A quote that the scanner did not pair opens a string if more text follows.
    if (goesOn && /^["'`]$/.test(wanted)) continue;
    // Part of a word is easily shared by chance, as by `max` and `x`.
    const partOfWord = splitsWord(text[start - 1], first) || splitsWord(text[end - 1], wanted[matched]);
    if (partOfWord && (matched < 3 || (!midWord && /^\w+$/.test(wanted.slice(0, matched))))) continue;
    // The start of the rest is also shared by chance where the text glues it to something else, as `has` before ` a
    // special`.
    const isGlued = /^\s/.test(rest)
      ? /\S/.test(text.charAt(start - 1))
      : partOfWord && /\W/.test(text.slice(0, start));
    if (isGlued && (goesOn ? first === "{" && /[\w}]/.test(text.charAt(end)) : matched < wanted.length)) continue;
    if (!isNeeded(writtenText, start, wanted)) return { start, goesOn };
  }
  return undefined;
}

/** Whether what looks like a copy belongs to something that the text opened, or that the document leaves open. */
function isNeeded(
  { text, around, closings, gaps, openAt, ownAt }: WrittenText,
  start: number,
  wanted: string,
): boolean {
  if (ownAt(start) || gaps.some(({ end }) => end === start)) return true;
  const closing = closings.find((candidate) => candidate.start === start);
  if (closing) return !around.closers.has(closing.closed.at);
  // An escaped character is not the closer that follows the cursor.
  if (text[start - 1] === "\\" && /^\W/.test(wanted)) return true;
  // A function's own parentheses are not those of the call that takes it: `then(` before `() => {`.
  if (start === text.length - 1 && /^\([^()]*\) ?[-=]>/.test(wanted) && !/\w/.test(around.lineBefore.slice(-1)))
    return true;
  // The character is needed if the line would otherwise have a bracket or quote that pairs with nothing.
  const first = wanted.charAt(0);
  const closer = closerOf(first);
  if (closer) return wanted.includes(closer) && !closesPartOf(around.lineBefore + first + around.lineAfter, closer);
  const unscanned = openAt(start)?.quoting !== undefined;
  const lineWithout = around.lineBefore + text.slice(0, start) + around.lineAfter;
  if ((unscanned ? /[)\]}]/ : /["`]/).test(first) && closesPartOf(lineWithout, first)) return true;
  return (unscanned || /[<>]/.test(first)) && closesPartOf(text.slice(0, start), wanted);
}

function splitsWord(left: string | undefined, right: string | undefined): boolean {
  return isWordCharacter(left) && isWordCharacter(right);
}

/** `len(items)` before `items`: the text has the rest of the line inside it. */
function wrappingRest({ writtenText, text, replaceAfter, rest }: Joint): Suggestion | undefined {
  if (!isWordCharacter(rest[0]) || replaceAfter > 0 || !/[)\]};]$/.test(text)) return undefined;
  const operand = /^[\w$.]*(?:\([^()]{0,80}\))?/.exec(rest)?.[0] ?? "";
  const start = text.indexOf(operand);
  const whole = !isWordCharacter(text[start - 1]) && !isWordCharacter(text[start + operand.length]);
  if (operand === "" || start < 0 || !whole || !writtenText.ownAt(start)) return undefined;
  return { text, replaceAfter: rest === `${operand};` && text.endsWith(";") ? rest.length : operand.length };
}

/** A body written into `{}` moves the closer down with it. */
function withCloserOnItsOwnLine({ writtenText, text, replaceAfter, rest }: Joint): Suggestion | undefined {
  const { around, ownAt } = writtenText;
  const body = text.trimEnd();
  if (around.oneLine || replaceAfter > 0 || !/^[ \t]*\n/.test(body) || !/^(?:[)\]}]|<\/)/.test(rest)) return undefined;
  const endsLine = text.includes("\n", body.length) || !/^[)\]]/.test(rest) || ownAt(body.length)?.comment;
  return endsLine ? { text: `${body}\n${indentOf(around.lineBefore)}${rest}`, replaceAfter: rest.length } : undefined;
}

/** The rest of the line stays, and comes straight after the text. */
function leadingIntoRest({ writtenText, text, replaceAfter, from, rest }: Joint): Suggestion {
  const { around, lines, ownAt } = writtenText;
  // A `;` or `,` belongs to the cursor's statement, not to a statement further down.
  const statementEnd = /^[;,]/.test(rest)
    ? lines.find(
        ({ start, indent }) => start > from && !ownAt(start) && indent.length <= indentOf(around.lineBefore).length,
      )
    : undefined;
  let kept = text.slice(0, statementEnd?.start);
  const comment = ownAt(kept.trimEnd().length);
  const wholeLineIsComment = isBlank(around.lineBefore + kept.slice(0, comment?.at)) && around.oneLine;
  // A comment with no words of its own is meant for the rest of the line.
  const hidesRest = comment?.close === "\n" && /\w/.test(kept.slice(comment.at)) && !wholeLineIsComment;
  if (hidesRest) kept = kept.slice(0, comment.at).trimEnd();
  if (kept.includes("\n") || !takesSpaceBefore(rest, around.lineBefore + kept, writtenText)) kept = kept.trimEnd();
  const expressionGoesOn = around.oneLine && !around.open?.quoting && /^\s*(?!\+\+|--)[-+*%&|?.,=]/.test(rest);
  if (expressionGoesOn && kept.endsWith(";")) kept = kept.slice(0, -1);

  // A text that starts with the word after the cursor, and would end glued to that word, is another version of the
  // line.
  const word = isWordCharacter(around.lineBefore.at(-1)) ? undefined : /^\w+/.exec(rest)?.[0];
  const rewrites = word !== undefined && /^\w+/.exec(kept)?.[0] === word && /[\w)\];]$/.test(kept.slice(-1));
  return rewrites ? { text: "", replaceAfter: 0 } : { text: kept, replaceAfter };
}

/**
 * Whether a space may stay before `rest`. Before a closer it may if the line pads the opener too, as in `{ a }`. In a
 * string, every space is content.
 */
function takesSpaceBefore(rest: string, line: string, { text, openAt }: WrittenText): boolean {
  const open = openAt(text.length);
  if (open?.quoting && !open.comment && !/^\s/.test(rest)) return true;
  const opener = openerOf(rest.charAt(0));
  return opener ? line.includes(`${opener} `) || !line.includes(opener) : !/^[\s;,]/.test(rest);
}

function matchIgnoringSpaces(text: string, start: number, wanted: string): { end: number; matched: number } {
  let index = start;
  let end = start;
  let matched = 0;
  for (let position = 0; position < wanted.length; position++) {
    if (wanted[position] === " ") continue;
    while (text[index] === " ") index++;
    if (text[index] !== wanted[position]) break;
    end = ++index;
    matched = position + 1;
  }
  return { end, matched };
}
