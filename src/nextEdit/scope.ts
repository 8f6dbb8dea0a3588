// What a rename means for another use of the old name, told by declarations and indentation alone.
import { indentOf } from "../text/indentation";
import { languageOf } from "../text/languages";
import { scan } from "../text/scanner";
import { declares, isImport, signatureOf } from "./declarations";
import type { FileText } from "./history";
import { lineEnd, linesOf, lineStart, tidy } from "../text/lines";
import type { Fit, Search } from "./search";
import { isWord, tokensOf } from "../text/codeTokens";
import { useAt } from "./uses";

export interface NameFacts {
  /** The new name is nowhere in the file but where the user has put it. */
  readonly isFresh: boolean;
  /** Nothing declares this use any more, or the use is left over from a rename that is plainly under way. */
  readonly isOrphan: boolean;
  /** The use is of another variable with the same name, such as one outside the block of the renamed declaration. */
  readonly isNamesake: boolean;
}

export function nameFactsOf(fit: Fit, search: Search): NameFacts {
  const factsOf = known.get(search) ?? examine(search);
  known.set(search, factsOf);
  return factsOf(fit);
}

const known = new WeakMap<Search, (fit: Fit) => NameFacts>();
const NOTHING = { isFresh: false, isOrphan: false, isNamesake: false };

function examine({ rule, file, supporters }: Search): (fit: Fit) => NameFacts {
  const { text, uri } = file;
  const [name, newName] = rule.renames ?? [];
  if (!name || !newName || languageOf(file.languageId).prose) return () => NOTHING;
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
  const earlier = linesWith(text.slice(scope.start, start), name);
  // The old name lives on if the user has only renamed the target of an assignment, or the name in a duplicated line.
  const livesOn =
    declared !== undefined &&
    here.length === 1 &&
    ((!isNewDeclaration(declared.before, name) && earlier.some((line) => declares(line, name))) ||
      linesWith(text.slice(scope.start, scope.end), name).includes(declared.before));
  const isAssignment = declared !== undefined && !isNewDeclaration(declared.before, name) && !signature;
  // A function may be called above its definition.
  const isBroken = (fit: Fit): boolean =>
    declared !== undefined &&
    (signature !== undefined || fit.start >= start) &&
    !linesWith(text.slice(scope.start, fit.end), name).some((line) => isNewDeclaration(line, name));
  return (fit) => {
    const isInScope = scope.start <= fit.start && fit.start < scope.end;
    const isNamesake =
      livesOn || (isAssignment && fit.start === start) || (isOnlyDeclaration && !isInScope && !isMethod);
    const isLeftOver = !isNamesake && isInScope && isUse(fit, isMethod) && (isUnderWay || isBroken(fit));
    const isOrphan = isLeftOver && (fit.before.includes(`{${name}`) || !isQuoted(file, scope.start, fit.start));
    return { isFresh, isOrphan, isNamesake };
  };
}

/** Whether other files could import the name from this line. */
function exports(line: string, name: string): boolean {
  return indentOf(line) === "" && !isImport(line) && declares(line, name) && (signatureOf(line)?.name ?? name) === name;
}

/** A bare assignment does not count, since it may be to a variable that exists already. */
function isNewDeclaration(line: string, name: string): boolean {
  return declares(line, name) && !line.trimStart().startsWith(name);
}

/** Whether the line has the name as a variable, or as a method of its own class. */
function isPlainUse(line: string, name: string, isMethod: boolean): boolean {
  const tokens = tokensOf(line);
  const isOwnMethod = (i: number): boolean => isMethod && ["this", "self"].includes(tokens[i - 2] ?? "");
  return tokens.some((token, i) => token === name && (useAt(tokens, i) === "variable" || isOwnMethod(i)));
}

/** Whether a string or a comment that began on an earlier line is still open. */
function isQuoted({ text, languageId }: FileText, from: number, offset: number): boolean {
  const start = Math.max(from, lineStart(text, offset - MAX_SCANNED_CHARS));
  return !!scan(text, languageOf(languageId), { from: start, until: offset, open: undefined, origin: 0 }).open?.quoting;
}

/** The lines around `offset` that are indented by at least `indent`. */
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

/** The first few lines that have `name` as a whole word. */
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
const MAX_SCANNED_CHARS = 8000;
