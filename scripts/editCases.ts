// Runs a JSONL file of edit cases through a session with no model: npm run test:edit-cases -- FILE
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { parseEditCases, runEditCase, VERDICTS } from "../test/nextEdit/editCases";
import { runScript } from "./runScript";

runScript(async () => {
  const command = new Command("npm run test:edit-cases --")
    .argument("<file>", "one case to a line")
    .option("--no-service", "leave out TypeScript's language service, so that only the trees are tried")
    .parse();
  // npm runs scripts in the project's root, and says in INIT_CWD where the user was.
  const cases = parseEditCases(readFileSync(resolve(process.env.INIT_CWD ?? ".", command.args[0])));
  const verdicts: string[] = [];
  for (const each of cases) {
    const { verdict, text } = await runEditCase(each, command.opts().service);
    verdicts.push(verdict);
    if (verdict === "silent") console.log(`silent  ${each.id}${each.harmless ? ", which will do" : ""}`);
    else if (verdict !== "right")
      console.log(
        `${verdict.padEnd(7)} ${each.id}\n  expected ${JSON.stringify(each.expected)}\n  got      ${JSON.stringify(text)}`,
      );
  }
  console.log(VERDICTS.map((name) => `${verdicts.filter((verdict) => verdict === name).length} ${name}`).join(", "));
  if (verdicts.includes("wrong") || verdicts.includes("partial")) process.exitCode = 1;
});
