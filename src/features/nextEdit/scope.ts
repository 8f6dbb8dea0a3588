// What a rename means for another use of the old name, told by declarations and indentation alone.
import { indentOf } from "../../text/indentation";
import { declares, isImport, signatureOf } from "./declarations";
import { lineEnd, linesOf, lineStart, tidy } from "./lines";
import type { Fit, Search } from "./search";
import { isVisible, isWord, tokensOf } from "./tokens";

export interface NameFacts {
  /** The new name is nowhere in the file but where the user has put it. */
  readonly isFresh: boolean;
  /** Nothing declares this use any more, or it is the rest of a rename that is plainly under way. */
  readonly isOrphan: boolean;
  /** It lies outside the block of the one declaration that was renamed. */
  readonly isNamesake: boolean;
}

export function nameFactsOf(fit: Fit, search: Search): NameFacts {
  const factsOf = known.get(search) ?? examine(search);
  known.set(search, factsOf);
  return factsOf(fit);
}

const known = new WeakMap<Search, (fit: Fit) => NameFacts>();
const NOTHING = { isFresh: false, isOrphan: false, isNamesake: false };

function examine({ rule, file: { text, uri }, supporters }: Search): (fit: Fit) => NameFacts {
  const [name, newName] = rule.renames ?? [];
  if (!name || !newName) return () => NOTHING;
  const here = supporters.filter(({ example }) => example.place.uri === uri);
  const isUse = ({ before }: Fit, isMethod = false): boolean =>
    rule.kind === "rename" && isPlainUse(before, name, isMethod);
  if (supporters.some((each) => !here.includes(each) && exports(each.before, name))) {
    const declarations = linesWith(text, name).filter((line) => declares(line, name));
    const isImported = declarations.length > 0 || here.some(({ before }) => isImport(before));
    if (isImported && declarations.every(isImport)) return (fit) => ({ ...NOTHING, isOrphan: isUse(fit) });
  }

  const declared = here.find(({ before }) => declares(before, name));
  const start = (declared ?? here.at(-1))?.example.place.start;
  if (start === undefined) return () => NOTHING;
  const signature = declared && signatureOf(declared.before);
  const indent = indentAt(text, start);
  const isParameter = signature && signature.name !== name;
  const scope = isParameter
    ? { start, end: bodyEnd(text, start, indent + 1) }
    : blockAround(text, start, declared ? indent : 1);
  const isMethod = signature?.name === name && indent > 0;
  const isFresh = linesWith(text, newName).length <= here.length;
  const isUnderWay = isFresh && here.filter(({ before }) => isPlainUse(before, name, false)).length > 1;
  const isOnlyDeclaration = here.filter(({ before }) => isNewDeclaration(before, name)).length === 1;
  // A function may be called above its definition.
  const isBroken = (fit: Fit): boolean =>
    declared !== undefined &&
    (signature !== undefined || fit.start >= start) &&
    !linesWith(text.slice(scope.start, fit.end), name).some((line) => isNewDeclaration(line, name));
  return (fit) => {
    const isInScope = scope.start <= fit.start && fit.start < scope.end;
    const isOrphan = isInScope && isUse(fit, isMethod) && (isUnderWay || isBroken(fit));
    return { isFresh, isOrphan, isNamesake: isOnlyDeclaration && !isInScope && !isMethod };
  };
}

/** Whether other files could import the name from this line. */
function exports(line: string, name: string): boolean {
  return indentOf(line) === "" && !isImport(line) && declares(line, name) && (signatureOf(line)?.name ?? name) === name;
}

/** A bare assignment may as well be to the same variable. */
function isNewDeclaration(line: string, name: string): boolean {
  return declares(line, name) && !line.trimStart().startsWith(name);
}

/** Whether each time that the line has the name it means the variable: no member, key, comment or part of a string. */
function isPlainUse(line: string, name: string, isMethod: boolean): boolean {
  const tokens = tokensOf(line).filter(isVisible);
  return tokens.every((token, i) => {
    if (token !== name) return true;
    const [lead, last = "", next = ""] = [tokens.slice(0, i), tokens[i - 1], tokens[i + 1]];
    const isQuoted = ['"', "'"].some((quote) => lead.filter((each) => each === quote).length % 2 === 1);
    const isMember = [".", "->"].includes(last) && !(isMethod && ["this", "self"].includes(tokens[i - 2] ?? ""));
    const isKey = ["", "(", ",", "{"].includes(last) && (next === ":" || (next === "=" && last !== ""));
    const isComment = lead.some((each) => each === "//" || each === "#") || tokens[0] === "*";
    return !isMember && !isKey && !isComment && (!isQuoted || last === "{");
  });
}

/** The lines around `offset` that are indented by at least so much. */
function blockAround(text: string, offset: number, indent: number): { start: number; end: number } {
  let start = lineStart(text, offset);
  for (let lines = 0; start > 0 && lines < MAX_SCOPE_LINES && indent > 0; lines++) {
    start = lineStart(text, start - 1);
    if (indentAt(text, start) < indent) break;
  }
  return indent === 0 ? { start: 0, end: text.length } : { start, end: bodyEnd(text, offset, indent) };
}

function bodyEnd(text: string, offset: number, indent: number): number {
  let end = lineEnd(text, offset);
  for (let lines = 0; end < text.length && lines < MAX_SCOPE_LINES && indentAt(text, end) >= indent; lines++)
    end = lineEnd(text, end);
  return end;
}

/** A blank line, or one that opens a body, belongs to any block. */
function indentAt(text: string, start: number): number {
  const line = text.slice(start, Math.min(start + 200, lineEnd(text, start)));
  return ["", "{"].includes(line.trim()) ? Infinity : indentOf(line).length;
}

/** The first few. */
function linesWith(text: string, name: string): string[] {
  const lines: string[] = [];
  for (let at = text.indexOf(name), tries = 0; at >= 0 && lines.length < 30 && tries < 2000; tries++) {
    const isWhole = !isWord(text[at - 1]) && !isWord(text[at + name.length]);
    const end = isWhole ? lineEnd(text, at) : at + 1;
    if (isWhole)
      lines.push(...linesOf(tidy(text.slice(Math.max(lineStart(text, at), at - 300), Math.min(end, at + 300)))));
    at = text.indexOf(name, end);
  }
  return lines;
}

const MAX_SCOPE_LINES = 400;
