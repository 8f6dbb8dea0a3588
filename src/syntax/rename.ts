// Works out the edits of a rename, and checks that a new name leaves every name meaning what it meant.
import { NEW_NAME, offsetAfter, textWith, type FileChanges, type Replacement, type Span } from "../protocol/edits";
import { wordOffsets } from "../text/codeTokens";
import { lineEnd, lineStart } from "../text/lines";
import { bindingsOf, scopesAround } from "./bindings";
import { commentsAbove, extentOf } from "./functions";
import { isMarked, sharesSpace, type Occurrence } from "./occurrences";
import { errorCount, holds, type ParsedFile } from "./parsedFile";
import type { Parsers } from "./parser";
import { referencesOf, type ParsedProject } from "./references";
import { isImport, ownerOf, ownerOfSymbol, type NameSymbol } from "./symbols";

/**
 * Whether typing over the name here can mean a rename. It cannot in the copy of a line or a function, at a further
 * assignment, or at a use of something imported: there people write something new.
 */
export function mayBeginRename({ at, definition, binding, name }: NameSymbol): boolean {
  const { parsed } = at;
  const bindings = bindingsOf(parsed, name);
  const isOwnMember = ({ node }: Occurrence): boolean =>
    parsed.is(node, "member.define") && ownerOf(parsed, node)?.id === ownerOf(parsed, at.node)?.id;
  const definitions = binding?.definitions ?? bindings.occurrences.filter(isOwnMember);
  const firm = definitions.filter((each) => !isMarked(each, "assignment") && !isMarked(each, "signature"));
  if (isMarked(definition, "fixed") || (binding && firm.length > 1)) return false;
  if (definitions.some((each) => each !== at && isImport(each))) return false;
  if (!definitions.includes(at)) return !isMarked(at, "shorthand");
  if (at !== definitions[0] && isMarked(at, "assignment")) return false;
  const inSameScope = bindings.all
    .filter(({ scope }) => scope.id === binding?.scope.id)
    .flatMap((each) => each.definitions);
  return ![...definitions, ...inSameScope].some((other) => isCopyOf(at, other));
}

/** Whether the two stand on equal lines of one block. */
function isCopyOf(a: Occurrence, b: Occurrence): boolean {
  const { parsed } = a;
  const { text } = parsed.file;
  const lineOf = ({ start }: Span): string => text.slice(lineStart(text, start), lineEnd(text, start)).trim();
  const isOtherLine = lineStart(text, a.start) !== lineStart(text, b.start);
  if (isMarked(a, "signature") || isMarked(b, "signature")) return false;
  return (
    isOtherLine &&
    lineOf(a) === lineOf(b) &&
    parsed.nearest(a.node, "block")?.id === parsed.nearest(b.node, "block")?.id
  );
}

/** Each text has `NEW_NAME` where the name goes. Undefined if the trees cannot tell every use. */
export function renameEdits(symbol: NameSymbol, project: ParsedProject): FileChanges[] | undefined {
  const { sure, doubtful } = referencesOf(symbol, project);
  if (doubtful.length > 0) return undefined;
  const home = symbol.at.parsed;
  return [...new Set([home, ...sure.map(({ parsed }) => parsed)])].map((parsed) => {
    const uses = sure.filter((each) => each.parsed === parsed).map((each) => replacementOf(each, symbol.name));
    const changes = [...uses, ...(parsed === home ? parameterTags(symbol) : [])].sort((a, b) => a.start - b.start);
    return { file: parsed.file, changes };
  });
}

/** `changes` make the whole rename in the symbol's own file. */
export async function isNameFree(
  symbol: NameSymbol,
  newName: string,
  changes: readonly Replacement[],
  parsers: Parsers,
): Promise<boolean> {
  const { at, binding } = symbol;
  const { parsed } = at;
  const isReserved = binding !== undefined && listHas(parsed.language.reserved, newName);
  if (isReserved || /^\d/.test(newName) || hasMemberNamed(symbol, newName)) return false;
  const others = bindingsOf(parsed, newName);
  if (binding?.occurrences.some((each) => others.visibleAt(each).length > 0)) return false;
  if (!at.definition && binding && mayBeAnotherName(parsed, symbol.name, newName)) return false;

  // The proof: after the rename, the new name has exactly the occurrences that the old one had.
  const renamed = (await parsers.parse({ ...parsed.file, text: textWith(parsed.file.text, changes) })) as ParsedFile;
  if (errorCount(renamed.root) > errorCount(parsed.root)) return false;
  if (!binding) return true;
  const bindings = bindingsOf(renamed, newName);
  const site = bindings.at(offsetAfter(at.start, changes));
  return site !== undefined && bindings.of(site)?.occurrences.length === binding.occurrences.length;
}

/** Every name that the file looks up in a scope. */
export function lexicalNamesIn(parsed: ParsedFile): string[] {
  const nodes = parsed.all("name").filter((node) => !parsed.is(node, "member") && !parsed.is(node, "keyword"));
  return [...new Set([...nodes, ...parsed.all("shorthand")].map(({ text }) => text))];
}

function replacementOf({ parsed, node, start, end }: Occurrence, name: string): Replacement {
  const rewrite = parsed.setting(node, "shorthand", "rewrite") ?? "$new";
  return { start, end, text: rewrite.replace(/\$old|\$new/g, (hole) => (hole === "$old" ? name : NEW_NAME)) };
}

/** The parameter's name in the documentation of its function. */
function parameterTags({ name, definition }: NameSymbol): Replacement[] {
  const { parsed, node } = definition;
  const { parameterTag } = parsed.language;
  const [functionNode] = scopesAround(parsed, node);
  if (!parameterTag || !functionNode || !isMarked(definition, "parameter")) return [];
  return commentsAbove(parsed, extentOf(parsed, functionNode)).flatMap(({ text, startIndex }) =>
    wordOffsets(text, name)
      .filter((offset) => parameterTag.test(text.slice(lineStart(text, offset), offset)))
      .map((offset) => ({ start: startIndex + offset, end: startIndex + offset + name.length, text: NEW_NAME })),
  );
}

function hasMemberNamed(symbol: NameSymbol, name: string): boolean {
  if (symbol.kind !== "member") return false;
  const { parsed, node } = symbol.definition;
  const owner = ownerOfSymbol(symbol);
  const ownerName = owner && parsed.related(owner, "owner", "owner.name")?.text;
  const isInOwner = (span: Span): boolean =>
    parsed
      .all("owner")
      .some(
        (each) =>
          holds(each, span) &&
          (each.id === owner?.id || (!!ownerName && parsed.related(each, "owner", "owner.name")?.text === ownerName)),
      );
  return bindingsOf(parsed, name).occurrences.some((each) => {
    const object = parsed.related(each.node, "member", "object")?.text;
    const isOwn =
      object === undefined
        ? isMarked(each, "member.define") || bindingsOf(parsed, name).of(each)?.scope.id === owner?.id
        : parsed.language.self?.includes(object);
    return (
      isOwn &&
      sharesSpace(each, symbol.definition) &&
      (owner ? isInOwner(each) : each.node.parent?.type === node.parent?.type)
    );
  });
}

/** At a use, the user may be on the way to a name that exists: one of the file's, a built-in one, or a global class. */
function mayBeAnotherName(parsed: ParsedFile, oldName: string, newName: string): boolean {
  const { builtins = "", reserved = "" } = parsed.language;
  const known = [...lexicalNamesIn(parsed), ...`${builtins} ${reserved}`.split(/\s+/)];
  const isGlobal = parsed.language.modules === "paths" && newName in globalThis;
  return isGlobal || known.some((name) => name !== oldName && name.startsWith(newName));
}

function listHas(words: string | undefined, word: string): boolean {
  return words?.split(/\s+/).includes(word) ?? false;
}
