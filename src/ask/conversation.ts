// Questions about one piece of code, and their answers. It lives in memory alone.
import { EventEmitter } from "node:events";
import { blocksOf, type AnswerBlock } from "./markdown";
import { questionAbout, turnRequest, type Topic } from "./request";
import { linesAround } from "../commands/claim";
import { placementOf } from "../commands/placement";
import type { Completion, Exchange } from "../protocol/backend";
import { describeProblem, toProblemData, type ProblemData } from "../protocol/problem";
import type { Commands } from "../commands/commands";
import { selectionIn, sourcesOf, spanDestination } from "../commands/destinations";
import type { Document, Edit, Span } from "../workspace/host";
import type { InstructModel } from "../models/instructModel";
import type { Proposal } from "../commands/proposal";

export interface Turn {
  readonly question: string;
  answer: string;
  isRunning: boolean;
  tokS: number;
  completion?: Completion;
  problem?: ProblemData;
  /** Whether a model answered that was not trained to. */
  isByBaseModel?: boolean;
  /** Whether the code has been deleted or replaced, so that the model has only its last look at it. */
  hasLostCode?: boolean;
}

export class Conversation extends EventEmitter<{ change: []; close: [] }> {
  readonly turns: Turn[] = [];
  /** The lines that it is about, when it began. */
  readonly span: Span;
  private readonly earlier: Exchange[] = [];
  private readonly part: string | undefined;
  private place: ReturnType<typeof spanDestination>;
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
    this.place = spanDestination(document, this.span);
    const part = document.slice(selected.start, selected.end).trim();
    this.part = part.includes("\n") || part === this.place.selection.text.trim() ? undefined : part;
  }

  get isRunning(): boolean {
    return this.turns.some(({ isRunning }) => isRunning);
  }

  /** An answer that is under way ends here. Never rejects. */
  async ask(question: string): Promise<Turn> {
    this.stop();
    const turn: Turn = { question, answer: "", isRunning: true, tokS: 0 };
    const abort = new AbortController();
    const done = this.running.done
      .then(() => this.answer(turn, abort.signal))
      .catch((error: unknown) => void (abort.signal.aborted || (turn.problem = toProblemData(error))))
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
    this.emit("close");
    this.removeAllListeners();
  }

  /** Proposes code from an answer, in place of the code that was asked about. */
  apply(code: string): Proposal {
    return this.commands.offer(code, spanDestination(this.document, this.place.spanNow()));
  }

  noteEdits(document: Document, edits: readonly Edit[]): void {
    for (const edit of edits) this.place.follow?.(document, edit);
  }

  private async answer(turn: Turn, signal: AbortSignal): Promise<void> {
    await this.commands.refuseIfBarred(this.document);
    const options = await this.model.options();
    if (!options || signal.aborted) return;
    const topic = this.topicNow();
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

  /** Undefined once the code has been deleted, which need not end the conversation. */
  private topicNow(): Topic | undefined {
    const span = this.place.spanIfThere();
    if (!span) return undefined;
    this.place = spanDestination(this.document, span);
    const selection = selectionIn(this.document, span);
    const { code } = placementOf(selection);
    return { ...selection, code, part: this.part && code.includes(this.part) ? this.part : undefined };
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
