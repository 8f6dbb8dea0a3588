// Where an answer goes once it is accepted: a range of a document, a new file or the commit message box.
import * as vscode from "vscode";
import { SNAPSHOT_CHARS } from "../../completion/anchor";
import { placementOf, type Selection } from "../../generation/placement";
import { TrackedRange } from "../../generation/trackedRange";
import { badInput } from "../../protocol/problem";
import { projectPath } from "../snapshot";

export interface Destination extends vscode.Disposable {
  /** The preview's left side; an empty page if absent. */
  readonly original?: vscode.TextDocument;
  readonly path: string;
  /** What the model is to work on now. An attempt starts here, so earlier edits no longer count as a conflict. */
  begin(): Selection;
  /** The preview's right side. */
  withAnswer(text: string): string;
  /** Why the answer may not be applied, if it may not. */
  conflict(): string | undefined;
  apply(text: string): Promise<void>;
}

export function rangeDestination(document: vscode.TextDocument, range: vscode.Range): Destination {
  const tracked = new TrackedRange(document.offsetAt(range.start), document.offsetAt(range.end));
  const current = (): vscode.Range =>
    new vscode.Range(document.positionAt(tracked.start), document.positionAt(tracked.end));
  let asked = "";
  const listener = vscode.workspace.onDidChangeTextDocument((event) => {
    if (event.document !== document) return;
    for (const { rangeOffset, rangeLength, text } of event.contentChanges)
      tracked.follow(rangeOffset, rangeLength, text.length);
  });
  return {
    original: document,
    path: projectPath(document.uri),
    begin() {
      const selection = selectionIn(document, current());
      asked = selection.text;
      return selection;
    },
    withAnswer(text) {
      const whole = document.getText();
      return whole.slice(0, tracked.start) + text + whole.slice(tracked.end);
    },
    conflict() {
      if (document.isClosed) return "The document has been closed.";
      // Comparing the text lets an edit that was undone pass.
      return document.getText(current()) === asked
        ? undefined
        : "You have edited this code since the answer was asked for.";
    },
    async apply(text) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, current(), text);
      if (!(await vscode.workspace.applyEdit(edit))) {
        throw badInput("The editor refused the edit.", "Check that the file is not read-only.");
      }
    },
    dispose: () => void listener.dispose(),
  };
}

export function newFileDestination(document: vscode.TextDocument, range: vscode.Range): Destination {
  const source = selectionIn(document, range);
  // The answer does not go where the code is, so it takes none of that place's indentation.
  const selection = { ...source, before: "", after: "", text: placementOf(source).code };
  return detached(selection, async (text) => {
    const created = await vscode.workspace.openTextDocument({
      language: document.languageId,
      content: text + selection.eol,
    });
    await vscode.window.showTextDocument(created);
  });
}

export function detached(selection: Selection, apply: Destination["apply"]): Destination {
  return {
    path: selection.path,
    begin: () => selection,
    withAnswer: (text) => text,
    conflict: () => undefined,
    apply,
    dispose: () => undefined,
  };
}

function selectionIn(document: vscode.TextDocument, range: vscode.Range): Selection {
  const start = document.positionAt(Math.max(0, document.offsetAt(range.start) - SNAPSHOT_CHARS.before));
  const end = document.positionAt(document.offsetAt(range.end) + SNAPSHOT_CHARS.after);
  return {
    path: projectPath(document.uri),
    languageId: document.languageId,
    before: document.getText(new vscode.Range(start, range.start)),
    text: document.getText(range),
    after: document.getText(new vscode.Range(range.end, end)),
    eol: document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n",
  };
}
