// The names in a text, and how much two texts have to do with each other.
import { inSlice, mapInSlices } from "../../time/slices";
import type { Snapshot } from "../anchor";

export const NAME = /(?<![\p{L}_])[\p{L}_][\p{L}\p{N}_]{2,}/gu;

/** The names, and the words that they are made of: `maxRetries` also gives `max` and `retries`. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  for (const name of new Set(text.match(NAME))) {
    terms.add(name);
    for (const word of name.split(/_|(?<=[a-z\d])(?=[A-Z])/)) if (word.length > 2) terms.add(word.toLowerCase());
  }
  return terms;
}

/** What the user is working on: the lines just above the cursor, and a few below. */
export function nearbyText({ before, after }: Snapshot): string {
  return before.slice(-900) + after.slice(0, 300);
}

/** Best first, by the terms shared with `query`. A term that most candidates have, such as a keyword, counts little. */
export async function rank<T extends { readonly text: string }>(
  candidates: readonly T[],
  query: ReadonlySet<string>,
): Promise<T[]> {
  const holders = new Map<string, number>();
  const measured = await mapInSlices(candidates, (candidate) => {
    const terms = termsOf(candidate.text);
    const shared = [...terms].filter((term) => query.has(term));
    for (const term of shared) holders.set(term, (holders.get(term) ?? 0) + 1);
    return { candidate, shared, termCount: terms.size };
  });
  const rarity = (term: string): number => Math.log(1 + candidates.length / (holders.get(term) ?? 1));
  const scored = await mapInSlices(measured, ({ candidate, shared, termCount }) => {
    const weight = shared.reduce((sum, term) => sum + rarity(term), 0);
    return { candidate, score: weight / Math.sqrt(termCount + 4) };
  });
  return inSlice(() =>
    scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ candidate }) => candidate),
  );
}
