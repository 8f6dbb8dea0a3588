// The one notification of a command: its speed while it runs, then the choices. The editor hides the buttons of a
// preview that lacks the keyboard, and drops notifications that come in quick succession.
import * as vscode from "vscode";
import type { ProposalState } from "../../../commands/commands";
import { plainNotice } from "../notice";

export class ReviewNotice {
  private message = "";
  private open: { readonly progress: vscode.Progress<Report>; readonly close: () => void } | undefined;

  constructor(
    private readonly title: string,
    private readonly page: vscode.Uri,
    private readonly onCancel: () => void,
  ) {}

  /** `answer` is the text of an answer that is shown nowhere else. */
  show(state: ProposalState, isInPlace: boolean, answer?: string): void {
    if (state.kind === "over") return this.close();
    if (state.kind === "running")
      return this.report({ message: state.tokS > 0 ? `${state.tokS.toFixed(1)} tokens/s` : "reading the code" });
    const page = encodeURIComponent(JSON.stringify([this.page.toString()]));
    const choices = {
      ...CHOICES,
      ...(!answer && { "Refine…": "refineAnswer" }),
      ...(isInPlace && { "Show Diff": "showDiff" }),
    };
    const remarks = `${answer ? `“${plainNotice(answer)}” ` : ""}${state.cutOff ? `cut off ${state.cutOff}. ` : ""}`;
    const links = Object.entries(choices).map(([label, name]) => `[${label}](command:draftline.${name}?${page})`);
    this.report({ message: remarks + links.join(" · "), increment: 100 });
  }

  private close(): void {
    this.open?.close();
    this.open = undefined;
  }

  // Only a progress notification can be changed and closed again.
  private report(report: Report): void {
    // Each report draws the links anew, which would swallow a click.
    const isNew = report.message !== this.message;
    this.message = report.message;
    if (this.open) return isNew ? this.open.progress.report(report) : undefined;
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: plainNotice(this.title),
      cancellable: true,
    };
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => {
        this.close();
        this.onCancel();
      });
      progress.report(report);
      return new Promise<void>((close) => (this.open = { progress, close }));
    });
  }
}

interface Report {
  readonly message: string;
  readonly increment?: number;
}

const CHOICES = { Accept: "acceptAnswer", Discard: "discardAnswer", "Try Again": "tryAgain" };
