// Cuts text out of a folder's files and hands it back through the rules: npm run test:cuts -- FOLDER
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { count, cutFolder, describeOutcome, type Outcome } from "../test/text/cuts";

const USAGE = "Usage: npm run test:cuts -- FOLDER [--seed 1] [--per-file 40] [--show wrong|shorter]";

function main(): void {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seed: { type: "string", default: "1" },
      "per-file": { type: "string", default: "40" },
      show: { type: "string" },
    },
  });
  const seed = Number(values.seed);
  const perFile = Number(values["per-file"]);
  if (positionals.length !== 1) throw new Error("Name one folder.");
  if (!Number.isInteger(seed) || !Number.isInteger(perFile))
    throw new Error("--seed and --per-file take whole numbers.");
  // npm runs scripts in the project's root, and says in INIT_CWD where the user was.
  const outcomes = [...cutFolder(resolve(process.env.INIT_CWD ?? ".", ...positionals), seed, perFile)];
  if (outcomes.length === 0) throw new Error("The folder has no source files.");
  for (const outcome of outcomes) if (outcome.verdict === values.show) console.log(describeOutcome(outcome));
  for (const id of [...new Set(outcomes.map(({ languageId }) => languageId))].sort()) {
    printRow(
      id,
      outcomes.filter(({ languageId }) => languageId === id),
    );
  }
  printRow("all", outcomes);
}

function printRow(name: string, outcomes: readonly Outcome[]): void {
  const { shorter, wrong } = count(outcomes);
  const share = (part: number): string =>
    `${String(part).padStart(6)} (${((100 * part) / outcomes.length).toFixed(2)}%)`;
  console.log(
    `${name.padEnd(16)}${String(outcomes.length).padStart(7)} cuts${share(shorter)} shorter${share(wrong)} wrong`,
  );
}

try {
  main();
} catch (error) {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  process.exitCode = 2;
}
