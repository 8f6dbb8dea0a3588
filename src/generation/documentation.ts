// Puts a model's description into the code as the language's documentation comment. The code itself is never rewritten.
import { detectIndentUnit, indentOf } from "../text/indentation";
import { languageOf, lineComment } from "../text/languages";
import { scan, type Frame } from "../text/scanner";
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
  return [...comment.map((line) => indentOf(code) + line.trimEnd()), code].join("\n");
}

function dedentLaterLines(text: string): string {
  const margin = Math.min(...Array.from(text.matchAll(/\n([ \t]*)\S/g), ([, indent = ""]) => indent.length));
  return text.replace(/\n([ \t]*)/g, (_line, indent: string) => `\n${indent.slice(margin)}`);
}

/** After the header of a definition, in place of any docstring that is there; otherwise at the top. */
function withDocstring(code: string, lines: readonly string[]): string {
  const definition = /^([ \t]*)(?:async def|def|class) /m.exec(code);
  const colon = definition ? colonAfter(code, definition.index) : -1;
  const comment = /^[ \t]*(?:#.*)?(?=\n|$)/.exec(code.slice(colon + 1))?.[0];
  const header = colon < 0 ? "" : code.slice(0, colon + 1) + (comment ?? "");
  const rest = code.slice(header.length);
  const level = `${definition?.[1] ?? ""}${detectIndentUnit(code) ?? "    "}`;
  const indent = colon < 0 ? indentOf(code) : rest.startsWith("\n") ? indentOf(rest.replace(/^\n+/, "")) : level;
  // A body on the header's own line has to move below the docstring.
  const body = colon < 0 ? `\n${code}` : comment === undefined ? `\n${indent}${rest.trimStart()}` : rest;
  // A backslash would start an escape, and a quote just before the closing ones would end the string early.
  const text = lines.join("\n").replaceAll("\\", "\\\\").replace(/"$/, '" ');
  const docstring = `"""${text}${lines.length > 1 ? "\n" : ""}"""`.replace(/^(?=.)/gm, indent);
  return `${header}${header && "\n"}${docstring}${body.replace(/^\s*r?("""|''')[^]*?\1[ \t]*/, "")}`;
}

/** The first colon outside brackets, strings and comments, or -1. */
function colonAfter(code: string, from: number): number {
  const python = languageOf("python");
  let { open, next } = { open: undefined as Frame | undefined, next: from };
  for (let colon = code.indexOf(":", from); colon >= 0; colon = code.indexOf(":", colon + 1)) {
    ({ open, next } = scan(code, python, { from: next, until: colon, open, origin: 0 }));
    if (!open) return colon;
  }
  return -1;
}

const LINE_SIGNS: Partial<Record<string, string>> = {
  rust: "///",
  go: "//",
  swift: "///",
  dart: "///",
  csharp: "///",
  zig: "///",
};
