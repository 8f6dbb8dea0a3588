// The life of one answer: streamed into the preview, then accepted, discarded or tried again. There is one at a time.
import * as vscode from "vscode";
import type { Task } from "../../generation/tasks";
import { describeProblem, toProblemData } from "../../protocol/problem";
import { plainNotice } from "../notice";
import type { Destination } from "./destinations";
import type { Generator, Outcome } from "./generator";
import { Preview, PREVIEW_SCHEME } from "./preview";

interface Proposal {
  readonly task: Task;
  readonly input: string;
  readonly destination: Destination;
  attempt: number;
  abort: AbortController;
  /** Undefined until the first text arrives, which is when the preview opens. */
  soFar?: string;
  outcome?: Outcome;
  opening?: Promise<void>;
  isShown?: boolean;
}

export class Review {
  private readonly preview = new Preview();
  private proposal: Proposal | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, this.preview),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === this.proposal?.destination.original) this.preview.refresh();
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.length > 0 && this.proposal?.isShown && !this.preview.isOpen) void this.discard();
    }),
  );

  constructor(private readonly generator: Generator) {}

  async start(task: Task, input: string, destination: Destination): Promise<void> {
    await this.discard();
    this.proposal = { task, input, destination, attempt: 0, abort: new AbortController() };
    await this.generate(this.proposal);
  }

  async tryAgain(): Promise<void> {
    const { proposal } = this;
    if (!proposal) return;
    proposal.abort.abort();
    Object.assign(proposal, { attempt: proposal.attempt + 1, abort: new AbortController(), outcome: undefined });
    await this.generate(proposal);
  }

  async accept(): Promise<void> {
    const { proposal } = this;
    const outcome = proposal?.outcome;
    if (!proposal || !outcome) return;
    if (outcome.isCutOff) {
      const detail = "Whatever should have followed is missing from it.";
      const warning = "This answer was cut off by the length limit.";
      if (!(await vscode.window.showWarningMessage(warning, { modal: true, detail }, "Accept Anyway"))) return;
    }
    if (proposal !== this.proposal || outcome !== proposal.outcome) return;
    const conflict = proposal.destination.conflict();
    if (conflict) return void this.offerAnotherTry(proposal, `${conflict} Nothing was overwritten.`);
    // A second click must not apply it twice.
    this.setOutcome(proposal, undefined);
    try {
      await proposal.destination.apply(outcome.text);
      await this.discard();
    } catch (error) {
      this.setOutcome(proposal, outcome);
      report(error);
    }
  }

  async discard(): Promise<void> {
    const { proposal } = this;
    if (!proposal) return;
    this.proposal = undefined;
    this.setOutcome(proposal, undefined);
    proposal.abort.abort();
    proposal.destination.dispose();
    await proposal.opening;
    await this.preview.close();
  }

  dispose(): void {
    this.proposal?.abort.abort();
    this.subscriptions.dispose();
  }

  private async generate(proposal: Proposal): Promise<void> {
    const { task, input, destination, attempt, abort } = proposal;
    const isCurrent = (): boolean => proposal === this.proposal && abort === proposal.abort;
    this.setOutcome(proposal, undefined);
    try {
      const order = { task, input, attempt, selection: destination.begin() };
      const outcome = await this.generator.run(
        order,
        abort,
        (text) => isCurrent() && text !== "" && this.show(proposal, text),
      );
      if (!isCurrent()) return;
      if (!outcome) return await this.discard();
      this.setOutcome(proposal, outcome);
      this.show(proposal, outcome.text);
      if (outcome.isCutOff) void this.offerAnotherTry(proposal, "The answer was cut off by the length limit.");
    } catch (error) {
      if (!isCurrent()) return;
      if (!abort.signal.aborted) report(error);
      await this.discard();
    }
  }

  private show(proposal: Proposal, text: string): void {
    const { task, destination } = proposal;
    proposal.soFar = text;
    const page = (): string =>
      destination.withAnswer(`${proposal.soFar}${proposal.outcome?.isCutOff ? CUT_OFF_MARK : ""}`);
    proposal.opening ??= this.preview.open(task.title, destination.path, destination.original?.uri, page).then(() => {
      proposal.isShown = true;
    });
    this.preview.refresh();
  }

  private setOutcome(proposal: Proposal, outcome: Outcome | undefined): void {
    proposal.outcome = outcome;
    void vscode.commands.executeCommand("setContext", "draftline.answerIsReady", outcome !== undefined);
    void vscode.commands.executeCommand("setContext", "draftline.isReviewing", this.proposal !== undefined);
  }

  private async offerAnotherTry(proposal: Proposal, message: string): Promise<void> {
    const choice = await vscode.window.showWarningMessage(message, "Try Again", "Discard");
    if (choice && proposal === this.proposal) await (choice === "Discard" ? this.discard() : this.tryAgain());
  }
}

export function report(error: unknown): void {
  void vscode.window.showErrorMessage(plainNotice(`Draftline: ${describeProblem(toProblemData(error))}`));
}

/** In the preview only. */
const CUT_OFF_MARK = " ⋯ cut off by the length limit ⋯\n";
