// Connects inline completion to the editor's events: registers the provider, follows edits and notices a resting cursor.
import * as vscode from "vscode";
import type { AcceptanceTracker } from "../../features/completion/acceptance";
import { REST_MS } from "../../features/completion/answer";
import { Completer, type CompleterHooks } from "../../features/completion/completer";
import { ContextGatherer } from "../../features/completion/context/gatherer";
import type { Backend } from "../../protocol/backend";
import { canAnswer } from "../../protocol/supervisor";
import type { Recorder } from "../../metrics/recorder";
import type { LocalEngine } from "../../backends/daemon/localEngine";
import { contextKey } from "./contextKey";
import { writableSchemes, type Gate } from "./gate";
import { LateAnswers } from "./lateAnswers";
import type { Pause } from "./pause";
import { projectAround } from "./project";
import { ACCEPTED_COMMAND, Provider } from "./provider";
import type { ServerControl } from "./server/serverControl";
import { isEnabledAnywhere, readCompleterOptions, usesProjectContext } from "./settings";

interface Parts extends Pick<CompleterHooks, "onCompletion" | "onIdleProblem"> {
  readonly backend: Backend;
  readonly service: LocalEngine;
  readonly servers: ServerControl;
  readonly gate: Gate;
  readonly pause: Pause;
  readonly acceptance: AcceptanceTracker;
  readonly recorder: Recorder;
}

export function offerCompletions({
  backend,
  service,
  servers,
  gate,
  pause,
  acceptance,
  recorder,
  ...hooks
}: Parts): vscode.Disposable {
  const gatherer = new ContextGatherer();
  const completer = new Completer(backend, {
    ...hooks,
    contextFor: (snapshot) => gatherer.passagesFor(snapshot),
    onPendingAnswer: (snapshot, comes) => provider.awaitLateAnswer(snapshot, comes),
  });
  const late = new LateAnswers();
  const provider: Provider = new Provider(completer, gate, late, acceptance, recorder);
  const setOffering = contextKey("isOffering");
  let registration: vscode.Disposable | undefined;
  let resting: NodeJS.Timeout | undefined;
  let edited: vscode.Uri[] = [];

  // A provider changes how the editor's own suggestions behave by merely being there, so it goes while we are off.
  function startAfresh(): void {
    completer.forget();
    gatherer.forget();
    registration?.dispose();
    const selector = writableSchemes().map((scheme) => ({ scheme }));
    const isOn = pause.until === undefined && isEnabledAnywhere();
    setOffering(isOn);
    registration = isOn ? vscode.languages.registerInlineCompletionItemProvider(selector, provider) : undefined;
    onCursorMoved();
  }

  function onCursorMoved(): void {
    clearTimeout(resting);
    const timer = (resting = setTimeout(() => void rest(() => resting === timer), REST_MS));
  }

  async function rest(isStillThere: () => boolean): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !vscode.window.state.focused || (await gate.refusal(editor.document, true))) return completer.stop();
    const { document, selection } = editor;
    const snapshot = provider.snapshotAt(document, selection.active);
    if (usesProjectContext(document))
      await gatherer.refresh(snapshot, projectAround(document, selection.active, edited));
    if (!(await gate.refusal(document, false)) && isStillThere())
      completer.rest(snapshot, readCompleterOptions(document));
  }

  function onEdit({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const { uri } = document;
    if (contentChanges.length === 0 || !writableSchemes().includes(uri.scheme)) return;
    for (const { rangeOffset: offset, rangeLength: removedLength, text } of contentChanges) {
      acceptance.edit(uri.toString(), { offset, removedLength, text, isUndoOrRedo: reason !== undefined });
    }
    provider.setListItemIsTyped(false);
    if (registration && document === vscode.window.activeTextEditor?.document) late.noteKey();
    gatherer.noteEdit(uri.toString());
    edited = [uri, ...edited.filter((other) => other.toString() !== uri.toString())].slice(0, RECENTLY_EDITED);
  }

  // What the draft suggested while the target was loading stays on the screen when the target arrives, and a server's
  // answers do not depend on the engine at all.
  let draftWasAnswering = false;
  service.on("state", (state) => {
    if ((state.kind === "ready" && draftWasAnswering) || servers.state?.kind === "ready") onCursorMoved();
    else startAfresh();
    draftWasAnswering = state.kind === "loading" && state.draftAnswers;
    if (canAnswer(state) || state.kind === "failed") provider.answerWaitingKey(canAnswer(state));
  });
  startAfresh();
  return vscode.Disposable.from(
    vscode.commands.registerCommand(ACCEPTED_COMMAND, (languageId: string) => acceptance.acceptWhole(languageId)),
    vscode.commands.registerCommand("_draftline.dismiss", () => provider.dismiss()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (textEditor !== vscode.window.activeTextEditor) return;
      const { document, selection } = textEditor;
      const isByKey = kind === vscode.TextEditorSelectionChangeKind.Keyboard;
      acceptance.cursorMoved(document.uri.toString(), document.offsetAt(selection.active), isByKey);
      onCursorMoved();
    }),
    vscode.window.onDidChangeActiveTextEditor(onCursorMoved),
    vscode.window.onDidChangeWindowState(onCursorMoved),
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.workspace.onDidChangeWorkspaceFolders(startAfresh),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("draftline") && startAfresh()),
    pause.onDidChange(startAfresh),
    servers.onDidChange(() => {
      if (servers.state?.kind !== "ready") return;
      onCursorMoved();
      provider.answerWaitingKey(true);
    }),
    new vscode.Disposable(() => {
      clearTimeout(resting);
      registration?.dispose();
      completer.stop();
    }),
  );
}

const RECENTLY_EDITED = 6;
