// `draftline generate`: code from an instruction, or a file's lines rewritten by one. It changes no file.
import { basename } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { EXPLANATIONS } from "../../features/completion/reasons";
import { planCommand } from "../../features/commands/plan";
import type { Selection } from "../../features/commands/placement";
import { DEFAULT_SAMPLING } from "../../features/commands/sampling";
import { TASKS } from "../../features/commands/tasks";
import { formatSummary } from "../../metrics/summary";
import { isServerModel, type Backend, type Completion } from "../../protocol/backend";
import { badInput, problemFrom } from "../../protocol/problem";
import { besideServer, modelForCommands } from "../../backends/modelChoice";
import { languageOfPath } from "../../text/languages";
import { print } from "./output";
import { obtainModel, withEngine, withModelFlags, type ModelFlags } from "./privateEngine";
import { serverOf } from "./server";
import { holdsSecrets, lineEndOf, lineRange, readSource } from "./sourceFile";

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
    .option("--temperature <number>", "0 is deterministic", parseTemperature, DEFAULT_SAMPLING.temperature)
    .option("--seed <integer>", "repeats a sampled answer", parseSeed)
    .option("--json", "print the result and its figures as JSON")
    .action(generate);
}

async function generate(instruction: string, file: string | undefined, flags: Flags): Promise<void> {
  if (instruction.trim() === "") throw badInput("The instruction is empty.", "Say what the code should do.");
  if (flags.lines && file === undefined) throw badInput("--lines needs a file.", "Name it after the instruction.");
  const selection = file === undefined ? NO_FILE : await readSelection(file, flags.lines);
  const task = selection.text.trim() === "" ? TASKS.generate : TASKS.edit;
  const sampling = { ...DEFAULT_SAMPLING, temperature: flags.temperature, seed: flags.seed };
  const server = serverOf(flags);
  const model = await modelForCommands(flags, server, obtainModel);
  const job = planCommand(task, instruction.trim(), selection, { model, sampling, speculation: flags.speculation });

  const abort = new AbortController();
  const run = (backend: Backend): Promise<Completion> => {
    process.once("SIGINT", () => abort.abort());
    return backend.generate(job.request, abort.signal);
  };
  const isLocal = !server || (model && !isServerModel(model));
  const generation = await (isLocal ? withEngine((server && besideServer(flags)) ?? flags, run) : run(server));
  const { summary, problem, answeredBy, prefilledTokens } = generation;
  process.stderr.write(`${formatSummary(summary)}\n`);
  if (problem) throw problemFrom(problem);
  if (abort.signal.aborted) return void (process.exitCode = 130);

  const text = job.textOf(generation);
  const cutOff = summary.finishReason === "length";
  if (flags.json) {
    if (cutOff) process.stderr.write(`draftline: ${CUT_OFF}\n`);
    if (text === "") process.stderr.write(`draftline: ${EMPTY}\n`);
    return print(`${JSON.stringify({ text, cutOff, answeredBy, summary, prefilledTokens })}\n`);
  }
  // Plain text has only the exit code to keep `generate … > new && mv new old` from losing the user's lines.
  if (text === "") throw badInput(EMPTY, "Reword the instruction, or try another model.");
  print(selection.after === "" && text.endsWith("\n") ? text : text + selection.eol);
  if (cutOff && task === TASKS.edit) throw badInput(CUT_OFF, "Rewrite fewer lines at a time, with --lines.");
  if (cutOff) process.stderr.write(`draftline: ${CUT_OFF}\n`);
}

const CUT_OFF = "the answer was cut off by the length limit.";
const EMPTY = "the model's answer was empty.";
const NO_FILE: Selection = { path: "", languageId: "", before: "", text: "", after: "", eol: "\n" };

async function readSelection(file: string, lines?: Flags["lines"]): Promise<Selection> {
  const whole = await readSource(file);
  if (await holdsSecrets(file)) throw badInput(EXPLANATIONS.secret, "Copy the part that you need into another file.");
  const start = lines ? lineRange(whole, lines[0]).start : 0;
  const end = lines ? lineRange(whole, lines[1]).end : whole.trimEnd().length;
  return {
    path: basename(file),
    languageId: languageOfPath(file),
    before: whole.slice(Math.max(0, start - 4000), start),
    text: whole.slice(start, end),
    after: whole.slice(end, end + 2000),
    eol: lineEndOf(whole, start, end),
  };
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
