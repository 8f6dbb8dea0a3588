// Pausing and snoozing. Both hold for this window only, and end with it.
import * as vscode from "vscode";

export class Pause {
  /** Infinity for a pause with no end, and undefined while completions run. */
  until: number | undefined;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private timer: NodeJS.Timeout | undefined;

  start(minutes = Infinity): void {
    this.set(Date.now() + minutes * 60_000);
    if (minutes < Infinity) this.timer = setTimeout(() => this.resume(), minutes * 60_000);
  }

  async snooze(): Promise<void> {
    const choices = [5, 15, 60].map((minutes) => ({ label: `${minutes} minutes`, minutes }));
    const choice = await vscode.window.showQuickPick(choices, { title: "Snooze Completions" });
    if (choice) this.start(choice.minutes);
  }

  resume(): void {
    this.set(undefined);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.changes.dispose();
  }

  private set(until: number | undefined): void {
    clearTimeout(this.timer);
    this.until = until;
    this.changes.fire();
  }
}
