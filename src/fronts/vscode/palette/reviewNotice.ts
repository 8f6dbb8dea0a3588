// The one notification of a command: its speed while it runs, then the choices. The editor hides the buttons of a preview
// that lacks the keyboard, and drops notifications that come in quick succession.
import * as vscode from "vscode";

export class ReviewNotice {
  private open: { readonly progress: vscode.Progress<Report>; readonly close: () => void } | undefined;

  constructor(
    private readonly title: string,
    private readonly page: vscode.Uri,
    private readonly onCancel: () => void,
  ) {}

  showSpeed(tokS: number): void {
    this.report({ message: tokS > 0 ? `${tokS.toFixed(1)} tok/s` : "reading the code" });
  }

  showChoices(isCutOff: boolean): void {
    const page = encodeURIComponent(JSON.stringify([this.page.toString()]));
    const links = Object.entries(CHOICES).map(([label, name]) => `[${label}](command:draftline.${name}?${page})`);
    this.report({ message: `${isCutOff ? "cut off by the length limit. " : ""}${links.join(" · ")}`, increment: 100 });
  }

  close(): void {
    this.open?.close();
    this.open = undefined;
  }

  // Of all notifications, only one of progress can be changed and closed again.
  private report(report: Report): void {
    if (this.open) return this.open.progress.report(report);
    const options = { location: vscode.ProgressLocation.Notification, title: this.title, cancellable: true };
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
