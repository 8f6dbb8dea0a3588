// The `draftline` command.
import { Command } from "commander";
import { version } from "../../package.json";
import { describeProblem, toProblemData } from "../protocol/problem";
import { completeCommand } from "./complete";
import { doctorCommand } from "./doctor";
import { generateCommand } from "./generate";
import { modelsCommand } from "./models";

const program = new Command("draftline")
  .description("Private code completion from local GGUF models.")
  .version(version)
  .addCommand(completeCommand())
  .addCommand(generateCommand())
  .addCommand(modelsCommand())
  .addCommand(doctorCommand());

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit(0));

program.parseAsync().catch((error: unknown) => {
  process.stderr.write(`draftline: ${describeProblem(toProblemData(error))}\n`);
  process.exitCode = 1;
});
