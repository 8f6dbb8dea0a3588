// Finds the uses of a symbol in a project, as far as trees alone can tell, and those that they cannot be sure of.
import { wordOffsets } from "../text/codeTokens";
import { bindingsOf } from "./bindings";
import { importedReferences, type References } from "./importers";
import type { Modules } from "./modules";
import { isMarked, sharesSpace, type Occurrence } from "./occurrences";
import { holds, spanOf, type Node, type ParsedFile } from "./parsedFile";
import { isImport, ownerNameOf, ownerOf, ownerOfSymbol, symbolAt, type NameSymbol } from "./symbols";

export interface ParsedProject {
  /** The symbol's own file, and the others that may mention it. */
  readonly files: readonly ParsedFile[];
  readonly modules: Modules;
}

export function referencesOf(symbol: NameSymbol, project: ParsedProject): References {
  const files = symbol.isPublic ? project.files : [symbol.at.parsed];
  const own = lexicalReferences(symbol);
  const further = FURTHER[symbol.kind](symbol, { ...project, files });
  const sure = [...new Set([...own.sure, ...further.sure])];
  const doubtful = [...own.doubtful, ...further.doubtful, ...sure.filter(({ isOpaque }) => isOpaque)];
  return { sure, aliased: further.aliased, doubtful };
}

/** What a function is called by: its own name or, for a constructor, its class's. */
export function calledSymbolOf(parsed: ParsedFile, functionNode: Node): NameSymbol | undefined {
  const name = parsed.related(functionNode, "function", "function.name");
  const called = name && parsed.is(name, "constructor") ? ownerNameOf(parsed, ownerOf(parsed, name)) : name;
  return called && symbolAt(parsed, spanOf(called));
}

const FURTHER: Record<NameSymbol["kind"], (symbol: NameSymbol, project: ParsedProject) => References> = {
  local: () => ({ sure: [], aliased: [], doubtful: [] }),
  topLevel: topLevelReferences,
  member: memberReferences,
  keywordParameter: keywordReferences,
};

function lexicalReferences({ name, binding, at: { parsed } }: NameSymbol): Omit<References, "aliased"> {
  if (!binding) return { sure: [], doubtful: [] };
  const { occurrences, all } = bindingsOf(parsed, name);
  // A macro's body means the variables of whoever uses it, unless the name is one of the macro's own parameters.
  const mayExpandHere = ({ node }: Occurrence): boolean =>
    parsed.is(node, "expands") && wordOffsets(node.previousSibling?.text ?? "", name).length === 0;
  const opaque = occurrences.filter((each) => each.isOpaque && (holds(binding.scope, each) || mayExpandHere(each)));
  // Only a compiler knows where a pattern's variable ends and the field of that name is meant again.
  const hidesField =
    binding.definitions.some((each) => isMarked(each, "flows")) && all.some(({ scope }) => parsed.is(scope, "owner"));
  return { sure: binding.occurrences, doubtful: binding.isShared || hidesField ? binding.occurrences : opaque };
}

function topLevelReferences(symbol: NameSymbol, { files, modules }: ParsedProject): References {
  const home = symbol.at.parsed;
  if (isReadBeforeSet(symbol)) return { sure: [], aliased: [], doubtful: [symbol.definition] };
  if (home.language.modules) return importedReferences(symbol, files, modules);
  // In these languages files share their top level, or reach it through packages that only a compiler can resolve.
  const mayMeanIt = (occurrence: Occurrence): boolean => {
    const { parsed, node } = occurrence;
    const scope = bindingsOf(parsed, symbol.name).of(occurrence)?.scope;
    if (parsed !== home) return !scope || scope.id === parsed.root.id;
    if (scope) return false;
    // A constructor's list of initializers names base classes as it does members.
    if (parsed.is(node, "own")) return true;
    const object = parsed.related(node, "member", "object");
    return (
      object !== undefined && parsed.file.text.startsWith("::", object.endIndex) && !OUTSIDE_PATH.test(object.text)
    );
  };
  return { sure: [], aliased: [], doubtful: occurrencesIn(files, symbol.name).filter(mayMeanIt) };
}

/** A Python module runs from the top, so in `str = str` the second is the built-in name. */
function isReadBeforeSet({ binding, definition }: NameSymbol): boolean {
  const { parsed, node } = definition;
  if (parsed.language.modules !== "dotted" || node.parent?.type !== "assignment") return false;
  const { endIndex } = node.parent;
  const isEarlyRead = (each: Occurrence): boolean =>
    !each.definition && each.start < endIndex && !parsed.nearest(each.node, "function");
  return binding?.occurrences.some(isEarlyRead) ?? false;
}

/** Trees know no types, so a member is sure only after `this`, `self` or its owner's name. */
function memberReferences(symbol: NameSymbol, { files }: ParsedProject): References {
  const { name, binding, definition } = symbol;
  const home = definition.parsed;
  const owner = ownerOfSymbol(symbol);
  const ownerName = ownerNameOf(home, owner)?.text;
  const isOwner = (parsed: ParsedFile, other: Node | undefined): boolean =>
    parsed === home &&
    other !== undefined &&
    (other.id === owner?.id || (!!ownerName && ownerNameOf(parsed, other)?.text === ownerName));
  const hasNamesake = files.some(
    (file) => file !== home && file.all("owner.name").some(({ text }) => text === ownerName),
  );
  const found: References = { sure: [definition], aliased: [], doubtful: [] };
  for (const occurrence of occurrencesIn(files, name)) {
    const { parsed, node, isMember, isLexical, isOpaque } = occurrence;
    const other = bindingsOf(parsed, name).of(occurrence);
    if (occurrence === definition || (other && other === binding) || !sharesSpace(occurrence, definition)) continue;
    const object = (parsed.related(node, "member", "object") ?? parsed.related(node, "keyword", "callee"))?.text;
    const isOnSelf =
      object === undefined
        ? parsed.is(node, "member.define") || parsed.is(node, "own")
        : parsed.language.self?.includes(object);
    const isOnOwner = object !== undefined && object.split(/\.|::/).at(-1) === ownerName;
    const isOtherMember = isMember || (other !== undefined && parsed.is(other.scope, "owner"));
    // Without imports, a bare name may be an inherited member, or one that a method outside its class uses.
    const mayBeBare = isLexical && !other && !parsed.language.modules;
    // A static and an instance member may share a name, and so may a Rust field and the methods of several traits.
    const isRival =
      parsed.is(node, "member.define") &&
      (ownerOf(parsed, node)?.id !== owner?.id || isMarked(occurrence, "static") !== isMarked(definition, "static"));
    if (isRival || (isMarked(occurrence, "keyword") && object === "replace")) found.doubtful.push(occurrence);
    else if (isMember && isOnSelf && isOwner(parsed, ownerOf(parsed, node))) found.sure.push(occurrence);
    else if (isOnOwner && !hasNamesake) found.sure.push(occurrence);
    else if (isOtherMember || mayBeBare || isOpaque || isOnOwner) found.doubtful.push(occurrence);
  }
  // A class inside the owner may have inherited a method of the same name.
  const isInInnerClass = ({ node, space }: Occurrence): boolean =>
    space === "method" && ownerOf(home, node)?.id !== owner?.id;
  return { ...found, doubtful: [...found.doubtful, ...(binding?.occurrences.filter(isInInnerClass) ?? [])] };
}

/** The `timeout` of `fetch(timeout=3)`, in calls of the parameter's own function. */
function keywordReferences(symbol: NameSymbol, project: ParsedProject): References {
  const { parsed, node } = symbol.definition;
  const found: References = { sure: [], aliased: [], doubtful: [] };
  const keywords = occurrencesIn(project.files, symbol.name).filter((each) => isMarked(each, "keyword"));
  const functionNode = parsed.nearest(node, "function");
  const called = functionNode && keywords.length > 0 ? calledSymbolOf(parsed, functionNode) : undefined;
  if (!functionNode || !called) return found;
  const { sure, aliased, doubtful } = referencesOf(called, project);
  const ownName = parsed.related(functionNode, "function", "function.name")?.text;
  const isInherited = ownName !== called.name && [...sure, ...aliased].some((each) => isMarked(each, "base"));
  // `partial(fetch, timeout=3)` and `run = fetch` pass the function on, and its keywords with it.
  const passedOn =
    ownName === called.name ? [...sure, ...aliased].filter((each) => !each.definition && isMarked(each, "passed")) : [];
  for (const keyword of keywords) {
    const callee = keyword.parsed.related(keyword.node, "keyword", "callee");
    const isCallee = (each: Occurrence): boolean => each.parsed === keyword.parsed && each.start === callee?.startIndex;
    const isOwnClass =
      ownName !== called.name && ownerOf(keyword.parsed, keyword.node)?.id === ownerOf(parsed, node)?.id;
    const mayConstruct =
      (isOwnClass && /^(?:cls|__class__)?$/.test(callee?.text ?? "")) ||
      (isInherited && isSubclass(keyword.parsed, callee));
    if ([...sure, ...aliased].some(isCallee)) found.sure.push(keyword);
    else if (mayConstruct || passedOn.some((each) => each.parsed === keyword.parsed) || doubtful.some(isCallee))
      found.doubtful.push(keyword);
  }
  return found;
}

/** Whether a call may reach an inherited constructor: through `super()`, or through a class that the project defines. */
function isSubclass(parsed: ParsedFile, callee: Node | undefined): boolean {
  if (!callee) return false;
  const definition = symbolAt(parsed, spanOf(callee))?.definition;
  const isClass =
    definition && (isImport(definition) ? /^\p{Lu}/u.test(callee.text) : isMarked(definition, "owner.name"));
  return callee.text === "__init__" || isClass === true;
}

function occurrencesIn(files: readonly ParsedFile[], name: string): Occurrence[] {
  return files.flatMap((file) => bindingsOf(file, name).occurrences);
}

/** A path through a type or the standard library cannot lead to a file's own top level. */
const OUTSIDE_PATH = /^(?:std|\p{Lu})/u;
