// One run of a task on a piece of a document: the request for the backend, and the text that its answer stands for.
import type { GenerationPrompt, GenerationRequest } from "../protocol/backend";
import { badInput } from "../protocol/problem";
import type { ModelText } from "../protocol/suggestion";
import { lineComment } from "../text/languages";
import { polish } from "../text/polish";
import { codeIn, fenceFor } from "./fences";
import { placementOf, type Selection } from "./placement";
import type { Subject, Task } from "./tasks";

export type GenerationOptions = Pick<GenerationRequest, "sampling" | "speculation" | "model">;

export interface Job {
  readonly request: GenerationRequest;
  /** What is to stand where the selection was; "" if the answer holds nothing. Works on an unfinished answer too. */
  textOf(answer: ModelText): string;
}

/** The chat template is used only when `options.model` names an instruct model: base models carry templates too. */
export function planJob(task: Task, input: string, selection: Selection, options: GenerationOptions): Job {
  refuseIfHuge(selection.text, input);
  const placement = placementOf(selection);
  const isInsertion = task.writes === "insertion";
  const subject = { ...selection, code: isInsertion ? placement.codeAbove : placement.code };
  const { languageId = subject.languageId, start = "", stop } = task.answer?.(subject) ?? {};
  const fence = fenceFor(subject.code);
  const answerStart = `${fence}${languageId}\n${start}`;
  const question = ask(task, input, subject, fence);

  const hasPlace = `${selection.before}${selection.after}`.trim() !== "";
  const prompt: GenerationPrompt = options.model
    ? { kind: "chat", system: SYSTEM, user: question, answerStart }
    : isInsertion && hasPlace
      ? fillPrompt(input, selection, placement.indent)
      : { kind: "text", text: `${exampleOf(task)}${question}\n\n${answerStart}` };

  const request = {
    ...options,
    prompt,
    subject: isInsertion ? "" : subject.code,
    isRewrite: task.writes === "rewrite",
    // An edit may double the code; there are seldom fewer than three characters to a token.
    maxTokens: task.maxTokens ?? Math.ceil(new TextEncoder().encode(subject.code).length * 0.7) + 300,
    stop: prompt.kind === "fill" ? [] : [`\n${fence}`, ...(stop ? [stop] : [])],
    minConfidence: 0,
  };

  function textOf(answer: ModelText): string {
    const code =
      prompt.kind === "fill" ? filled(answer, prompt) : codeIn(start + answer.text, fence, subject.languageId);
    const finished = code.trim() === "" ? "" : (task.finish?.(code, subject) ?? code);
    return finished.trim() === "" ? "" : placement.fit(finished);
  }
  return { request, textOf };
}

function ask(task: Task, input: string, subject: Subject, fence: string): string {
  const shown = subject.code === "" ? "" : `${fence}${subject.languageId}\n${subject.code}\n${fence}\n\n`;
  // A small model follows an instruction better when it comes after the code.
  return shown + task.request(input, subject);
}

/** A base model continues a page on which one such request has been answered already. */
function exampleOf(task: Task): string {
  const { input, answer, ...example } = task.example;
  const subject = { ...example, path: "shapes.py" };
  const languageId = task.answer?.(subject).languageId ?? subject.languageId;
  return `## Exercise 1\n\n${ask(task, input, subject, "```")}\n\n\`\`\`${languageId}\n${answer}\n\`\`\`\n\n## Exercise 2\n\n`;
}

type FillPrompt = Extract<GenerationPrompt, { kind: "fill" }>;

/** The instruction as a comment above the cursor, where a programmer would have put it. */
function fillPrompt(input: string, { before, after, languageId, path }: Selection, indent: string): FillPrompt {
  const { open, close } = lineComment(languageId);
  const lineStart = before.lastIndexOf("\n") + 1;
  const comment = input.split("\n").map((line) => `${`${indent}${open} ${line} ${close}`.trimEnd()}\n`);
  const lf = (text: string): string => text.replaceAll("\r\n", "\n");
  const text = { before: lf(before.slice(0, lineStart)) + comment.join(""), typed: before.slice(lineStart) };
  // Code right after the cursor would limit the answer to one line.
  const suffix = lf(text.typed.trim() === "" && /^[ \t]*\S/.test(after) ? `\n${text.typed}${after}` : after);
  return { kind: "fill", document: { path, languageId, context: [], ...text, closers: "", suffix } };
}

/** Cleaned as a completion is, and then without the indentation that `fit` will give it. */
function filled({ text }: ModelText, { document: { before, typed, suffix, languageId } }: FillPrompt): string {
  const result = polish({ text }, { languageId, before: before + typed, after: suffix });
  const indent = /^[ \t]*/.exec(typed)?.[0] ?? "";
  return "reason" in result ? "" : result.text.replaceAll(`\n${indent}`, "\n");
}

/** The engine has the exact limit, in tokens. This keeps a text that is far beyond it from being sent at all. */
function refuseIfHuge(code: string, input: string): void {
  for (const [name, text, remedy] of [
    ["selection", code, "Select less."],
    ["instruction", input, "Shorten it."],
  ] as const) {
    if (text.length <= MAX_CHARS) continue;
    throw badInput(`The ${name} has ${text.length} characters, and the limit is ${MAX_CHARS}.`, remedy);
  }
}

const MAX_CHARS = 20_000;
const SYSTEM = "You are a careful programmer. You do exactly what is asked, and answer with one code block.";
