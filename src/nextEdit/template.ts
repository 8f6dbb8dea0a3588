// Makes a rule of one stretch of an example, by putting holes in place of the parts that may vary.
import { derivation } from "./names";
import { sitesOf, START, type Atom, type Site } from "./pattern";
import type { Rule, RuleKind } from "./rule";
import { QUOTES, depthChange, isVisible, isWord, type Difference } from "../text/codeTokens";

export interface ChangedPhrase {
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The differences between `from` and `to`, in order. */
  readonly differences: readonly Difference[];
  readonly from: number;
  readonly to: number;
  /** The indices of the words that must match literally. Without a set, all words must. */
  readonly anchors?: ReadonlySet<number>;
}

type Piece = string | { readonly hole: number; readonly derive: (fill: string) => string };

/** Undefined if the rule would fit anywhere. */
export function templateOf(stretch: ChangedPhrase, kind: RuleKind): Rule | undefined {
  const { before, after, differences, from, to, anchors } = stretch;
  const isRemoved = (index: number): boolean => differences.some((each) => each.from <= index && index < each.to);
  const sources = indices(from, to).filter((index) => anchors && !anchors.has(index) && isWord(before[index]));
  const copied = new Set<number>();
  const pieceFor = (token: string): Piece => {
    for (const hole of isWord(token) ? sources : []) {
      const derive = derivation(before[hole] ?? "", token);
      if (!derive) continue;
      copied.add(hole);
      return { hole, derive };
    }
    return token;
  };
  const insertions = new Map(
    differences.map((each) => [each.from, after.slice(each.newFrom, each.newTo).map(pieceFor)]),
  );
  const isFree = (index: number): boolean => !!anchors && !anchors.has(index) && !isRemoved(index);

  const pattern: Atom[] = [];
  const output: Piece[] = [];
  const done: Atom[] = [];
  for (let at = from; at <= to; at++) {
    for (const piece of insertions.get(at) ?? []) {
      output.push(piece);
      done.push(typeof piece === "string" ? literal(piece) : { kind: "word", hole: -1 });
    }
    if (at === to) break;
    const token = before[at] ?? "";
    const mayJoin = (index: number): boolean =>
      index < to && isFree(index) && !copied.has(index) && (index === at || !insertions.has(index));
    const end = phraseEnd(before, at, mayJoin);
    const kind = end > at ? "phrase" : copied.has(at) || (isFree(at) && isWord(token)) ? "word" : "literal";
    const atom: Atom = kind === "literal" ? literal(token) : { kind, hole: at };
    pattern.push(atom);
    if (!isRemoved(at)) output.push(kind === "literal" ? token : { hole: at, derive: (fill) => fill });
    if (!isRemoved(at)) done.push(atom);
    at = Math.max(at, end - 1);
  }

  const literals = literalsOf(pattern);
  if (literals.length === 0 && kind !== "shape") return undefined;
  const [needle = "\n"] = literals.toSorted((a, b) => Number(isWord(b)) - Number(isWord(a)) || b.length - a.length);
  const spell = ({ fills }: Pick<Site, "fills">): string =>
    output
      .map((piece) => (typeof piece === "string" ? piece : piece.derive(fills.get(piece.hole) ?? "holeName")))
      .join("");
  // `await x` holds `x` too, so a rule that adds would fit its own result.
  const fitsOwnResult = literalsOf(done).length > literals.length;
  const lineBreaks = before.slice(from, to - 1).filter((token) => token === "\n").length;
  return {
    key: JSON.stringify([
      pattern.map((atom) => (atom.kind === "literal" ? atom.token : [atom.kind])),
      spell({ fills: new Map() }),
    ]),
    kind,
    lineCount: lineBreaks + 1,
    needles: [needle],
    literalChars: literals.filter(isWord).join("").length,
    replacements(tokens) {
      const sites = sitesOf(pattern, tokens);
      const finished = fitsOwnResult && sites.length > 0 ? sitesOf(done, tokens) : [];
      return sites
        .filter((site) => !finished.some((other) => other.from <= site.from && site.to <= other.to))
        .map((site) => ({ ...site, text: spell(site) }));
    },
  };
}

/** The end of the longest balanced phrase that begins and ends as a value does, or `from` if there is none. */
function phraseEnd(tokens: readonly string[], from: number, mayJoin: (index: number) => boolean): number {
  const isValue = (token = ""): boolean => isWord(token) || depthChange(token) !== 0 || QUOTES.includes(token);
  let end = from;
  let quotes = 0;
  for (let at = from, depth = 0; isValue(tokens[from]) && mayJoin(at); at++) {
    const token = tokens[at] ?? "";
    depth += depthChange(token);
    quotes += Number(QUOTES.includes(token));
    if (depth < 0 || token === "\n" || token === START || (depth === 0 && token === ",")) break;
    if (depth === 0 && quotes % 2 === 0 && isValue(token)) end = at + 1;
  }
  return end;
}

const literal = (token: string): Atom => ({ kind: "literal", token });

function literalsOf(atoms: readonly Atom[]): string[] {
  return atoms.flatMap((atom) => (atom.kind === "literal" && isVisible(atom.token) ? atom.token : []));
}

function indices(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, i) => from + i);
}
