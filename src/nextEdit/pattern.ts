// A row of tokens with holes in it, and the search for it in the tokens of a few lines.
import { depthChange, isSpace, isWord } from "../text/codeTokens";

/** Stands before a text's first token, so that a pattern can begin there. */
export const START = "";

export type Atom =
  | { readonly kind: "literal"; readonly token: string }
  /** Any name or number. */
  | { readonly kind: "word"; readonly hole: number }
  /** Balanced tokens within a line, with no comma outside brackets. */
  | { readonly kind: "phrase"; readonly hole: number };

/** The tokens `from..to` fit, with these texts in the holes. */
export interface Site {
  readonly from: number;
  readonly to: number;
  readonly fills: ReadonlyMap<number, string>;
}

/** The places where the pattern fits, from the left and not overlapping. */
export function sitesOf(pattern: readonly Atom[], tokens: readonly string[]): Site[] {
  const sites: Site[] = [];
  const failed = new Set<number>();
  const fills = new Map<number, string>();

  function endOf(index: number, at: number): number | undefined {
    const atom = pattern[index];
    const token = tokens[at];
    const state = at * pattern.length + index;
    if (!atom) return at;
    if (token === undefined) return undefined;
    if (atom.kind === "literal")
      return token === atom.token || (isSpace(token) && isSpace(atom.token)) ? endOf(index + 1, at + 1) : undefined;
    if (failed.has(state)) return undefined;
    for (const to of atom.kind === "word" ? (isWord(token) ? [at + 1] : []) : phraseEnds(tokens, at)) {
      const end = endOf(index + 1, to);
      if (end === undefined) continue;
      fills.set(atom.hole, tokens.slice(at, to).join(""));
      return end;
    }
    failed.add(state);
    return undefined;
  }

  for (let from = 0; from < tokens.length; from++) {
    const to = endOf(0, from);
    if (to === undefined || to === from) continue;
    sites.push({ from, to, fills: new Map(fills) });
    from = to - 1;
  }
  return sites;
}

/** Every index at which a phrase that starts at `from` could end, the shortest phrase first. */
function phraseEnds(tokens: readonly string[], from: number): number[] {
  const ends: number[] = [];
  for (let at = from, depth = 0; at < tokens.length && tokens[at] !== "\n" && !isSpace(tokens[from]); at++) {
    depth += depthChange(tokens[at]);
    if (depth < 0 || (depth === 0 && tokens[at] === ",")) break;
    if (depth === 0 && !isSpace(tokens[at])) ends.push(at + 1);
  }
  return ends;
}
