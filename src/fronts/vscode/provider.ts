// Offers the completer's suggestions as ghost text.
import * as vscode from "vscode";
import type { AcceptanceTracker } from "../../features/completion/acceptance";
import type { Snapshot } from "../../features/completion/anchor";
import type { Answer } from "../../features/completion/answer";
import type { Completer } from "../../features/completion/completer";
import type { Reason } from "../../features/completion/reasons";
import type { Recorder } from "../../metrics/recorder";
import type { Suggestion } from "../../protocol/suggestion";
import { insertionOf } from "../../text/offer";
import { contextKey } from "./contextKey";
import type { Gate } from "./gate";
import { stateOf, type Asked, type LateAnswers } from "./lateAnswers";
import { readCompleterOptions } from "./settings";
import { takeSnapshot, withListItem } from "./snapshot";

/** For the editor alone, which runs it when a suggestion is accepted whole. */
export const ACCEPTED_COMMAND = "_draftline.accepted";

export class Provider implements vscode.InlineCompletionItemProvider {
  /** Tab on a list item that is typed out already would seem to do nothing, so there it takes the suggestion too. */
  readonly setListItemIsTyped = contextKey("listItemIsTyped");
  private last: { readonly asked: Asked; readonly snapshot: Snapshot } | undefined;
  private settleWaitingKey: ((canAnswer: boolean) => void) | undefined;

  constructor(
    private readonly completer: Completer,
    private readonly gate: Gate,
    private readonly late: LateAnswers,
    private readonly acceptance: AcceptanceTracker,
    private readonly recorder: Recorder,
  ) {}

  async provideInlineCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    { triggerKind, selectedCompletionInfo: listItem }: vscode.InlineCompletionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlineCompletionItem[]> {
    const [uri, offset] = [document.uri.toString(), document.offsetAt(position)];
    const asked = this.late.begin(
      stateOf(document, position),
      triggerKind === vscode.InlineCompletionTriggerKind.Invoke,
    );
    // The editor keeps what it is taking piece by piece. Any answer could only take its place, and end elsewhere.
    if (!asked.isExplicit && !listItem && this.acceptance.isBeingTaken(uri, offset)) return [];

    const snapshot = listItem ? withListItem(document, listItem) : takeSnapshot(document, position);
    let hasWaited = asked.isRepeat;
    // Only the cache can answer before the event loop turns.
    const turn = setImmediate(() => (hasWaited = true));
    const answers = await this.late.during(this.ask(document, snapshot, asked, token));
    clearImmediate(turn);
    if (token.isCancellationRequested) {
      this.recorder.silence("superseded");
      return [];
    }
    if (this.late.isDismissed(asked)) return this.showNothing("dismissed");

    const suggestions = answers.flatMap(({ suggestion }) => suggestion ?? []);
    const items = suggestions.flatMap((suggestion) =>
      listItem
        ? afterListItem(listItem, insertionOf(suggestion, snapshot), document)
        : itemAt(position, suggestion, document),
    );
    const [first] = answers;
    if (items.length === 0) return this.showNothing(first && !first.suggestion ? first.reason : "already-there");
    this.gate.record(undefined);
    // An explicit request searches for alternatives with no deadline, so its time says nothing about typing.
    if (!asked.isExplicit) this.recorder.suggestion(performance.now() - asked.at, !hasWaited && !first?.completion);
    this.setListItemIsTyped(listItem !== undefined && document.getText(listItem.range) === listItem.text);
    const texts = suggestions.map(({ text }) => text);
    this.acceptance.show(uri, snapshot.offset, texts, document.languageId, listItem !== undefined);
    return items;
  }

  /** What the completer was last asked about here, which includes any item selected in the IntelliSense list. */
  snapshotAt(document: vscode.TextDocument, position: vscode.Position): Snapshot {
    const isSame = this.last?.asked.state === stateOf(document, position);
    return this.last && isSame ? this.last.snapshot : takeSnapshot(document, position);
  }

  awaitLateAnswer(snapshot: Snapshot, comes: Promise<boolean>): void {
    const { last } = this;
    if (last?.snapshot !== snapshot) return;
    const stillWanted = comes.then((hasCome) => hasCome && last === this.last);
    void this.late.askAgainWhen(stillWanted, last.asked);
  }

  dismiss(): void {
    this.late.dismiss();
    this.gate.record("dismissed");
  }

  /** For the key that came before the models had loaded. */
  answerWaitingKey(canAnswer: boolean): void {
    this.settleWaitingKey?.(canAnswer);
  }

  private async ask(
    document: vscode.TextDocument,
    snapshot: Snapshot,
    asked: Asked,
    token: vscode.CancellationToken,
  ): Promise<Answer[]> {
    this.answerWaitingKey(false);
    const refusal = this.late.isDismissed(asked) ? "dismissed" : await this.gate.refusal(document, asked.isExplicit);
    if (refusal === "loading" || refusal === "unloaded") {
      this.answerWaitingKey(false);
      void this.late.askAgainWhen(new Promise((settle) => (this.settleWaitingKey = settle)), asked);
    }
    if (refusal) return [{ reason: refusal }];
    if (token.isCancellationRequested) return [{ reason: "superseded" }];
    this.last = { asked, snapshot };
    const options = readCompleterOptions(document);
    // The editor cancels on every key. The completer knows better which automatic runs are still of use.
    if (!asked.isExplicit) return [await this.completer.suggest(snapshot, options)];
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    return this.completer.suggestDeeply(snapshot, options, abort.signal);
  }

  private showNothing(reason: Reason): [] {
    this.gate.record(reason);
    this.recorder.silence(reason);
    this.acceptance.hide();
    return [];
  }
}

function itemAt(
  position: vscode.Position,
  { text, replaceAfter }: Suggestion,
  document: vscode.TextDocument,
): vscode.InlineCompletionItem {
  return itemOf(text, new vscode.Range(position, position.translate(0, replaceAfter)), document);
}

/** With the list open, the editor shows only a text that starts with the list's item and has exactly its range. */
function afterListItem(
  { range, text }: vscode.SelectedCompletionInfo,
  insertion: string,
  document: vscode.TextDocument,
): vscode.InlineCompletionItem[] {
  return insertion.trim() === "" ? [] : [itemOf(text + insertion, range, document)];
}

function itemOf(text: string, range: vscode.Range, { languageId }: vscode.TextDocument): vscode.InlineCompletionItem {
  const command = { title: "Count the accepted suggestion", command: ACCEPTED_COMMAND, arguments: [languageId] };
  return new vscode.InlineCompletionItem(text, range, command);
}
