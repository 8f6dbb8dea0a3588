// Rewrites of real functions by an instruction: our speculation beside our plain decoding and the server's modes.
import { planCommand } from "../src/commands/plan";
import { TASKS } from "../src/commands/tasks";
import { seededRandom } from "../src/decoding/random";
import type { Speculation } from "../src/protocol/backend";
import { syntaxIn } from "../src/syntax/syntax";
import { lineComment } from "../src/text/languages";
import { linesAround } from "../src/text/lines";
import { MemoryHost } from "../test/fixtures/memoryHost";
import type { SourceFile } from "./corpus";
import { Speed } from "./decode";
import { startEngine } from "./draftlineSide";
import { startLlamaServer, type LlamaServer } from "./llamaServer";
import { gapAtSplit } from "./nearTie";
import { progress, type Setup } from "./setup";

interface Edit {
  readonly size: "little" | "much";
  instruction(code: string, languageId: string): string;
  wasMade(before: string, after: string, languageId: string): boolean;
}

const nameOf = (code: string): string => /\b(\w+)(?:<[^(]*>)?\(/.exec(code)[1];
const commonestName = (code: string): string => {
  const names = code
    .replace(/(["']).*?\1/g, "")
    .match(/(?<![.\w:>])[a-z]\w{2,}\b(?![(:])/g)
    .filter((name) => !KEYWORDS.has(name));
  const count = (name: string): number => names.filter((other) => other === name).length;
  return names.toSorted((a, b) => count(b) - count(a))[0];
};
const occurrences = (text: string, name: string): number => text.split(/\b/).filter((word) => word === name).length;
const comments = (code: string, languageId: string): number => code.split(lineComment(languageId).open).length - 1;

const EDITS: Edit[] = [
  {
    size: "little",
    instruction: (code) => `rename the function ${nameOf(code)} to process_data`,
    wasMade: (before, after) =>
      after.includes("process_data(") && occurrences(after, nameOf(before)) < occurrences(before, nameOf(before)),
  },
  {
    size: "much",
    instruction: (code) => `rename the variable ${commonestName(code)} to current_item everywhere`,
    wasMade: (before, after) => occurrences(after, "current_item") * 2 > occurrences(before, commonestName(before)),
  },
  {
    size: "little",
    instruction: () => 'print the message "started" at the start of the function',
    wasMade: (_before, after) => /started/i.test(after),
  },
  {
    size: "much",
    instruction: () => "add a short comment above each statement",
    wasMade: (before, after, languageId) => comments(after, languageId) >= comments(before, languageId) + 2,
  },
];

const SERVER_MODES = {
  "ngram-simple": "--spec-type ngram-simple --spec-ngram-simple-size-n 3 --spec-ngram-simple-size-m 15",
  "ngram-mod": "--spec-type ngram-mod",
};

/** The ratios are over the edits that were really made: a model that only copies would flatter lookup. */
export async function benchRewrite(setup: Setup) {
  using plain = await startEngine({ ...setup.engine, draft: undefined });
  using speculative = await startEngine(setup.engine);
  using simple = await startLlamaServer({ ...setup.server, flags: SERVER_MODES["ngram-simple"].split(" ") });
  using mod = await startLlamaServer({ ...setup.server, flags: SERVER_MODES["ngram-mod"].split(" ") });
  const servers = { "ngram-simple": simple, "ngram-mod": mod };
  const speeds: Record<string, Record<string, Speed>> = { made: {}, failed: {} };
  const edits = { made: 0, madeWithMuchChange: 0, failed: 0, sameText: 0, nearTies: 0, otherSplits: 0 };

  const wanted = setup.quick ? 1 : 10;
  for (const [i, { file, text }] of (await pickFunctions(setup.corpus, 48, setup.seed)).entries()) {
    if (edits.made >= wanted) break;
    const edit = EDITS[i % EDITS.length];
    const selection = { path: file.path, languageId: file.languageId, before: "", text, after: "", eol: "\n" };
    const jobFor = (speculation: Speculation) =>
      planCommand(TASKS.edit, edit.instruction(text, file.languageId), selection, {
        speculation,
        model: setup.instructModel,
      });
    const job = jobFor("off");
    const fastJob = jobFor("auto");
    const fast = await speculative.generate(fastJob.request, NEVER);
    const result = job.textOf(fast);
    const isMade =
      fast.summary.finishReason === "stop" &&
      result.length > text.length * 0.7 &&
      edit.wasMade(text, result, file.languageId);
    progress(`rewrite ${i + 1}: ${file.languageId}, changes ${edit.size}, ${isMade ? "made" : "failed"}`);
    const add = (mode: string, sample): void => (speeds[isMade ? "made" : "failed"][mode] ??= new Speed()).add(sample);
    add("draftline auto", {
      ...fast.decode,
      drafted: fast.summary.draftedTokens,
      accepted: fast.summary.acceptedDraftTokens,
    });
    edits[isMade ? "made" : "failed"]++;
    if (!isMade) continue;
    if (edit.size === "much") edits.madeWithMuchChange++;

    const slow = await plain.generate(job.request, NEVER);
    add("draftline off", { ...slow.decode, drafted: 0, accepted: 0 });
    const prompt = await promptText(simple, job.request.prompt);
    for (const [mode, server] of Object.entries(servers)) {
      const { timings } = await server.post("/completion", {
        prompt,
        temperature: 0,
        n_predict: job.request.maxTokens,
        stop: job.request.stop,
        id_slot: 0,
      });
      add(`server ${mode}`, {
        tokens: timings.predicted_n - 1,
        ms: timings.predicted_ms,
        drafted: timings.draft_n ?? 0,
        accepted: timings.draft_n_accepted ?? 0,
      });
    }
    edits[
      slow.text === fast.text
        ? "sameText"
        : (await gapAtSplit(simple, prompt, slow.text, fast.text)) < NEAR_TIE_LOGITS
          ? "nearTies"
          : "otherSplits"
    ]++;
  }

  const tokS = (mode: string): number => speeds.made[mode]?.tokS ?? NaN;
  return {
    modes: {
      ...speeds.made,
      ...(speeds.failed["draftline auto"] && { "draftline auto, failed edits": speeds.failed["draftline auto"] }),
    },
    edits,
    ratios: {
      rewrite: tokS("draftline auto") / tokS("draftline off"),
      rewriteVsServer: tokS("draftline auto") / Math.max(...Object.keys(servers).map((mode) => tokS(`server ${mode}`))),
    },
  };
}

async function promptText(server: LlamaServer, prompt): Promise<string> {
  if (prompt.kind === "text") return prompt.text;
  const messages = [
    { role: "system", content: prompt.system },
    { role: "user", content: prompt.user },
  ];
  return (await server.post<{ prompt: string }>("/apply-template", { messages })).prompt + prompt.answerStart;
}

/** Functions of 8 to 22 lines, the languages in turn. */
async function pickFunctions(
  corpus: readonly SourceFile[],
  count: number,
  seed: number,
): Promise<{ file: SourceFile; text: string }[]> {
  const random = seededRandom(seed);
  const syntax = syntaxIn(new MemoryHost().distFolder);
  const languages = [...new Set(corpus.map(({ languageId }) => languageId))];
  const found = new Map<string, SourceFile>();
  for (let tries = 0; found.size < count && tries < 20_000; tries++) {
    const languageId = languages[(tries < 10_000 ? found.size : tries) % languages.length];
    const files = corpus.filter((file) => file.languageId === languageId);
    const file = files[Math.floor(random() * files.length)];
    const at = Math.floor(random() * file.text.length);
    const [place] =
      (await syntax.ask("functionsAround", [
        { ...file, uri: file.path },
        { start: at, end: at },
      ])) ?? [];
    const { start, end } = linesAround(file.text, place ?? { start: at, end: at });
    const text = file.text.slice(start, end);
    const lineCount = text.split("\n").length;
    if (lineCount > 7 && lineCount <= 22 && text.length < 800 && /^[^=\n]*\w(<.*>)?\(/.test(text))
      found.set(text, file);
  }
  return [...found].map(([text, file]) => ({ file, text }));
}

const KEYWORDS = new Set(
  "def return self this const let var for not and else elif while true false new int bool void auto std function export double string undefined null the".split(
    " ",
  ),
);
const NEAR_TIE_LOGITS = 0.5;
const NEVER = new AbortController().signal;
