// `draftline generate`: code from an instruction, or a file's lines rewritten by one. It changes no file.
import { basename } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { formatSummary } from "../../metrics/summary";
import { badInput, problemFrom } from "../../protocol/problem";
import { documentOf } from "../../session/host";
import { DEFAULTS } from "../../session/settings";
import { print, warn } from "./output";
import { warnOfLimits, withModelFlags, withSession, type ModelFlags } from "./session";
import { lineEndOf, lineRange, readSource } from "./sourceFile";

interface Flags extends ModelFlags {
  readonly lines?: readonly [first: number, last: number];
  readonly instructModel: string;
  readonly temperature: number;
  readonly seed?: number;
  readonly json?: boolean;
}

export function generateCommand(): Command {
  const command = new Command("generate")
    .description("print new code, or a file's lines as an instruction would change them")
    .argument("<instruction>")
    .argument("[file]")
    .option("--lines <first-last>", "the lines to rewrite, counted from 1; by default all", parseLines);
  return withModelFlags(command)
    .option(
      "--instruct-model <model>",
      'prompted with its chat template; "none" prompts the target as a base model',
      "auto",
    )
    .option("--temperature <number>", "0 is deterministic", parseTemperature, DEFAULTS["sampling.temperature"])
    .option("--seed <integer>", "repeats a sampled answer", parseSeed)
    .option("--json", "print the result and its figures as JSON")
    .action(generate);
}

async function generate(instruction: string, file: string | undefined, flags: Flags): Promise<void> {
  if (instruction.trim() === "") throw badInput("The instruction is empty.", "Say what the code should do.");
  if (flags.lines && file === undefined) throw badInput("--lines needs a file.", "Name it after the instruction.");
  const whole = file === undefined ? "" : await readSource(file);
  const { lines } = flags;
  const span = {
    start: lines ? lineRange(whole, lines[0]).start : 0,
    end: lines ? lineRange(whole, lines[1]).end : whole.trimEnd().length,
  };
  const document = documentOf(file ?? "", basename(file ?? ""), whole, lineEndOf(whole, span.start, span.end));
  // A draft beside a server has no part in a command.
  const settings = {
    ...flags,
    ...(flags.server && { draftModel: "none" }),
    "sampling.temperature": flags.temperature,
    "sampling.seed": flags.seed,
  };

  const abort = new AbortController();
  const outcome = await withSession(settings, async (session) => {
    await session.commands.check(document, span, instruction.trim());
    return session.withModels((engine) => {
      warnOfLimits(engine);
      process.once("SIGINT", () => abort.abort());
      return session.commands.once(document, span, instruction.trim(), abort.signal);
    });
  });
  if (outcome) process.stderr.write(`${formatSummary(outcome.completion.summary)}\n`);
  if (outcome?.completion.problem) throw problemFrom(outcome.completion.problem);
  if (!outcome || abort.signal.aborted) return void (process.exitCode = 130);

  const { text, cutOff, completion } = outcome;
  const { answeredBy, summary, prefilledTokens } = completion;
  const json = { text, cutOff: cutOff !== undefined, answeredBy, summary, prefilledTokens };
  if (flags.json) print(`${JSON.stringify(json)}\n`);
  else if (text !== "") print(span.end === whole.length && text.endsWith("\n") ? text : text + document.eol);
  const flaw = text === "" ? "the model's answer was empty." : cutOff && `the answer was cut off ${cutOff}.`;
  if (!flaw) return;
  // Plain text has only the exit code to keep `generate … > new && mv new old` from losing the user's lines.
  const losesLines = !flags.json && (text === "" || whole.slice(span.start, span.end).trim() !== "");
  if (losesLines) throw badInput(flaw, "Reword the instruction, or rewrite fewer lines at a time with --lines.");
  warn(flaw);
}

function parseLines(value: string): [number, number] {
  const [, first = NaN, last = first] = /^([1-9]\d*)(?:-([1-9]\d*))?$/.exec(value) ?? [];
  if (Number(first) <= Number(last)) return [Number(first), Number(last)];
  throw new InvalidArgumentError("Give FIRST-LAST, counted from 1 and in that order, such as 10-24.");
}

function parseTemperature(value: string): number {
  if (/^(?:\d*\.)?\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a number from 0 up, such as 0.7.");
}

function parseSeed(value: string): number {
  if (/^\d{1,10}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number of at most ten digits.");
}
