// Brings the editor back for an answer that missed its request, unless the user has moved on or pressed Escape.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { REST_MS } from "../../features/completion/answer";
import { contextKey } from "./contextKey";

/** A request of the editor's, as far as it matters for asking again. */
export interface Asked {
  /** From `stateOf`. */
  readonly state: string;
  readonly isExplicit: boolean;
  readonly at: number;
}

export class LateAnswers {
  /** The editor gives Escape a meaning only once a suggestion shows. Until then it is ours, while this is set. */
  private readonly setAwaiting = contextKey("isAwaitingSuggestion");
  private readonly awaited = new Set<Promise<unknown>>();
  private dismissedState: string | undefined;
  private repeated: Asked | undefined;

  /** The request that the editor has just made or, if we made it ask, the one that the user has waited for. */
  begin(state: string, isExplicit: boolean): Asked & { readonly isRepeat: boolean } {
    const { repeated } = this;
    this.repeated = undefined;
    if (repeated?.state === state) return { ...repeated, isRepeat: true };
    if (isExplicit) this.dismissedState = undefined;
    return { state, isExplicit, at: performance.now(), isRepeat: false };
  }

  /** The editor asks only some time after a key, and Escape may come sooner. */
  noteKey(): void {
    void this.during(sleep(REST_MS, undefined, { ref: false }));
  }

  async during<T>(work: Promise<T>): Promise<T> {
    this.setAwaiting(this.awaited.add(work).size > 0);
    try {
      return await work;
    } finally {
      if (this.awaited.delete(work)) this.setAwaiting(this.awaited.size > 0);
    }
  }

  /** `comes` says whether there is a suggestion after all. */
  async askAgainWhen(comes: Promise<boolean>, asked: Asked): Promise<void> {
    if (!(await this.during(comes)) || asked.state !== activeState() || this.isDismissed(asked)) return;
    this.repeated = asked;
    await vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
  }

  dismiss(): void {
    this.dismissedState = activeState();
    this.awaited.clear();
    this.setAwaiting(false);
  }

  isDismissed({ state }: Asked): boolean {
    return state === this.dismissedState;
  }
}

export function stateOf({ uri, version }: vscode.TextDocument, { line, character }: vscode.Position): string {
  return `${uri.toString()} ${version} ${line}:${character}`;
}

function activeState(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && stateOf(editor.document, editor.selection.active);
}
