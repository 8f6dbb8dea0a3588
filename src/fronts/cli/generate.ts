// `draftline generate`: code from an instruction, or a file's lines rewritten by one. It changes no file.
import { Command } from "commander";
import { badInput } from "../../protocol/problem";
import { readLines, runInstructed, withInstructFlags, type InstructFlags } from "./instructed";
import { print, warn } from "./output";

export function generateCommand(): Command {
  const command = new Command("generate")
    .description("print new code, or a file's lines as an instruction would change them")
    .argument("<instruction>");
  return withInstructFlags(command).action(generate);
}

async function generate(instruction: string, file: string | undefined, flags: InstructFlags): Promise<void> {
  if (instruction.trim() === "") throw badInput("The instruction is empty.", "Say what the code should do.");
  const [document, span] = await readLines(file, flags);
  const whole = document.slice(0);
  const outcome = await runInstructed(flags, async ({ commands }) => {
    await commands.check(document, span, instruction.trim());
    return (signal) => commands.once(document, span, instruction.trim(), signal);
  });
  if (!outcome) return;

  const { text, cutOff, completion } = outcome;
  const { answeredBy, summary, prefilledTokens } = completion;
  const json = { text, cutOff: cutOff !== undefined, answeredBy, summary, prefilledTokens };
  if (flags.json) print(`${JSON.stringify(json)}\n`);
  else if (text !== "") print(span.end === whole.length && text.endsWith("\n") ? text : text + document.eol);
  const flaw = text === "" ? "the model's answer was empty." : cutOff && `the answer was cut off ${cutOff}.`;
  if (!flaw) return;
  // Without --json, only the exit code keeps `generate … > new && mv new old` from losing the user's lines.
  const losesLines = !flags.json && (text === "" || whole.slice(span.start, span.end).trim() !== "");
  if (losesLines) throw badInput(flaw, "Reword the instruction, or rewrite fewer lines at a time with --lines.");
  warn(flaw);
}
