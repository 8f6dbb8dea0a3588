// Decides whether typing over a name begins a rename, and works out its edits.
import { NEW_NAME, type FileChanges, type Replacement, type Span } from "../protocol/edits";
import { wordOffsets } from "../text/codeTokens";
import { lineEnd, lineStart } from "../text/lines";
import { bindingsOf, scopesAround } from "./bindings";
import { isOverloaded } from "./calls";
import { commentsAbove, extentOf } from "./functions";
import { isMarked, type Occurrence } from "./occurrences";
import { referencesOf, type ParsedProject } from "./references";
import { isImport, ownerOf, type NameSymbol } from "./symbols";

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
  // Each `_` is a value that is thrown away, and has nothing to do with the next.
  if (name === "_" || isMarked(definition, "fixed") || (binding && isOverloaded(binding))) return false;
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
