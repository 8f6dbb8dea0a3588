// Loads a grammar when it is first needed, and parses files. Recent trees are kept, and make the next parse cheap.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import treeSitter, { type Parser, type Point, type Query, type Tree } from "@vscode/tree-sitter-wasm";
import type { FileText } from "../protocol/edits";
import { linesBetween, lineStart } from "../text/lines";
import { syntaxLanguageOf, type SyntaxLanguage } from "./languages";
import { ParsedFile } from "./parsedFile";

export class Parsers {
  private readonly grammars = new Map<SyntaxLanguage, { readonly parser: Parser; readonly query: Query }>();
  /** The most recently used last. */
  private recent: ParsedFile[] = [];
  private started: Promise<void> | undefined;

  /** `folder` holds the WebAssembly files and the queries. */
  constructor(private readonly folder: string) {}

  /** Undefined for a language with no grammar. The tree is valid until `release`. */
  async parse(file: FileText): Promise<ParsedFile | undefined> {
    const language = syntaxLanguageOf(file.languageId);
    if (!language) return undefined;
    const versions = this.recent.filter((each) => each.file.uri === file.uri && each.language === language);
    const parsed =
      versions.find((each) => each.file.text === file.text) ?? (await this.parseAnew(file, language, versions.at(-1)));
    this.recent = [...this.recent.filter((each) => each !== parsed), parsed];
    return parsed;
  }

  /** Frees all but the latest trees, since no garbage collector reaches WebAssembly's memory. */
  release(): void {
    for (const { tree } of this.recent.splice(0, this.recent.length - KEPT_TREES)) tree.delete();
  }

  private async parseAnew(file: FileText, language: SyntaxLanguage, earlier?: ParsedFile): Promise<ParsedFile> {
    const { parser, query } = await this.load(language);
    // What the parser made of an error must not carry over into a text that no longer has it.
    const edited = earlier && !earlier.root.hasError ? editedCopy(earlier, file.text) : undefined;
    const tree = parser.parse(file.text, edited) as Tree;
    edited?.delete();
    return new ParsedFile(file, language, tree, query);
  }

  private async load(language: SyntaxLanguage): Promise<{ parser: Parser; query: Query }> {
    const known = this.grammars.get(language);
    if (known) return known;
    this.started ??= treeSitter.Parser.init({ locateFile: (name: string) => join(this.folder, name) });
    await this.started;
    const wasm = await readFile(join(this.folder, `tree-sitter-${language.grammar}.wasm`));
    const grammar = await treeSitter.Language.load(wasm);
    const sources = await Promise.all(
      language.queries.map((name) => readFile(join(this.folder, `${name}.scm`), "utf8")),
    );
    const loaded = {
      parser: new treeSitter.Parser().setLanguage(grammar),
      query: new treeSitter.Query(grammar, withJoinedCaptures(sources.join("\n"))),
    };
    this.grammars.set(language, loaded);
    return loaded;
  }
}

/** Tree-sitter silently drops a node's captures after the third, so `@a @b @c @d` is passed as `@a @b @c-d`. */
function withJoinedCaptures(query: string): string {
  return query.replace(/(?: @[\w.]+){4,}/g, (run) => {
    const [, first, second, ...rest] = run.split(" @");
    return ` @${first} @${second} @${rest.join("-")}`;
  });
}

/** Tells a copy of the tree that all between the texts' common start and common end has changed. */
function editedCopy({ tree, file: { text: old } }: ParsedFile, text: string): Tree {
  const most = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  const copy = tree.copy();
  copy.edit({
    startIndex: head,
    oldEndIndex: old.length - tail,
    newEndIndex: text.length - tail,
    startPosition: pointAt(old, head),
    oldEndPosition: pointAt(old, old.length - tail),
    newEndPosition: pointAt(text, text.length - tail),
  });
  return copy;
}

function pointAt(text: string, offset: number): Point {
  return { row: linesBetween(text, 0, offset), column: offset - lineStart(text, offset) };
}

const KEPT_TREES = 4;
