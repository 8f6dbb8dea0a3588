// Follows a top-level name into the files that import it.
import { bindingsOf } from "./bindings";
import { moduleNameOf, type Modules, type Verdict } from "./modules";
import type { Occurrence } from "./occurrences";
import type { Node, ParsedFile } from "./parsedFile";
import { isScript, type NameSymbol } from "./symbols";

export interface References {
  /** The occurrences that are sure to mean the symbol. */
  readonly sure: Occurrence[];
  /** Uses under another name, after `import a as b`. A rename leaves these alone. */
  readonly aliased: Occurrence[];
  /** Occurrences that may or may not mean the symbol. */
  readonly doubtful: Occurrence[];
}

/** `files` holds the symbol's own file too. The result leaves out the occurrences of its own binding. */
export function importedReferences(symbol: NameSymbol, files: readonly ParsedFile[], modules: Modules): References {
  return new ImportSearch(symbol, files, modules).references();
}

class ImportSearch {
  private readonly name: string;
  /** The files that the name can be imported from. */
  private readonly exporters: Set<ParsedFile>;
  /** The files that pass on all the names of a module which may be one of those. */
  private readonly uncertainExporters: ParsedFile[] = [];

  constructor(
    symbol: NameSymbol,
    private readonly files: readonly ParsedFile[],
    private readonly modules: Modules,
  ) {
    this.name = symbol.name;
    this.exporters = new Set([symbol.at.parsed]);
    for (let known = 0; known < this.exporters.size;) {
      known = this.exporters.size;
      for (const file of files) if (this.passesOn(file)) this.exporters.add(file);
    }
    const mayPassOn = (file: ParsedFile): boolean =>
      file.all("source.all").some(({ text }) => this.names(file, text) === "maybe");
    this.uncertainExporters = files.filter(mayPassOn);
  }

  references(): References {
    const found: References = { sure: [], aliased: [], doubtful: [] };
    for (const file of this.files)
      for (const occurrence of bindingsOf(file, this.name).occurrences) {
        const verdict = this.verdictOn(occurrence);
        if (verdict === "maybe") found.doubtful.push(occurrence);
        if (verdict === "yes") this.add(occurrence, found);
      }
    found.doubtful.push(...this.files.flatMap((file) => this.modulesPassedOnIn(file)));
    return found;
  }

  /** After `const { load } = lib` or `spyOn(lib, "load")`, the name is reached in a way that cannot be followed. */
  private modulesPassedOnIn(parsed: ParsedFile): Occurrence[] {
    const modules = parsed.all("import").filter((node) => this.verdictOnMember(parsed, node) === "yes");
    const uses = modules.flatMap(({ text }) => bindingsOf(parsed, text).occurrences);
    return uses.filter((each) => each.isLexical && !each.definition && !parsed.is(each.node, "object"));
  }

  private add(occurrence: Occurrence, { sure, aliased, doubtful }: References): void {
    const { parsed, node } = occurrence;
    const local = parsed.related(node, "imported", "import");
    const bindings = local && bindingsOf(parsed, local.text);
    const definition = local && bindings?.at(local.startIndex);
    const binding = definition && bindings?.of(definition);
    if (binding && local?.id === node.id) {
      sure.push(...binding.occurrences);
      // After `try: from a import x`, the fallback may import or define another `x`.
      doubtful.push(...binding.definitions.filter((each) => this.verdictOn(each) !== "yes"));
    } else {
      sure.push(occurrence);
      aliased.push(...(binding?.occurrences ?? []));
    }
  }

  private verdictOn(occurrence: Occurrence): Verdict {
    const { parsed, node, isLexical, isMember, isOpaque } = occurrence;
    const source = parsed.related(node, "imported", "source");
    if (source) return this.names(parsed, source.text);
    const followsModule = (file: ParsedFile): boolean =>
      parsed.file.text.endsWith(`${moduleNameOf(file)}.`, occurrence.start);
    if (isOpaque)
      return this.exporters.has(parsed) || parsed.is(node, "name") || [...this.exporters].some(followsModule)
        ? "maybe"
        : "no";
    if (isMember) return this.verdictOnMember(parsed, parsed.related(node, "member", "object"));
    const binding = bindingsOf(parsed, this.name).of(occurrence);
    // A `.pyi` file declares the names of the module beside it.
    const isStub = [...this.exporters].some(({ file }) => `${file.uri}i` === parsed.file.uri);
    if (isStub && binding?.scope.id === parsed.root.id) return "yes";
    const isFree = isLexical && !binding;
    if (isFree && [...this.exporters].some(isScript)) return "maybe";
    return isFree && parsed.language.modules === "dotted" && this.importsAll(parsed) ? "yes" : "no";
  }

  private verdictOnMember(parsed: ParsedFile, object: Node | undefined): Verdict {
    const [head = "", ...rest] = object?.text.split(".") ?? [];
    const bindings = object && /^[\p{L}_$][\p{L}\p{N}_$.]*$/u.test(object.text) ? bindingsOf(parsed, head) : undefined;
    const use = object && bindings?.at(object.startIndex);
    const local = use && bindings?.of(use)?.definitions.find(({ node }) => parsed.is(node, "import"))?.node;
    // What `require` or `import()` gives may have been passed anywhere in the file.
    if (!local)
      return parsed.all("source.dynamic").some(({ text }) => this.names(parsed, text) === "yes") ? "maybe" : "no";
    const source = parsed.related(local, "import", "source")?.text;
    const imported = parsed.related(local, "import", "imported")?.text;
    if (parsed.language.modules === "dotted") {
      const path = [imported ?? [], rest].flat();
      const base = source ?? head;
      const verdict = this.names(parsed, /^\.+$/.test(base) ? base + path.join(".") : [base, ...path].join("."));
      return verdict === "no" && this.mayNameModule(path.at(-1) ?? "") ? "maybe" : verdict;
    }
    if (imported === undefined && rest.length === 0) return this.names(parsed, source ?? "");
    return this.mayNameModule(rest.at(-1) ?? imported ?? "") ? "maybe" : "no";
  }

  /** Whether a module that has the name may itself have been exported as `name`. */
  private mayNameModule(name: string): boolean {
    const isExportedAs = (file: ParsedFile): boolean => file.all("exported.module").some(({ text }) => text === name);
    return [...this.exporters].some((file) => moduleNameOf(file) === name) || this.files.some(isExportedAs);
  }

  /** A Python module exports all that it imports. JavaScript's `export { a }` keeps the old name under an alias. */
  private passesOn(file: ParsedFile): boolean {
    if (this.exporters.has(file)) return false;
    const { all, occurrences } = bindingsOf(file, this.name);
    const isOwn = all.some(({ scope }) => scope.id === file.root.id);
    if (!isOwn && this.importsAll(file)) return true;
    const importsIt = (each: Occurrence): boolean => each.definition !== undefined && this.verdictOn(each) === "yes";
    return file.language.modules === "dotted" && occurrences.some(importsIt);
  }

  private importsAll(file: ParsedFile): boolean {
    return file.all("source.all").some(({ text }) => this.names(file, text) === "yes");
  }

  private names(importer: ParsedFile, specifier: string): Verdict {
    const verdicts = [...this.exporters].map((file) => this.modules.names(importer, specifier, file));
    if (verdicts.includes("yes")) return "yes";
    const mayBeBarrel = this.uncertainExporters.some((file) => this.modules.names(importer, specifier, file) !== "no");
    return verdicts.includes("maybe") || mayBeBarrel ? "maybe" : "no";
  }
}
