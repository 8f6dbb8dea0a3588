// The life of one answer: streamed into its preview, then accepted, discarded or tried again.
import * as vscode from "vscode";
import type { Task } from "../../../features/commands/tasks";
import { showProblem } from "../notice";
import type { Destination } from "./destinations";
import type { Generator, Outcome } from "./generator";
import { Preview } from "./preview";
import { ReviewNotice } from "./reviewNotice";

export interface ReviewHooks {
  onPageChange(uri: vscode.Uri): void;
  onStateChange(): void;
}

interface Answer extends Outcome {
  readonly destination: Destination;
}

export class Review {
  readonly preview: Preview;
  isOver = false;
  /** The last whole answer. Only another whole answer takes its place. */
  private answer: Answer | undefined;
  private running: { readonly abort: AbortController; soFar?: Answer } | undefined;
  private attempts = 0;
  private isApplying = false;
  private readonly notice: ReviewNotice;

  constructor(
    private readonly task: Task,
    private readonly input: string,
    private destination: Destination,
    private readonly generator: Generator,
    private readonly hooks: ReviewHooks,
  ) {
    const { selection, original } = destination;
    this.preview = new Preview(task.title, selection.path, original?.uri, (uri) => hooks.onPageChange(uri));
    this.notice = new ReviewNotice(task.title, this.preview.uri, () => void this.cancel());
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  get isReady(): boolean {
    return this.answer !== undefined && !this.running;
  }

  /** The preview's right side. */
  get page(): string {
    const shown = this.running?.soFar ?? this.answer;
    return shown?.destination.withAnswer(shown.text + (shown.isCutOff ? CUT_OFF_MARK : "")) ?? "";
  }

  async generate(): Promise<void> {
    this.running?.abort.abort();
    const running: NonNullable<Review["running"]> = (this.running = { abort: new AbortController() });
    this.update();
    try {
      const attempt = this.attempts++;
      const destination = attempt === 0 ? this.destination : await this.renewDestination();
      const order = { task: this.task, input: this.input, selection: destination.selection, attempt };
      const outcome = await this.generator.run(order, running.abort, (text, tokS) => {
        if (running !== this.running) return;
        this.notice.showSpeed(tokS);
        if (text === "") return;
        running.soFar = { text, isCutOff: false, destination };
        void this.preview.show();
      });
      if (outcome && running === this.running) this.keep({ ...outcome, destination });
    } catch (error) {
      if (!running.abort.signal.aborted) void showProblem(error);
    }
    if (running === this.running) await this.cancel();
  }

  /** Ends the attempt that is under way, and goes back to the last whole answer. With neither, it discards. */
  async cancel(): Promise<void> {
    if (!this.answer || !this.running) return this.discard();
    this.running?.abort.abort();
    this.running = undefined;
    this.update();
  }

  async accept(): Promise<void> {
    const { answer } = this;
    // A second click must not apply it twice.
    if (!answer || !this.isReady || this.isApplying) return;
    this.isApplying = true;
    try {
      if (answer.isCutOff && !(await acceptsCutOff())) return;
      await answer.destination.apply(answer.text);
      await this.discard();
    } finally {
      this.isApplying = false;
    }
  }

  async discard(): Promise<void> {
    this.isOver = true;
    this.running?.abort.abort();
    this.destination.dispose();
    this.answer?.destination.dispose();
    this.running = this.answer = undefined;
    this.update();
    await this.preview.close();
  }

  noteEdit(document: vscode.TextDocument): void {
    if (document === this.destination.original && (this.answer ?? this.running?.soFar)) void this.preview.show();
  }

  private async renewDestination(): Promise<Destination> {
    const renewed = await this.destination.renewed();
    if (this.destination !== this.answer?.destination) this.destination.dispose();
    if (this.isOver) renewed.dispose();
    return (this.destination = renewed);
  }

  private keep(answer: Answer): void {
    if (this.answer?.destination !== answer.destination) this.answer?.destination.dispose();
    this.answer = answer;
  }

  private update(): void {
    if (this.answer) void this.preview.show();
    if (this.running) this.notice.showSpeed(0);
    else if (this.answer) this.notice.showChoices(this.answer.isCutOff);
    else this.notice.close();
    this.hooks.onStateChange();
  }
}

async function acceptsCutOff(): Promise<boolean> {
  const options = { modal: true, detail: "Whatever should have followed is missing from it." };
  const warning = "This answer was cut off by the length limit.";
  return (await vscode.window.showWarningMessage(warning, options, "Accept Anyway")) !== undefined;
}

/** In the preview only. */
const CUT_OFF_MARK = " ⋯ cut off by the length limit ⋯\n";
