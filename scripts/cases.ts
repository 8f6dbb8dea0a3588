// Runs a JSONL file of suggestion cases through the product's stop rules and filters: npm run test:cases -- FILE
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { documentAfterTab, parseCases, type Case } from "../test/text/cases";

function main([file, ...extra]: string[]): number {
  if (file === undefined || extra.length > 0) {
    console.error("Usage: npm run test:cases -- FILE");
    return 2;
  }
  let cases: Case[];
  try {
    // npm runs scripts in the project's root, and says in INIT_CWD where the user was.
    cases = parseCases(readFileSync(resolve(process.env.INIT_CWD ?? ".", file), "utf8"));
  } catch (error) {
    console.error(`Cannot use ${file}: ${error instanceof Error ? error.message : String(error)}`);
    return 2;
  }
  let failed = 0;
  for (const { id, cursor, model, accepted } of cases) {
    const actual = documentAfterTab(model, cursor);
    if (accepted.includes(actual)) continue;
    failed++;
    console.log(`FAIL ${id}\n  expected ${JSON.stringify(accepted[0])}\n  got      ${JSON.stringify(actual)}`);
  }
  console.log(`${cases.length - failed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
}

process.exitCode = main(process.argv.slice(2));
