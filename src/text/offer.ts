// Cuts a suggestion down so that taking it word by word or line by line gives the same result as pressing Tab.
import type { Cursor, Suggestion } from "../protocol/suggestion";
import { indentOf, isBlank } from "./indentation";
import { landing } from "./landing";
import { writtenTextOf, type WrittenText } from "./writtenText";
import { surroundingsOf } from "./surroundings";

/** Undefined if nothing is left. */
export function offerOf(suggestion: Suggestion, cursor: Cursor): Suggestion | undefined {
  const writtenText = writtenTextOf(suggestion.text, surroundingsOf(cursor));
  const { lineAfter, closers } = writtenText.around;
  const indented = firstIndentedLine(writtenText);
  // The editor takes blanks after the cursor for the indentation of the line that it is about to insert.
  const mistakesBlanks = indented !== undefined && /[ \t]/.test(lineAfter);
  const canBeTaken = ({ replaceAfter }: Suggestion): boolean =>
    !mistakesBlanks &&
    replaceAfter <= suggestion.replaceAfter &&
    !hasLookAlike(writtenText, lineAfter.slice(0, replaceAfter));
  if (canBeTaken(suggestion)) return suggestion;

  const upToClosers = writtenText.closings.map(({ closed, start }) => ({
    text: suggestion.text.slice(0, Math.max(0, start)),
    replaceAfter: closers.get(closed.at)?.start ?? Infinity,
  }));
  const inserted = insertionOf(suggestion, cursor);
  const isCut = indented !== undefined && indented < inserted.length && indentOf(lineAfter) !== "";
  const offer = upToClosers.slice(1).findLast(canBeTaken) ?? {
    text: isCut ? inserted.slice(0, landing(writtenText, indented, "")) : inserted,
    replaceAfter: 0,
  };
  if (isBlank(offer.text) || offer.text === lineAfter.slice(0, offer.replaceAfter)) return undefined;
  const isAll = offer.text + lineAfter.slice(offer.replaceAfter, suggestion.replaceAfter) === suggestion.text;
  return isAll ? offer : { ...offer, hasMore: true };
}

/** For a place where nothing after the cursor can be replaced: the suggestion up to the first text that it replaces. */
export function insertionOf({ text, replaceAfter }: Suggestion, cursor: Cursor): string {
  const replaced = cursor.after.slice(0, replaceAfter);
  if (replaced === "") return text;
  const { around, closings, ownAt } = writtenTextOf(text, surroundingsOf(cursor));
  const first = replaced.trimStart().charAt(0);
  const closing = closings.find(({ closed }) => around.closers.has(closed.at));
  let end = closing?.start ?? text.indexOf(first);
  while (!closing && end >= 0 && ownAt(end)) end = text.indexOf(first, end + 1);
  const inserted = text.slice(0, Math.max(0, end));
  return inserted.endsWith(indentOf(replaced))
    ? inserted.slice(0, inserted.length - indentOf(replaced).length)
    : inserted;
}

/**
 * Whether the editor would pair a replaced closer with the wrong closer of the text. It takes the first equal
 * character, so a function's `}` could become an `if`'s.
 */
function hasLookAlike({ text, ownAt }: WrittenText, replaced: string): boolean {
  let index = -1;
  return replaced.split("").some((character) => {
    index = text.indexOf(character, index + 1);
    return /[)\]}"'`;,]/.test(character) && ownAt(index) !== undefined;
  });
}

function firstIndentedLine({ text, around, lines }: WrittenText): number | undefined {
  return lines.find(({ start }) => (start > 0 || isBlank(around.lineBefore)) && /[ \t]/.test(text.charAt(start)))
    ?.start;
}
