// Finds the parameters that a function has gained, and the calls of that function that still lack them.
import type { FileText, Replacement } from "../protocol/edits";
import { bindingsOf, scopesAround, type Binding } from "./bindings";
import { isMarked, type Occurrence } from "./occurrences";
import { holds, isComment, lineageOf, spanOf, type Node, type ParsedFile } from "./parsedFile";
import { calledSymbolOf, referencesOf, type ParsedProject } from "./references";
import { ownerNameOf, ownerOf } from "./symbols";

export interface AddedParameter {
  readonly name: string;
  /** Where the function's own name starts. */
  readonly functionAt: number;
  /** The name that calls use, and where it is defined. For a constructor, that is the class's name. */
  readonly callee: string;
  readonly calleeAt: number;
  readonly isPublic: boolean;
}

export interface CallQuestion extends Pick<AddedParameter, "name" | "functionAt"> {
  /** Where the user last edited. */
  readonly edited: { readonly uri: string; readonly offset: number };
  /** The argument that the user has given in an earlier call. */
  readonly example: Argument | undefined;
  /** `Calls.unchanged` from the first answer. */
  readonly unchanged: readonly string[] | undefined;
  /** Further places that name the function, from the language service. */
  readonly alsoAt: readonly { readonly uri: string; readonly offset: number }[];
}

export interface Argument {
  readonly text: string;
  /** The variables in it. */
  readonly names: readonly string[];
}

export interface Calls {
  /** A change with no text only says where the argument goes. */
  readonly lacking: { readonly file: FileText; readonly change: Replacement }[];
  /** The argument in the call that the user has just edited. */
  readonly example: Argument | undefined;
  /** The calls as they were when the parameter was added. Counting arguments would miss one that gives an optional one. */
  readonly unchanged: readonly string[];
  /** Whether that edit was in the function's parameters, or in a call that now has the argument. */
  readonly followsEdit: boolean;
}

/** Whether the definitions are different things of one name. A prototype with the same types is the same function. */
export function isOverloaded(binding: Binding): boolean {
  const lists = binding.definitions.flatMap(
    ({ parsed, node }) => parsed.related(node, "overload", "overload.parameters") ?? [],
  );
  const types = lists.map((list) => list.namedChildren.map((each) => each?.childForFieldName("type")?.text).join());
  return hasRivals(binding) || new Set(types.map((each) => each.replace(/^void$/, ""))).size > 1;
}

function hasRivals({ definitions }: Binding): boolean {
  return definitions.filter((each) => !isMarked(each, "assignment") && !isMarked(each, "signature")).length > 1;
}

/** Cheap, since it needs no query. */
export function isAmongParameters(parsed: ParsedFile, offset: number): boolean {
  return lineageOf(parsed.nodeAt({ start: offset, end: offset })).some(({ type }) => type.includes("parameter"));
}

/** Undefined unless the function at the offset has gained exactly one parameter that calls must give. */
export function addedParameter(before: ParsedFile, now: ParsedFile, offset: number): AddedParameter | undefined {
  const functionNode = now.nearest(now.nodeAt({ start: offset, end: offset }), "function");
  const ownName = functionNode && now.related(functionNode, "function", "function.name");
  const earlier = ownName && functionNamedAt(before, ownName.startIndex);
  const called = earlier && calledSymbolOf(now, functionNode);
  if (!called || functionNode.namedChildren.some((child) => child?.type.includes("parameter") && child.hasError))
    return undefined;
  // Trees cannot tell which of several functions of one name a call means.
  const owner = ownerOf(now, ownName);
  const constructors = now.all("constructor").filter((each) => ownerOf(now, each)?.id === owner?.id);
  if (now.is(ownName, "constructor") ? constructors.length > 1 : called.binding && hasRivals(called.binding))
    return undefined;
  const had = parametersOf(before, earlier).map(({ name }) => name);
  const has = parametersOf(now, functionNode);
  const added = has.find(({ name }) => !had.includes(name));
  const isOnlyChange =
    has
      .filter((each) => each !== added)
      .map(({ name }) => name)
      .join() === had.join();
  if (!added || added.isOptional || !isOnlyChange) return undefined;
  return {
    name: added.name,
    functionAt: ownName.startIndex,
    callee: called.name,
    calleeAt: called.at.start,
    isPublic: called.isPublic,
  };
}

/** Undefined once the function or its parameter is gone. */
export function callsOf(home: ParsedFile, question: CallQuestion, project: ParsedProject): Calls | undefined {
  const functionNode = functionNamedAt(home, question.functionAt);
  const called = functionNode && calledSymbolOf(home, functionNode);
  const parameters = functionNode ? parametersOf(home, functionNode) : [];
  const added = parameters.find(({ name, isOptional }) => name === question.name && !isOptional);
  if (!called || !added) return undefined;
  const { sure, aliased } = referencesOf(called, project);
  const told = question.alsoAt.flatMap(({ uri, offset }) => {
    const parsed = project.files.find(({ file }) => file.uri === uri);
    return (parsed && bindingsOf(parsed, called.name).at(offset)) ?? [];
  });
  const hasReceiver = home.all("receiver").some((node) => scopesAround(home, node)[0]?.id === functionNode.id);
  const className = ownerNameOf(home, ownerOf(home, functionNode))?.text;
  // In `Shape.area(shape)` the first argument is the receiver, so each other argument stands one place later.
  const passesReceiver = ({ parsed, node }: Occurrence): boolean =>
    hasReceiver && className !== undefined && parsed.related(node, "member", "object")?.text === className;
  const calls = [...new Set([...sure, ...aliased, ...told])]
    .filter((each) => !passesReceiver(each))
    .flatMap((each) => callAt(each) ?? []);
  const keyOf = ({ parsed, list }: Call): string => parsed.file.uri + list.text;
  const isShifted = (call: Call): boolean =>
    parameters.at(-1) !== added && call.positional.length > (added.position ?? Infinity);
  const unchanged = question.unchanged ?? calls.filter(isShifted).map(keyOf);
  const isLacking = (call: Call): boolean => lacksArgument(call, parameters) || unchanged.includes(keyOf(call));
  const { uri, offset } = question.edited;
  const isEdited = (parsed: ParsedFile, node: Node | null | undefined): boolean =>
    parsed.file.uri === uri && !!node && holds(node, { start: offset, end: offset });
  const edited = calls.findLast((call) => isEdited(call.parsed, call.list) && !isLacking(call));
  const example = (edited && argumentIn(edited, added)) ?? question.example;
  return {
    lacking: calls
      .filter(isLacking)
      .map((call) => ({ file: call.parsed.file, change: insertionInto(call, added, example) })),
    example,
    unchanged,
    followsEdit:
      edited !== undefined ||
      isEdited(
        home,
        lineageOf(added.node).findLast(
          ({ type, startIndex }) => type.includes("parameter") && startIndex > functionNode.startIndex,
        ),
      ),
  };
}

interface Parameter {
  readonly node: Node;
  readonly name: string;
  /** Absent for one that can only be given by keyword. */
  readonly position: number | undefined;
  readonly isOptional: boolean;
}

interface Call {
  readonly parsed: ParsedFile;
  readonly list: Node;
  readonly positional: readonly Node[];
  readonly named: readonly Node[];
}

function functionNamedAt(parsed: ParsedFile, offset: number): Node | undefined {
  const name = parsed.all("function.name").find(({ startIndex }) => startIndex === offset);
  return name && parsed.related(name, "function.name", "function");
}

function parametersOf(parsed: ParsedFile, functionNode: Node): Parameter[] {
  const own = (capture: string): Node[] =>
    parsed
      .all(capture)
      .filter((node) => holds(functionNode, spanOf(node)) && scopesAround(parsed, node)[0]?.id === functionNode.id);
  const positionalEnd = own("endsPositional")[0]?.startIndex ?? Infinity;
  return own("parameter")
    .filter((node) => !parsed.is(node, "receiver"))
    .map((node, i) => ({
      node,
      name: node.text.replace(/^[*&\s]+/, ""),
      position: node.startIndex < positionalEnd ? i : undefined,
      isOptional: parsed.is(node, "optional"),
    }));
}

/** Undefined where the name is not called, and where a spread hides how many arguments there are. */
function callAt({ parsed, node }: Occurrence): Call | undefined {
  const list = parsed.related(node, "callee", "arguments");
  const all = list?.namedChildren.filter((child): child is Node => child !== null && !isComment(child)) ?? [];
  if (!list || list.hasError || all.some((each) => parsed.is(each, "spread"))) return undefined;
  const isNamed = (each: Node): boolean => parsed.is(each, "argument.named");
  return { parsed, list, positional: all.filter((each) => !isNamed(each)), named: all.filter(isNamed) };
}

function namedArgument({ parsed, named }: Call, name: string): Node | undefined {
  return named.find((each) => parsed.related(each, "argument.named", "keyword")?.text === name);
}

function lacksArgument(call: Call, parameters: readonly Parameter[]): boolean {
  return parameters.some(
    ({ name, position = Infinity, isOptional }) =>
      !isOptional && position >= call.positional.length && !namedArgument(call, name),
  );
}

function argumentIn(call: Call, { name, position = Infinity }: Parameter): Argument | undefined {
  const { parsed } = call;
  const value = namedArgument(call, name)?.lastNamedChild ?? call.positional[position];
  if (!value) return undefined;
  const variables = parsed
    .all("name")
    .filter((node) => holds(value, spanOf(node)) && bindingsOf(parsed, node.text).at(node.startIndex)?.isLexical);
  return { text: value.text, names: variables.map(({ text }) => text) };
}

function insertionInto(
  call: Call,
  { name, position = Infinity }: Parameter,
  example: Argument | undefined,
): Replacement {
  const { parsed, list, positional, named } = call;
  const isByPosition = position <= positional.length;
  const previous = isByPosition ? positional[position - 1] : (named.at(-1) ?? positional.at(-1));
  const next = previous ? undefined : (positional[0] ?? named[0]);
  const offset = previous?.endIndex ?? next?.startIndex ?? list.startIndex + 1;
  const value = [example, { text: name, names: [name] }].find((each) => each && isInScope(each, call))?.text;
  const { keywordSign } = parsed.language;
  const argument = isByPosition ? value : value && keywordSign && name + keywordSign + value;
  const text = !argument ? "" : previous ? `, ${argument}` : next ? `${argument}, ` : argument;
  return { start: offset, end: offset, text };
}

/** A variable that is set only after the call has no value there yet. */
function isInScope({ text, names }: Argument, { parsed, list }: Call): boolean {
  const place = { node: list, start: list.startIndex, space: "value" } as const;
  const isInFunction = parsed.nearest(list, "function") !== undefined;
  const hasValue = (name: string): boolean =>
    bindingsOf(parsed, name)
      .visibleAt(place)
      .some(({ scope, definitions: [first] }) => {
        const isSetEarlier = first !== undefined && (first.definition?.parent?.endIndex ?? first.end) <= place.start;
        return isSetEarlier || (isInFunction && (scope.id === parsed.root.id || parsed.is(scope, "owner")));
      });
  return names.every(hasValue) && (!/\bthis\b/.test(text) || ownerOf(parsed, list) !== undefined);
}
