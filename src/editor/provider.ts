// Offers the completer's suggestions as ghost text.
import * as vscode from "vscode";
import type { AcceptanceTracker } from "../completion/acceptance";
import type { Snapshot } from "../completion/anchor";
import type { Answer } from "../completion/answer";
import type { Completer } from "../completion/completer";
import type { Recorder } from "../metrics/recorder";
import type { Suggestion } from "../protocol/suggestion";
import { insideClosers } from "../text/polish";
import type { Gate } from "./gate";
import { readCompleterOptions } from "./settings";
import { takeSnapshot, withListItem } from "./snapshot";

/** For the editor alone, which runs it when a suggestion is accepted whole. */
export const ACCEPTED_COMMAND = "_draftline.accepted";

export class Provider implements vscode.InlineCompletionItemProvider {
  private last: { readonly state: string; readonly snapshot: Snapshot; readonly askedAt: number } | undefined;
  private retriggeredState: string | undefined;
  private awaitingModels: { readonly state: string; readonly isExplicit: boolean } | undefined;

  constructor(
    private readonly completer: Completer,
    private readonly gate: Gate,
    private readonly acceptance: AcceptanceTracker,
    private readonly recorder: Recorder,
  ) {}

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { triggerKind, selectedCompletionInfo: listItem }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const state = stateOf(document, position);
    const isExplicit = triggerKind === vscode.InlineCompletionTriggerKind.Invoke && state !== this.retriggeredState;
    // A late answer comes out of the cache, but the user has waited for it since the first request.
    const lateSince = state === this.retriggeredState && state === this.last?.state ? this.last.askedAt : undefined;
    const askedAt = lateSince ?? performance.now();
    this.retriggeredState = undefined;
    const refusal = await this.gate.refusal(document, isExplicit);
    this.awaitingModels = refusal === "loading" || refusal === "unloaded" ? { state, isExplicit } : undefined;
    let answers: Answer[] = refusal ? [{ reason: refusal }] : [];
    let hasWaited = lateSince !== undefined;
    if (!refusal) {
      const snapshot = listItem ? withListItem(document, listItem) : takeSnapshot(document, position);
      this.last = { state, snapshot, askedAt };
      const asking = this.ask(document, snapshot, isExplicit, token);
      // Only the cache can answer before the event loop turns.
      const turn = setImmediate(() => (hasWaited = true));
      answers = await asking;
      clearImmediate(turn);
    }
    if (token.isCancellationRequested) {
      this.recorder.silence("superseded");
      return [];
    }

    const suggestions = answers.flatMap(({ suggestion }) => suggestion ?? []);
    const items = listItem
      ? suggestions.flatMap((each) => afterListItem(each, listItem, document))
      : this.atCursor(suggestions, document, position);
    const [first] = answers;
    const reason = items.length > 0 ? undefined : first && !first.suggestion ? first.reason : "already-there";
    this.gate.record(reason);
    if (reason) this.recorder.silence(reason);
    // An explicit request searches for alternatives with no deadline, so its time says nothing about typing.
    else if (!isExplicit) this.recorder.suggestion(performance.now() - askedAt, !hasWaited && !first?.completion);
    if (listItem || items.length === 0) this.acceptance.hide();
    return items;
  }

  /** What the completer was last asked about here, which includes any item selected in the IntelliSense list. */
  snapshotAt(document: vscode.TextDocument, position: vscode.Position): Snapshot {
    return this.last?.state === stateOf(document, position) ? this.last.snapshot : takeSnapshot(document, position);
  }

  /** Makes the editor come back for an answer that was too late, if nothing has moved. */
  showLateAnswer(snapshot: Snapshot): void {
    if (this.last?.snapshot === snapshot) this.askAgainIn(this.last.state);
  }

  /** Likewise for the key that came before the models had loaded. */
  answerWaitingKey(): void {
    if (this.awaitingModels) this.askAgainIn(this.awaitingModels.state, this.awaitingModels.isExplicit);
  }

  private askAgainIn(state: string, isExplicit = false): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || state !== stateOf(editor.document, editor.selection.active)) return;
    // The only command that asks again marks the request as explicit.
    this.retriggeredState = isExplicit ? undefined : state;
    void vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
  }

  private async ask(
    document: vscode.TextDocument,
    snapshot: Snapshot,
    isExplicit: boolean,
    token: vscode.CancellationToken,
  ): Promise<Answer[]> {
    const options = readCompleterOptions(document);
    // The editor cancels on every key. The completer knows better which automatic runs are still of use.
    if (!isExplicit) return [await this.completer.suggest(snapshot, options)];
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    return this.completer.suggestDeeply(snapshot, options, abort.signal);
  }

  private atCursor(
    suggestions: Suggestion[],
    document: vscode.TextDocument,
    position: vscode.Position,
  ): vscode.InlineCompletionItem[] {
    const [first] = suggestions;
    const showing =
      first &&
      this.acceptance.show(document.uri.toString(), document.offsetAt(position), first.text, document.languageId);
    return suggestions.map(({ text, replaceAfter }, i) => {
      const accepted = i === 0 ? showing : { ...showing, rest: text };
      const command = { title: "Count the accepted suggestion", command: ACCEPTED_COMMAND, arguments: [accepted] };
      return new vscode.InlineCompletionItem(
        text,
        new vscode.Range(position, position.translate(0, replaceAfter)),
        command,
      );
    });
  }
}

/** With the list open, the editor shows only a text that starts with the list's item and has exactly its range. */
function afterListItem(
  suggestion: Suggestion,
  { range, text: itemText }: vscode.SelectedCompletionInfo,
  document: vscode.TextDocument,
): vscode.InlineCompletionItem[] {
  const closers = document.getText(new vscode.Range(range.end, range.end.translate(0, suggestion.replaceAfter)));
  const inside = insideClosers(suggestion, closers);
  return inside === "" ? [] : [new vscode.InlineCompletionItem(itemText + inside, range)];
}

function stateOf({ uri, version }: vscode.TextDocument, { line, character }: vscode.Position): string {
  return `${uri.toString()} ${version} ${line}:${character}`;
}
