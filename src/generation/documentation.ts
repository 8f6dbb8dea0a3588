// Puts a model's description into the code as the language's documentation comment. The code itself is never rewritten.
import { detectIndentUnit, indentOf } from "../text/indentation";
import { lineComment } from "../text/languages";
import type { Subject } from "./tasks";

/** The model writes one of the two forms that it knows best, and other languages get its words in their own form. */
export function documentationStyle(languageId: string): { start: string; stop: string } {
  return languageId === "python" ? { start: '"""', stop: '"""' } : { start: "/**\n *", stop: "*/" };
}

export function addDocumentation(answer: string, { code, languageId }: Subject): string {
  const text = answer.replace(/^\s*(?:"""|\/\*\*)/, "");
  const lines = (languageId === "python" ? dedentLaterLines(text) : text.replace(/^[ \t]*\* ?/gm, ""))
    .trim()
    .split("\n");
  if (lines.join("") === "") return "";
  if (languageId === "python") return withDocstring(code, lines);
  const { open, close } = lineComment(languageId);
  const sign = LINE_SIGNS[languageId] ?? (open === "//" ? undefined : open);
  const comment =
    sign === undefined
      ? ["/**", ...lines.map((line) => ` * ${line}`), " */"]
      : lines.map((line) => `${sign} ${line} ${close}`);
  return [...comment.map((line) => line.trimEnd()), code].join("\n");
}

function dedentLaterLines(text: string): string {
  const margin = Math.min(...Array.from(text.matchAll(/\n([ \t]*)\S/g), ([, indent = ""]) => indent.length));
  return text.replace(/\n([ \t]*)/g, (_line, indent: string) => `\n${indent.slice(margin)}`);
}

/** After the header of a definition, in place of any docstring that is there; otherwise at the top. */
function withDocstring(code: string, lines: readonly string[]): string {
  const header = /^(?:@.*\n)*(?:async def|def|class) [^]*?:[ \t]*(?:#.*)?\n/.exec(code)?.[0] ?? "";
  const body = code.slice(header.length).replace(/^\s*r?("""|''')[^]*?\1[ \t]*(?:\n|$)/, "");
  const indent =
    header === "" ? "" : indentOf(code.slice(header.length).replace(/^\n+/, "")) || (detectIndentUnit(code) ?? "    ");
  // A backslash would start an escape, and a quote just before the closing ones would end the string early.
  const text = lines.join("\n").replaceAll("\\", "\\\\").replace(/"$/, '" ');
  const docstring = `"""${text}${lines.length > 1 ? "\n" : ""}"""`.replace(/^(?=.)/gm, indent);
  return `${header}${docstring}${body === "" ? "" : "\n"}${body}`;
}

const LINE_SIGNS: Partial<Record<string, string>> = {
  rust: "///",
  go: "//",
  swift: "///",
  dart: "///",
  csharp: "///",
  zig: "///",
};
