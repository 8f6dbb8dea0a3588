// Resolves a name within one file: which of its occurrences are the same variable, function or type.
import { isMarked, occurrencesOf, sharesSpace, type Occurrence } from "./occurrences";
import { lineageOf, type Node, type ParsedFile } from "./parsedFile";

export interface Binding {
  readonly scope: Node;
  readonly definitions: Occurrence[];
  /** The definitions too. */
  readonly occurrences: Occurrence[];
  /** Whether one of the occurrences stands for another binding as well, such as a type of the same name. */
  isShared: boolean;
}

export class Bindings {
  readonly occurrences: readonly Occurrence[];
  readonly all: Binding[] = [];
  private readonly byOccurrence = new Map<Occurrence, Binding>();
  /** The ids of the scopes that declare the name `global`, and of those that declare it `nonlocal`. */
  private readonly globalIn = new Set<number>();
  private readonly nonlocalIn = new Set<number>();

  constructor(
    private readonly parsed: ParsedFile,
    name: string,
  ) {
    this.occurrences = occurrencesOf(parsed, name);
    const lexical = this.occurrences.filter(({ isLexical }) => isLexical);
    for (const { node } of lexical) {
      const declaredIn = parsed.is(node, "global") ? this.globalIn : parsed.is(node, "nonlocal") && this.nonlocalIn;
      if (declaredIn) declaredIn.add((scopesAround(parsed, node)[0] as Node).id);
    }
    for (const occurrence of lexical) this.define(occurrence);
    for (const occurrence of lexical) this.attach(occurrence);
  }

  /** Undefined for a name that the file does not define, and for a member. */
  of(occurrence: Occurrence): Binding | undefined {
    return this.byOccurrence.get(occurrence);
  }

  at(offset: number): Occurrence | undefined {
    return this.occurrences.find(({ start, end }) => start <= offset && offset < end);
  }

  /** Lexical occurrences that no definition in the file explains. */
  get free(): Occurrence[] {
    return this.occurrences.filter((each) => each.isLexical && !this.of(each));
  }

  /** What the name would mean if it were written at this place. */
  visibleAt(place: Pick<Occurrence, "node" | "start" | "space">): Binding[] {
    for (const scope of this.scopesSeenFrom(place.node)) {
      const visible = this.all.filter((binding) => {
        const first = binding.definitions[0] as Occurrence;
        return binding.scope.id === scope.id && sharesSpace(first, place) && visibleFrom(first, scope) <= place.start;
      });
      if (visible.length > 0) return visible;
    }
    return [];
  }

  private define(occurrence: Occurrence): void {
    const { parsed } = this;
    if (!occurrence.definition) return;
    const around = scopesAround(parsed, occurrence.node);
    const isHome = (scope: Node): boolean => !isMarked(occurrence, "hoisted") || parsed.is(scope, "scope.function");
    const home = around.find(isHome) ?? parsed.root;
    if (this.nonlocalIn.has(home.id)) return;
    const scope = this.globalIn.has(home.id) ? parsed.root : home;
    const same = this.all.findLast(({ scope: { id }, definitions: [first] }) => {
      if (id !== scope.id || !first || !sharesSpace(first, occurrence)) return false;
      return (
        first.definition?.id === occurrence.definition?.id ||
        ![first, occurrence].some((each) => isMarked(each, "shadows"))
      );
    });
    const binding = same ?? { scope, definitions: [], occurrences: [], isShared: false };
    if (!same) this.all.push(binding);
    binding.definitions.push(occurrence);
    this.byOccurrence.set(occurrence, binding);
  }

  private attach(occurrence: Occurrence): void {
    const defined = this.of(occurrence);
    const visible = defined ? [defined] : this.visibleAt(occurrence);
    const binding = visible.at(-1);
    if (!binding) return;
    if (new Set(visible.map(({ definitions }) => definitions[0]?.space)).size > 1)
      for (const each of visible) each.isShared = true;
    binding.occurrences.push(occurrence);
    this.byOccurrence.set(occurrence, binding);
  }

  private scopesSeenFrom(node: Node): Node[] {
    const { parsed } = this;
    const scopes = scopesAround(parsed, node).filter((scope, i) => i === 0 || !parsed.is(scope, "scope.class"));
    const global = scopes.findIndex(({ id }) => this.globalIn.has(id));
    return global < 0 ? scopes : [...scopes.slice(0, global), parsed.root];
  }
}

/** Resolved once for each file and name. */
export function bindingsOf(parsed: ParsedFile, name: string): Bindings {
  const byName = resolved.get(parsed) ?? new Map<string, Bindings>();
  const bindings = byName.get(name) ?? new Bindings(parsed, name);
  byName.set(name, bindings);
  resolved.set(parsed, byName);
  return bindings;
}

const resolved = new WeakMap<ParsedFile, Map<string, Bindings>>();

/** The innermost first, and the root last. */
export function scopesAround(parsed: ParsedFile, node: Node): Node[] {
  const scopes: Node[] = [];
  let isOutsideNext = false;
  for (const each of lineageOf(node)) {
    if (parsed.is(each, "scope") && !parsed.is(each, "unscoped")) {
      if (!isOutsideNext) scopes.push(each);
      isOutsideNext = false;
    }
    isOutsideNext ||= parsed.is(each, "outside");
  }
  return [...scopes, parsed.root];
}

function visibleFrom(occurrence: Occurrence, scope: Node): number {
  const { parsed, definition, start } = occurrence;
  const declarationEnd = (): number => definition?.parent?.endIndex ?? start;
  // A Python class runs its body from the top, so `size = size` there reads the outer name.
  if (parsed.is(scope, "scope.class")) return declarationEnd();
  if (scope.id === parsed.root.id || parsed.is(scope, "owner")) return 0;
  return isMarked(occurrence, "after") ? declarationEnd() : isMarked(occurrence, "here") ? start : 0;
}
