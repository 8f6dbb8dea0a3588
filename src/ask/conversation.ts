// Questions about one piece of code, and their answers. A conversation is never stored.
import { EventEmitter } from "node:events";
import type { Commands, Proposal } from "../commands/commands";
import type { InstructModel } from "../models/instructModel";
import type { Completion, Exchange } from "../protocol/backend";
import type { Span } from "../protocol/edits";
import { describeProblem, toProblemData, type ProblemData } from "../protocol/problem";
import { linesAround } from "../text/lines";
import { sourcesOf, type Document } from "../workspace/document";
import { blocksOf, type AnswerBlock } from "./markdown";
import { questionAbout, turnRequest } from "./request";
import { CodeInQuestion, type CodeVersion } from "./subject";

export interface Turn {
  readonly question: string;
  answer: string;
  isRunning: boolean;
  tokS: number;
  completion?: Completion;
  problem?: ProblemData;
  /** Whether a base model answered, which was not trained to follow instructions. */
  isByBaseModel?: boolean;
  /** Whether the code has been deleted or replaced, so that the model knows only the version that it last saw. */
  hasLostCode?: boolean;
}

export class Conversation extends EventEmitter<{ change: [] }> {
  readonly turns: Turn[] = [];
  /** The lines that the conversation is about, as they were when it began. */
  readonly span: Span;
  private readonly earlier: Exchange[] = [];
  private readonly code: CodeInQuestion;
  private readonly versionsSeen = new WeakMap<Turn, CodeVersion>();
  private codeShown: string | undefined;
  private running = { abort: new AbortController(), done: Promise.resolve() };

  constructor(
    private readonly document: Document,
    selected: Span,
    private readonly model: InstructModel,
    private readonly commands: Commands,
  ) {
    super();
    this.span = linesAround(document.slice(0), selected);
    this.code = new CodeInQuestion(commands, document, selected);
  }

  get isRunning(): boolean {
    return this.turns.some(({ isRunning }) => isRunning);
  }

  /** Stops any answer that is under way, then asks. Never rejects. */
  async ask(question: string): Promise<Turn> {
    this.stop();
    const turn: Turn = { question, answer: "", isRunning: true, tokS: 0 };
    const abort = new AbortController();
    const done = this.running.done
      .then(() => this.answer(turn, abort.signal))
      .catch((error: unknown) => {
        if (!abort.signal.aborted) turn.problem = toProblemData(error);
      })
      .finally(() => this.update(turn, { isRunning: false }));
    this.running = { abort, done };
    this.turns.push(turn);
    this.emit("change");
    await done;
    return turn;
  }

  stop(): void {
    this.running.abort.abort();
  }

  close(): void {
    this.stop();
    this.removeAllListeners();
  }

  /**
   * Proposes code from a turn's answer in place of the code that was asked about. Throws if the user has edited that
   * code.
   */
  apply(turn: Turn, code: string): Proposal {
    return this.code.propose(code, this.versionsSeen.get(turn));
  }

  private async answer(turn: Turn, signal: AbortSignal): Promise<void> {
    await this.commands.finder.refuseIfBarred(this.document);
    const options = await this.model.options();
    if (!options || signal.aborted) return;
    const { topic, version } = this.code.look() ?? {};
    if (version) this.versionsSeen.set(turn, version);
    const isNews = topic && topic.code !== this.codeShown;
    const user = isNews ? questionAbout(topic, turn.question, this.codeShown !== undefined) : turn.question;
    const request = { ...turnRequest({ earlier: this.earlier, user }, options), sources: sourcesOf(this.document) };
    const completion = await this.model.generate(request, signal, ({ text, tokS }) =>
      this.update(turn, { answer: text, tokS }),
    );
    const { text: answer, problem } = completion;
    Object.assign(turn, { answer, completion, problem, isByBaseModel: !options.model, hasLostCode: !topic });
    if (answer.trim() === "") return;
    this.earlier.push({ user, answer });
    this.codeShown = topic?.code;
  }

  private update(turn: Turn, news: Partial<Turn>): void {
    Object.assign(turn, news);
    this.emit("change");
  }
}

/** A turn's answer for a page, with a few words on its state. */
export function drawTurn({ answer, isRunning, tokS, completion, problem, hasLostCode }: Turn): {
  blocks: AnswerBlock[];
  note?: string;
} {
  const blocks = blocksOf(answer);
  if (isRunning) return { blocks, note: tokS > 0 ? `${tokS.toFixed(0)} tokens/s` : "reading…" };
  if (problem) return { blocks: [...blocks, ...blocksOf(describeProblem(problem))], note: "failed" };
  const { finishReason = "cancel" } = completion?.summary ?? {};
  if (finishReason === "stop" && hasLostCode)
    return { blocks, note: "about the code as it was before it was replaced" };
  if (finishReason === "stop") return { blocks, note: blocks.length === 0 ? "no answer; try other words" : undefined };
  return { blocks, note: finishReason === "length" ? "cut off by the length limit" : "stopped" };
}
