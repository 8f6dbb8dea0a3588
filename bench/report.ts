// Prints a benchmark's results as aligned tables.
export function formatReport(results: object): string {
  return Object.entries(JSON.parse(JSON.stringify(results)))
    .map(([title, part]) => [`== ${title}`, ...linesOf(part)].join("\n"))
    .join("\n\n");
}

function linesOf(part: unknown): string[] {
  if (!isRecord(part)) return [cell(part)];
  const entries = Object.entries(part);
  const isTable = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isRecord);
  return [
    ...entries.filter(([, value]) => isTable(value)).flatMap(([, columns]) => table(columns)),
    ...align(entries.filter(([, value]) => !isTable(value)).map(([name, value]) => [name, cell(value)])),
  ];
}

function table(columns: object): string[] {
  const rows = Object.keys(Object.values(columns)[0] ?? {});
  return align([
    ["", ...Object.keys(columns)],
    ...rows.map((row) => [row, ...Object.values(columns).map((column) => cell(column[row]))]),
  ]);
}

function cell(value: unknown): string {
  if (isRecord(value))
    return Object.entries(value)
      .map(([name, inner]) => `${name} ${cell(inner)}`)
      .join(", ");
  if (typeof value === "number")
    return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
  return String(value ?? "-");
}

function align(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column].length));
  return rows.map((row) =>
    row
      .map((text, column) => text.padEnd(width(column) + 3))
      .join("")
      .trimEnd(),
  );
}

function isRecord(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
