// `draftline complete`: one suggestion for a position in a file.
import { basename, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { snapshotOf } from "../../features/completion/anchor";
import { DEFAULT_OPTIONS, type Answer } from "../../features/completion/answer";
import { Completer } from "../../features/completion/completer";
import { formatSummary, summarise } from "../../metrics/summary";
import { ANSWER_SOURCES, type AnswerFrom, type Backend } from "../../protocol/backend";
import { DraftAlone } from "../../protocol/draftAlone";
import { problemFrom } from "../../protocol/problem";
import { besideServer } from "../../backends/modelChoice";
import { languageOfPath } from "../../text/languages";
import { print } from "./output";
import { withEngine, withModelFlags, type ModelFlags } from "./privateEngine";
import { serverOf } from "./server";
import { holdsSecrets, offsetOf, readSource } from "./sourceFile";

interface Flags extends ModelFlags {
  readonly at: readonly [line: number, column: number];
  readonly answerFrom: AnswerFrom;
  readonly stop?: string[];
  readonly json?: boolean;
}

export function completeCommand(): Command {
  const command = new Command("complete")
    .description("print the suggestion for a position in a file")
    .argument("<file>")
    .requiredOption("--at <line:column>", "both count from 1, the column in UTF-16 units", parsePosition);
  return withModelFlags(command)
    .addOption(new Option("--answer-from <model>", '"auto" is the target').choices(ANSWER_SOURCES).default("auto"))
    .option("--stop <text>", "end the suggestion before this text; may be repeated", collectStop)
    .option("--json", "print the suggestion and its figures as JSON")
    .action(complete);
}

async function complete(file: string, flags: Flags): Promise<void> {
  const text = await readSource(file);
  const document = { uri: resolve(file), path: basename(file), languageId: languageOfPath(file) };
  const snapshot = snapshotOf(document, text, offsetOf(text, ...flags.at));
  const answer: Answer = (await holdsSecrets(file))
    ? { reason: "secret" }
    : await withBackend(flags, (backend) =>
        new Completer(backend).suggest(snapshot, {
          ...DEFAULT_OPTIONS,
          speculation: flags.speculation,
          answerFrom: flags.answerFrom === "draft" ? "draft" : "target",
          stop: flags.stop ?? [],
          deadlineMs: undefined,
          idleWork: false,
          // A fixed size gives the same prompt on every run and every machine.
          pinnedSize: { prefixTokens: 768, suffixTokens: 254, contextTokens: 0 },
        }),
      );

  const { suggestion, completion, problem } = answer;
  const { summary, prefilledTokens } = completion ?? NO_RUN;
  if (completion || !problem) process.stderr.write(`${formatSummary(summary)}\n`);
  if (problem) throw problemFrom(problem);
  const result = {
    text: suggestion?.text ?? "",
    replaceAfter: suggestion?.replaceAfter ?? 0,
    answeredBy: answer.answeredBy ?? null,
    reason: answer.suggestion ? null : answer.reason,
    summary,
    prefilledTokens,
  };
  if (flags.json) print(`${JSON.stringify(result)}\n`);
  else print(process.stdout.isTTY && suggestion ? `${result.text}\n` : result.text);
}

async function withBackend<T>(flags: Flags, use: (backend: Backend) => Promise<T>): Promise<T> {
  const server = serverOf(flags);
  if (server && flags.answerFrom !== "draft") return use(server).finally(() => server.dispose());
  return withEngine((server && besideServer(flags)) ?? flags, (engine, info) => {
    if (server && besideServer(flags)) return use(new DraftAlone(engine));
    if (!info.draft && (flags.answerFrom === "draft" || flags.speculation === "model")) {
      process.stderr.write("draftline: there is no draft model, so the target decodes alone. Pass --draft-model.\n");
    }
    return use(engine);
  });
}

/** For a position where no model is asked. */
const NO_RUN = {
  summary: summarise({
    tokenCount: 0,
    finishReason: "stop",
    generationTimeMs: 0,
    draftedTokens: 0,
    acceptedDraftTokens: 0,
  }),
  prefilledTokens: { target: 0, draft: 0 },
};

function parsePosition(value: string): [number, number] {
  const match = /^([1-9]\d*):([1-9]\d*)$/.exec(value);
  if (!match) throw new InvalidArgumentError("Give LINE:COLUMN, both counted from 1, such as 12:5.");
  return [Number(match[1]), Number(match[2])];
}

function collectStop(value: string, earlier: string[] = []): string[] {
  if (value === "") throw new InvalidArgumentError("A stop text cannot be empty.");
  return [...earlier, value.replaceAll("\r\n", "\n")];
}
