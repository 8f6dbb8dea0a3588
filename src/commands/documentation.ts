// Puts a model's description into the code as the language's documentation comment. The code itself is never rewritten.
import type { Outline } from "../protocol/outline";
import { badInput } from "../protocol/problem";
import { detectIndentUnit, indentOf } from "../text/indentation";
import { lineComment } from "../text/languages";
import { lastLineOf } from "../text/lines";
import type { Selection } from "./placement";
import type { Subject } from "./tasks";

/**
 * The model writes a docstring or a block comment, the forms that it knows best. Its words are then put into the
 * language's own form.
 */
export function documentationStyle(languageId: string): { start: string; stop: string } {
  return languageId === "python" ? { start: '"""', stop: '"""' } : { start: "/**\n *", stop: "*/" };
}

/** What a person wrote is not replaced by a model's words, nor buried under a second comment. */
export function refuseIfDocumented({ before, text, languageId, outline }: Selection): void {
  const code = text.replaceAll("\r\n", "\n").replace(/^\s*\n/, "");
  const isDocumented =
    languageId === "python"
      ? /^(?:\s|#.*\n)*[ru]?(?:"""|'''|(?:"[^"\n]*"|'[^'\n]*')[ \t]*(?:\n|$))/i.test(
          code.slice(headerOf(code, outline).length),
        )
      : hasCommentAbove(before, code, commentSign(languageId));
  if (isDocumented)
    throw badInput(
      "This code has a documentation comment already.",
      "Change it with Edit Selection, or delete it first.",
    );
}

export function addDocumentation(answer: string, { code, languageId, outline }: Subject): string {
  const text = answer.replace(/^\s*(?:"""|\/\*\*)/, "");
  const lines = (languageId === "python" ? dedentLaterLines(text) : text.replace(/^[ \t]*\* ?/gm, ""))
    .trim()
    .split("\n");
  if (lines.join("") === "") return "";
  if (languageId === "python") return withDocstring(code, headerOf(code, outline), lines);
  const sign = commentSign(languageId);
  const comment =
    sign === undefined
      ? ["/**", ...lines.map((line) => ` * ${line}`), " */"]
      : lines.map((line) => `${sign} ${line} ${lineComment(languageId).close}`);
  return [...comment.map((line) => indentOf(code) + line.trimEnd()), code].join("\n");
}

/** What each line of documentation starts with. Undefined where the language uses a block comment. */
function commentSign(languageId: string): string | undefined {
  const { open } = lineComment(languageId);
  return LINE_SIGNS[languageId] ?? (open === "//" ? undefined : open);
}

/** Whether a documentation comment stands just above the code, or at the start of the selection. */
function hasCommentAbove(before: string, code: string, sign = "///"): boolean {
  const documents = (line = ""): boolean =>
    [sign, "/**", "/*!", "@doc "].some((start) => line.startsWith(start)) && !DIRECTIVE.test(line);
  const above = before
    .split("\n")
    .slice(0, -1)
    .map((line) => line.trim());
  // A plain comment or a linter's directive may stand between the documentation and the code.
  const nearest = above.findLast((line) => documents(line) || !line.startsWith("//"));
  // A blank line may stand between them too, unless the comment opens the file.
  const detached = above.findLastIndex((line) => line.startsWith("/*"));
  if (nearest === "" && detached > 0 && before.trimEnd().endsWith("*/")) return documents(above[detached]);
  const opening = nearest?.endsWith("*/") ? above.findLast((line) => line.startsWith("/*")) : nearest;
  return documents(opening) || documents(code.trimStart());
}

function dedentLaterLines(text: string): string {
  const margin = Math.min(...Array.from(text.matchAll(/\n([ \t]*)\S/g), ([, indent = ""]) => indent.length));
  return text.replace(/\n([ \t]*)/g, (_line, indent: string) => `\n${indent.slice(margin)}`);
}

/** Puts the docstring after the header of the definition, or at the top if the code has no definition. */
function withDocstring(code: string, header: string, lines: readonly string[]): string {
  const rest = code.slice(header.length);
  const level = `${indentOf(lastLineOf(header))}${detectIndentUnit(code) ?? "    "}`;
  const isOneLine = /^[^\n]/.test(rest);
  const indent = header === "" ? indentOf(code) : rest.startsWith("\n") ? indentOf(rest.replace(/^\n+/, "")) : level;
  // A body on the header's own line has to move below the docstring.
  const body = header === "" ? `\n${code}` : isOneLine ? `\n${indent}${rest.trimStart()}` : rest;
  // A backslash would start an escape, and a quote just before the closing ones would end the string early.
  const text = lines.join("\n").replaceAll("\\", "\\\\").replace(/"$/, '" ');
  const docstring = `"""${text}${lines.length > 1 ? "\n" : ""}"""`.replace(/^(?=.)/gm, indent);
  return `${header}${header && "\n"}${docstring}${body}`;
}

/** Up to the colon of the first definition and any comment after it, or "" if there is none. */
function headerOf(code: string, outline: Outline | undefined): string {
  const { headerLines = [] } = outline ?? {};
  const lines = code.split("\n").slice(0, headerLines.length);
  return lines.map((line, i) => (i < lines.length - 1 ? line : indentOf(line) + (headerLines[i] ?? ""))).join("\n");
}

const DIRECTIVE = /^(?:#!|\/\/[a-z]+(?::|$)|\/\/\/ <reference|# ?(?:[\w-]+:\S|frozen_string_literal|shellcheck|-\*-))/;
const LINE_SIGNS: Partial<Record<string, string>> = {
  rust: "///",
  go: "//",
  swift: "///",
  dart: "///",
  csharp: "///",
  zig: "///",
};
