// Makes a model's indentation fit the document: tabs or spaces, and not doubled at the cursor.
import { convertIndent, indentOf, isBlank } from "./indentation";
import { opensBlock, widthOf, type WrittenText } from "./writtenText";
import type { Surroundings } from "./surroundings";

export function fitIndentation({ text, around, lines, openAt }: WrittenText, fenced: boolean): string {
  const { lineBefore, indentUnit, language } = around;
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
  // If the text also uses the document's kind of indentation, the other kind is deliberate, as for alignment.
  const documentKind = indentUnit === "\t" ? /^\t/ : /^\t* {2,80}[^\s*]/;
  const isMeant = !language.strictIndent && parts.some((part, index) => movable[index] && documentKind.test(part));
  const inDocumentUnit = (indent: string): string => {
    if (indentUnit === undefined || isMeant || language.prose) return indent;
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

  /**
   * The indentation that the model assumed for its first line, going by its second. Undefined if it assumed rightly.
   */
  function modelOrigin(): string | undefined {
    if (!movable[0] || second < 0 || (first === added && !fenced)) return undefined;
    const room = (indents[second]?.length ?? 0) - (opensBlock(lines[0]?.content ?? "") ? 1 : 0);
    const origin = [lineBefore + added, lineBefore + first, ...(fenced ? [added] : [])].find(
      ({ length }) => length <= room,
    );
    return origin === lineBefore + first ? undefined : origin;
  }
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
