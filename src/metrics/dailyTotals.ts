// What is counted for each day, and how counts add up. This shape is stored and exported: see docs/statistics.md.
export interface Day extends Totals {
  /** The local date, as YYYY-MM-DD. */
  date: string;
}

export type Totals = {
  /** Suggestions by how long they took: one count for each of `LATENCY_BOUNDS_MS`, and one for anything slower. */
  latency: { fromCache: number[]; fromModel: number[] };
} & { [G in Group]: Counts<G> } & { [T in Table]: TotalsRow<T>[] };

export const COUNTS = {
  prompts: ["tokens", "cachedTokens"],
  speculation: ["rounds", "draftedRounds", "declinedRounds", "ms", "plainMs"],
  models: ["decodeTokens", "decodeMs"],
  drafters: ["offeredRounds", "draftedRounds", "draftedTokens", "acceptedTokens"],
  languages: ["shown", "accepted", "acceptedWhole", "insertedChars", "checkedChars", "keptChars"],
  silences: ["requests"],
  nextEdits: ["shown", "accepted", "dismissed"],
} as const;

const GROUPS = ["prompts", "speculation"] as const;
/** Lists and not objects, so that a name such as `__proto__` is never a key. */
const TABLES = ["models", "drafters", "languages", "silences", "nextEdits"] as const;
type Group = (typeof GROUPS)[number];
export type Table = (typeof TABLES)[number];
type Part = keyof typeof COUNTS;
export type Counts<P extends Part> = Record<(typeof COUNTS)[P][number], number>;
export type TotalsRow<T extends Table> = { name: string } & Counts<T>;

export const LATENCY_BOUNDS_MS: readonly number[] = [10, 25, 50, 75, 100, 150, 200, 300, 500, 1000, 2000];
export const MAX_DAYS = 90;
export const MAX_NAME_CHARS = 64;
/** The most names in one table of one day. Any further names share an "(other)" row. */
export const MAX_NAMES = 32;
const OTHER_NAME = "(other)";

export function emptyTotals(): Totals {
  const buckets = (): number[] => Array<number>(LATENCY_BOUNDS_MS.length + 1).fill(0);
  return {
    latency: { fromCache: buckets(), fromModel: buckets() },
    prompts: zeros("prompts"),
    speculation: zeros("speculation"),
    models: [],
    drafters: [],
    languages: [],
    silences: [],
    nextEdits: [],
  };
}

/** Takes only the part's own counts, so nothing else that a caller's object holds can reach the disk. */
export function addCounts<P extends Part>(part: P, sum: Counts<P>, more: Partial<Counts<P>>): void {
  for (const key of COUNTS[part] as readonly (keyof Counts<P>)[]) sum[key] = plus(sum[key], more[key]);
}

export function addRow<T extends Table>(
  totals: Totals,
  table: T,
  { name: givenName, ...more }: { name: string } & Partial<Counts<T>>,
  maxNames = MAX_NAMES,
): void {
  const rows = totals[table] as TotalsRow<T>[];
  const tidy = tidyName(givenName);
  const name = rows.length < maxNames || rows.some((row) => row.name === tidy) ? tidy : OTHER_NAME;
  let row = rows.find((each) => each.name === name);
  if (!row) {
    row = { name, ...zeros(table) };
    rows.push(row);
  }
  addCounts(table, row, more as Partial<Counts<T>>);
}

export function addTotals(sum: Totals, more: Totals, maxNames = MAX_NAMES): void {
  for (const source of ["fromCache", "fromModel"] as const)
    sum.latency[source] = sum.latency[source].map((count, i) => plus(count, more.latency[source][i]));
  for (const group of GROUPS) addCounts(group, sum[group] as Counts<Group>, more[group]);
  for (const table of TABLES) for (const row of more[table]) addRow(sum, table, row, maxNames);
}

/** Oldest first. It keeps the latest days that have counts, so that one wrong clock cannot expire all the rest. */
export function mergeDays(days: readonly Day[], more: readonly Day[]): Day[] {
  const byDate = new Map(days.map((day) => [day.date, day]));
  for (const day of more) {
    const sum = structuredClone(byDate.get(day.date) ?? { date: day.date, ...emptyTotals() });
    addTotals(sum, day);
    byDate.set(day.date, sum);
  }
  return [...byDate.values()].sort((a, b) => (a.date < b.date ? -1 : 1)).slice(-MAX_DAYS);
}

export function tidyName(name: string): string {
  return name.slice(0, MAX_NAME_CHARS).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

export function localDate(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function zeros<P extends Part>(part: P): Counts<P> {
  return Object.fromEntries(COUNTS[part].map((key) => [key, 0])) as Counts<P>;
}

/** One NaN from a backend would otherwise be written as `null`, and the whole file be taken for damaged. */
function plus(sum: number, more = 0): number {
  if (!Number.isFinite(more) || more <= 0) return sum;
  const total = Math.min(sum + more, Number.MAX_SAFE_INTEGER);
  return Number.isInteger(total) ? total : Math.round(total * 1000) / 1000;
}
