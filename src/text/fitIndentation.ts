// Makes a model's indentation fit the document: tabs or spaces, and not doubled at the cursor.
import { convertIndent, indentOf, isBlank } from "./indentation";
import { opensBlock, widthOf, type Passage } from "./passage";
import type { Surroundings } from "./surroundings";

export function fitIndentation({ text, around, lines, openAt }: Passage, fenced: boolean): string {
  const { lineBefore, indentUnit } = around;
  const parts = text.split("\n");
  const movable = lines.map(({ start, content }) => {
    const open = openAt(start);
    return (
      content !== "" &&
      (start > 0 || isBlank(lineBefore)) &&
      (!open?.quoting || (open.comment && content.startsWith("*")))
    );
  });
  const modelUnit = parts.some((part, index) => movable[index] && /^(?: {4})* {2}[^\s*]/.test(part)) ? "  " : "    ";
  const inDocumentUnit = (indent: string): string => {
    // Spaces after tabs align something, and were measured for this document.
    if (indentUnit === undefined || indent.includes("\t ") || (around.language.prose && indentUnit === "\t"))
      return indent;
    if (indentUnit !== "\t") return indent.replaceAll("\t", indentUnit);
    return indent.includes("\t") ? indent : convertIndent(indent, modelUnit, "\t");
  };
  const indents = parts.map((part, index) => (movable[index] ? inDocumentUnit(indentOf(part)) : indentOf(part)));

  const added = indents[0] ?? "";
  const first = movable[0] && lineBefore !== "" && !around.open?.quoting ? allowedIndent(added, text, around) : added;
  const second = movable.indexOf(true, 1);
  const origin = modelOrigin();
  return parts
    .map((part, index) => {
      let indent = index === 0 ? first : (indents[index] ?? "");
      if (index > 0 && movable[index] && origin !== undefined)
        indent = lineBefore + first + indent.slice(origin.length);
      return indent + part.slice(indentOf(part).length);
    })
    .join("\n");

  /** Where the model took its first line to stand, going by its second, if that is not where it will stand. */
  function modelOrigin(): string | undefined {
    if (!movable[0] || second < 0 || (first === added && !fenced)) return undefined;
    const room = (indents[second]?.length ?? 0) - (opensBlock(lines[0]?.content ?? "") ? 1 : 0);
    const origin = [lineBefore + added, lineBefore + first, ...(fenced ? [added] : [])].find(
      ({ length }) => length <= room,
    );
    return origin === lineBefore + first ? undefined : origin;
  }
}

/** Tokens carry their space in front, so a model may write one that is typed already, or that no line starts with. */
export function withoutStraySpace(text: string, around: Surroundings): string {
  const { lineBefore, previousLine, following, open, language } = around;
  if (!/^ \S/.test(text) || (open?.quoting && !open.comment)) return text;
  const neighbours = [previousLine, following[0] ?? ""];
  if (lineBefore === "") {
    const isOdd = neighbours.some((line) => /^ (?: {2})*\S/.test(line)) || opensBlock(previousLine.trimStart());
    return isOdd || open || language.prose ? text : text.slice(1);
  }
  // Two spaces are usual before a comment and after a sentence, and more of them align something.
  const hasColumns = (line: string): boolean => /\S(?: {2}|\t)/.test(line);
  const isAligned =
    hasColumns(lineBefore) || neighbours.some((line) => hasColumns(line) && /^ \S/.test(line.slice(lineBefore.length)));
  const isWanted = isAligned || language.lineComments.some((opener) => text.startsWith(opener, 1));
  return /^[^\s.] $/.test(lineBefore.slice(-2)) && !isWanted ? text.slice(1) : text;
}

/** How much of the indentation that the model adds to what is typed is called for by the line above. */
function allowedIndent(added: string, text: string, around: Surroundings): string {
  const { lineBefore, previousLine, indentUnit = "    ", open, language } = around;
  const previous = previousLine.trimStart();
  const openedAbove = open !== undefined && -open.at <= lineBefore.length + previous.length + 2;
  const aligned = openedAbove && previous.endsWith(",");
  const continues = /^\s*(?:\??\.\w|[?:+] |&&|\|\|)/.test(text) || / (?:[-+|?]|&&|\|\|)$/.test(previous.slice(-3));
  if (aligned || continues || language.prose) return added;
  const opens = opensBlock(previous) || /^- \w+:/.test(previous);
  const missing = widthOf(indentOf(previousLine) + (opens ? indentUnit : ""), around) - widthOf(lineBefore, around);
  return added.slice(0, Math.max(0, added.startsWith("\t") ? Math.ceil(missing / 4) : missing));
}
