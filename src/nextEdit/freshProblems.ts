// Tells the errors that the user's recent edits have caused from those that were there before.
import { linesBetween } from "../text/lines";
import type { Clock } from "../time/clock";
import type { Caret, Document } from "../workspace/document";
import type { Diagnostic, HostWorkspace } from "../workspace/host";

export class FreshProblems {
  private old = { uri: "", lastEditAt: -Infinity, messages: new Set<string>() };

  constructor(
    private readonly workspace: HostWorkspace,
    private readonly clock: Clock,
  ) {}

  /** Errors that exist at the first edit after a break count as old, since the edits that follow did not cause them. */
  noteEdit(document: Document): void {
    const { uri, lastEditAt, messages } = this.old;
    const goesOn = uri === document.uri && this.clock.now() - lastEditAt < BREAK_MS;
    const known = goesOn ? messages : new Set(this.errorsIn(document).map(({ message }) => message));
    this.old = { uri: document.uri, lastEditAt: this.clock.now(), messages: known };
  }

  /** The fresh errors, the nearest first. The user's own line is left out, since it is often merely unfinished. */
  around({ document, offset }: Caret, text: string): Diagnostic[] {
    return this.errorsIn(document)
      .filter((error) => !this.old.messages.has(error.message) && linesBetween(text, error.start, offset, 1) > 0)
      .sort((a, b) => Math.abs(a.start - offset) - Math.abs(b.start - offset));
  }

  /** Changes when a problem comes or goes, but not when one moves. */
  stateOf(document: Document): string {
    return JSON.stringify(this.workspace.diagnosticsIn?.(document).map(({ message }) => message));
  }

  private errorsIn(document: Document): Diagnostic[] {
    return this.workspace.diagnosticsIn?.(document).filter(({ isWarning }) => !isWarning) ?? [];
  }
}

const BREAK_MS = 15_000;
