// Picks from other files what bears on the code at the cursor.
import type { Passage } from "../../protocol/backend";
import { lineComment } from "../../text/languages";
import { rank, termsOf } from "./names";

/**
 * What these files declare, file by file: the few declarations most related to `query` in full, then bare names. A model
 * mostly needs to know how a name is spelled, and five names fit in the room of one signature.
 */
export function declarations(
  files: readonly Passage[],
  query: ReadonlySet<string>,
  imported: ReadonlySet<string>,
  languageId: string,
): Passage[] {
  const all = files.flatMap(({ path, text }) =>
    codeLines(text, languageId).flatMap((line) => {
      const name = STATEMENT.test(line) ? undefined : DECLARATION.exec(line)?.findLast(Boolean);
      return name ? [{ path, line: line.trim(), name, terms: termsOf(line) }] : [];
    }),
  );
  const related = rank(all, query);
  const ordered = [...related, ...all].toSorted((a, b) => Number(imported.has(b.name)) - Number(imported.has(a.name)));
  const named = within(NAME_CHARS, [...new Map(ordered.map((each) => [each.name, each])).values()], ({ name }) => name);
  const signed = within(SIGNATURE_CHARS, related, ({ line }) => line);
  return [...new Set([...named, ...signed].map(({ path }) => path))].map((path) => {
    const names = named.filter((each) => each.path === path).map(({ name }) => name);
    const lines = signed.filter((each) => each.path === path).map(({ line }) => line);
    return { path, text: [names.join(", "), ...lines].filter(Boolean).join("\n") };
  });
}

function within<T>(maxChars: number, items: readonly T[], textOf: (item: T) => string): T[] {
  let left = maxChars;
  return items.filter((item) => (left -= textOf(item).length + 2) >= 0);
}

/** The stretches of these files that are most like `query`, the best first and none overlapping. */
export function similarPassages(
  files: readonly Passage[],
  query: ReadonlySet<string>,
  languageId: string,
  count: number,
): Passage[] {
  const windows = files.flatMap(({ path, text }) => {
    const lines = codeLines(text, languageId);
    return Array.from({ length: Math.ceil(lines.length / WINDOW_STEP) }, (_, i) => {
      const window = lines.slice(i * WINDOW_STEP, (i + 2) * WINDOW_STEP).join("\n");
      return { path, index: i, text: window, terms: termsOf(window) };
    });
  });
  const chosen: typeof windows = [];
  for (const window of rank(windows, query)) {
    if (chosen.length === count) break;
    if (!chosen.some(({ path, index }) => path === window.path && Math.abs(index - window.index) < 2))
      chosen.push(window);
  }
  return chosen.map(({ path, text }) => ({ path, text }));
}

/** The start of the definition on this line: its head, and what is indented under it. */
export function definitionAt(text: string, line: number, languageId: string): string {
  const [head = "", ...rest] = codeLines(
    text
      .split("\n", line + 60)
      .slice(line)
      .join("\n"),
    languageId,
  );
  const end = rest.findIndex((next) => next.search(/\S/) <= head.search(/\S/) && !/^\s*[{)]/.test(next));
  return [head, ...rest.slice(0, end < 0 ? undefined : end)].slice(0, DEFINITION_LINES).join("\n");
}

/** Without blank lines, comments and the very long lines of generated files. */
function codeLines(text: string, languageId: string): string[] {
  const commentSigns = [lineComment(languageId).open, "/*", "* ", "*/"];
  return text
    .split(/\r?\n/)
    .filter(
      (line) =>
        line.length < 160 && /[^\s*]/.test(line) && !commentSigns.some((sign) => line.trimStart().startsWith(sign)),
    );
}

const DEFINITION_LINES = 8;
const WINDOW_STEP = 6;
const NAME_CHARS = 700;
const SIGNATURE_CHARS = 200;
/** Captures the name in a shallow line that declares it: after a keyword, or as a method or a C function. */
const DECLARATION =
  /^(?:\t| {0,4})(?:[a-z]+ ){0,3}(?:function|def|fn|func|class|struct|interface|type|enum|trait) (\w{4,})|^(?:export|pub) (?:const|let) (\w{4,})|^(?:\t| {0,2})(?:[\w:<>,*&]+ ){0,4}[*&]?(\w{4,})[(<]/;
const STATEMENT =
  /^\s*(?:if|else|elif|for|while|switch|case|try|catch|except|return|raise|throw|import|from|with|assert|#include)\b/;
