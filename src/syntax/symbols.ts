// What a name at one place stands for, and how far its uses can reach.
import type { Span } from "../protocol/edits";
import { bindingsOf, type Binding } from "./bindings";
import { isMarked, type Occurrence } from "./occurrences";
import { lineageOf, type Node, type ParsedFile } from "./parsedFile";

export interface NameSymbol {
  readonly name: string;
  /** The occurrence that was asked about. */
  readonly at: Occurrence;
  /** Its first definition. */
  readonly definition: Occurrence;
  /** Absent for a member that is reached only through an object. */
  readonly binding: Binding | undefined;
  readonly kind: "local" | "topLevel" | "member" | "keywordParameter";
  /** Whether another file could use it. */
  readonly isPublic: boolean;
}

/** Undefined unless the name is defined in this file. Of a member, only a definition counts. */
export function symbolAt(parsed: ParsedFile, span: Span): NameSymbol | undefined {
  const node = parsed.nodeAt(span);
  if (!parsed.is(node, "name") && !parsed.is(node, "member")) return undefined;
  const name = node.text;
  const bindings = bindingsOf(parsed, name);
  const at = bindings.at(node.startIndex);
  const binding = at && bindings.of(at);
  const definition = binding?.definitions[0] ?? (at && parsed.is(node, "member.define") ? at : undefined);
  if (!at || !definition) return undefined;
  const kind = kindOf(definition, binding);
  const isPrivate = (binding?.definitions ?? [definition]).some((each) => isMarked(each, "private"));
  const functions = lineageOf(definition.node).filter((each) => parsed.is(each, "function"));
  const isPublic = kind === "keywordParameter" ? functions.length === 1 : kind !== "local" && !isPrivate;
  return { name, at, definition, binding, kind, isPublic };
}

export function isImport(occurrence: Occurrence): boolean {
  return isMarked(occurrence, "import") || isMarked(occurrence, "import.default");
}

/** A JavaScript file that neither imports nor exports shares its top level with the other scripts of its page. */
export function isScript(parsed: ParsedFile): boolean {
  return (
    parsed.language.modules === "paths" && parsed.all("import.statement").length + parsed.all("module").length === 0
  );
}

/** The body of the class, enum or namespace that `this` or `self` means at the node. */
export function ownerOf(parsed: ParsedFile, node: Node): Node | undefined {
  const nearest = lineageOf(node).find((each) => parsed.is(each, "owner") || parsed.is(each, "unowned"));
  return nearest && parsed.is(nearest, "owner") ? nearest : undefined;
}

/** The owner that a definition belongs to. A function's own name lies inside the function, but is defined outside. */
export function ownerOfSymbol({ binding, definition: { parsed, node } }: NameSymbol): Node | undefined {
  return binding && parsed.is(binding.scope, "owner") ? binding.scope : ownerOf(parsed, node);
}

export function ownerNameOf(parsed: ParsedFile, owner: Node | undefined): Node | undefined {
  return owner && parsed.related(owner, "owner", "owner.name");
}

function kindOf(definition: Occurrence, binding: Binding | undefined): NameSymbol["kind"] {
  const { parsed, node } = definition;
  if (!binding || parsed.is(node, "member.define") || parsed.is(binding.scope, "owner")) return "member";
  if (isMarked(definition, "byKeyword") && !isMarked(definition, "receiver")) return "keywordParameter";
  const isExported = binding.definitions.some(
    (each) => !isImport(each) && (parsed.nearest(each.node, "exported") ?? isScript(parsed)),
  );
  return binding.scope.id === parsed.root.id && isExported ? "topLevel" : "local";
}
