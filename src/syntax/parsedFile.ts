// A file's syntax tree, with what the language's query says about each node.
import type { Node, Query, QueryCapture, QueryMatch, Tree } from "@vscode/tree-sitter-wasm";
import type { FileText, Span } from "../protocol/edits";
import type { SyntaxLanguage } from "./languages";

export type { Node };

export class ParsedFile {
  readonly root: Node;
  /** The query runs only once a capture is asked for, since it costs more than parsing. */
  private index: CaptureIndex | undefined;

  constructor(
    readonly file: FileText,
    readonly language: SyntaxLanguage,
    readonly tree: Tree,
    private readonly query: Query,
  ) {
    this.root = tree.rootNode;
  }

  is(node: Node, capture: string): boolean {
    return this.captures(capture).has(node.id);
  }

  /** In the order of the text. */
  all(capture: string): Node[] {
    return [...this.captures(capture).values()].map(({ node }) => node).sort((a, b) => a.startIndex - b.startIndex);
  }

  /** The node captured as `other` by a pattern that captured `node` as `capture`. */
  related(node: Node, capture: string, other: string): Node | undefined {
    const matches = this.captures(capture).get(node.id)?.matches ?? [];
    return matches.flatMap(({ captures }) => captures).find((each) => namesOf(each).includes(other))?.node;
  }

  /** What `#set!` gives `key` in a pattern that captured `node` as `capture`. */
  setting(node: Node, capture: string, key: string): string | undefined {
    const matches = this.captures(capture).get(node.id)?.matches ?? [];
    return matches.map(({ setProperties }) => setProperties?.[key]).find(Boolean) ?? undefined;
  }

  /** The node itself or its nearest ancestor with this capture. */
  nearest(node: Node, capture: string): Node | undefined {
    return lineageOf(node).find((each) => this.is(each, capture));
  }

  /** The smallest named node that holds the span. */
  nodeAt({ start, end }: Span): Node {
    return this.root.namedDescendantForIndex(start, end) ?? this.root;
  }

  private captures(name: string): ReadonlyMap<number, Captured> {
    this.index ??= indexOf(this.query.matches(this.root));
    return this.index.get(name) ?? NONE;
  }
}

/** The node, its parent, and so on up to the root. */
export function lineageOf(node: Node): Node[] {
  const lineage = [node.tree.rootNode];
  // From the top, since each `parent` would search down from the root anew.
  for (let at = lineage[0] as Node | null; at && at.id !== node.id;) {
    at = at.childWithDescendant(node);
    if (at) lineage.push(at);
  }
  return lineage.reverse();
}

export function spanOf({ startIndex, endIndex }: Node): Span {
  return { start: startIndex, end: endIndex };
}

export function holds({ startIndex, endIndex }: Node, { start, end }: Span): boolean {
  return startIndex <= start && end <= endIndex;
}

export function isComment({ type }: Node): boolean {
  return type.endsWith("comment");
}

/** How many places the parser could not read, or had to make up. */
export function errorCount(node: Node): number {
  if (!node.hasError) return 0;
  const own = Number(node.isError || node.isMissing);
  return node.children.reduce((sum, child) => sum + (child ? errorCount(child) : 0), own) || 1;
}

interface Captured {
  readonly node: Node;
  readonly matches: QueryMatch[];
}

/** By the capture's name, and then by the node's id. */
type CaptureIndex = Map<string, Map<number, Captured>>;

function indexOf(matches: readonly QueryMatch[]): CaptureIndex {
  const index: CaptureIndex = new Map();
  for (const match of matches)
    for (const [name, node] of match.captures.flatMap((each) =>
      namesOf(each).map((name) => [name, each.node] as const),
    )) {
      const nodes = index.get(name) ?? new Map<number, Captured>();
      const captured = nodes.get(node.id) ?? { node, matches: [] };
      captured.matches.push(match);
      nodes.set(node.id, captured);
      index.set(name, nodes);
    }
  return index;
}

/** The parser joins the names of a node that has many. */
function namesOf({ name }: QueryCapture): string[] {
  return name.split("-");
}

const NONE = new Map<number, Captured>();
