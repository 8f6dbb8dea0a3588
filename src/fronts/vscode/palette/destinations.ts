// Where an answer goes once it is accepted: a range of a document, a new file or the commit message box.
import * as vscode from "vscode";
import { SNAPSHOT_CHARS } from "../../../features/completion/anchor";
import { Claim } from "../../../features/commands/claim";
import { withHeaders } from "../../../features/commands/enclosingBlock";
import { placementOf, type Selection } from "../../../features/commands/placement";
import { badInput } from "../../../protocol/problem";
import { projectPath } from "../snapshot";
import { stagedChanges, type Repository } from "./git";

/** Each attempt has its own, so an earlier answer can still be applied when a later attempt comes to nothing. */
export interface Destination extends vscode.Disposable {
  /** What the model is to work on. */
  readonly selection: Selection;
  /** The preview's left side; an empty page if absent. */
  readonly original?: vscode.TextDocument;
  /** The preview's right side. */
  withAnswer(text: string): string;
  /** Leaves the keyboard where the text went, so that undo takes back this and nothing else. */
  apply(text: string): Promise<void>;
  /** The same place as it is now. */
  renewed(): Promise<Destination> | Destination;
}

export function rangeDestination(document: vscode.TextDocument, range: vscode.Range): Destination {
  const claim = new Claim(document.getText(), {
    start: document.offsetAt(range.start),
    end: document.offsetAt(range.end),
  });
  const rangeOf = (start: number, end: number): vscode.Range =>
    new vscode.Range(document.positionAt(start), document.positionAt(end));
  const listener = vscode.workspace.onDidChangeTextDocument((event) => {
    if (event.document !== document) return;
    for (const { rangeOffset, rangeLength, text } of event.contentChanges)
      claim.follow(rangeOffset, rangeLength, text.length);
  });
  function refuseIfClosed(): void {
    if (document.isClosed) throw badInput("The file has been closed.", "Open it, and run the command again.");
  }
  return {
    selection: selectionIn(document, range),
    original: document,
    withAnswer(answer) {
      const whole = document.getText();
      const edit = claim.editFor(answer, whole);
      if (!edit) return claim.originalWith(`⋯ ${CONFLICT} ⋯\n${answer}`);
      return whole.slice(0, edit.start) + edit.text + whole.slice(edit.end);
    },
    async apply(answer) {
      refuseIfClosed();
      await vscode.commands.executeCommand("vscode.open", document.uri, { viewColumn: columnOf(document) });
      const edit = claim.editFor(answer, document.getText());
      if (!edit) throw badInput(`${CONFLICT} Nothing was overwritten.`, "Undo that, or choose Try Again.");
      const change = new vscode.WorkspaceEdit();
      change.replace(document.uri, rangeOf(edit.start, edit.end), edit.text);
      await applyOrRefuse(change);
    },
    renewed() {
      refuseIfClosed();
      const span = claim.spanIn(document.getText());
      if (!span) throw badInput("The code that this was for has been deleted.", "Undo that, or discard the answer.");
      return rangeDestination(document, rangeOf(span.start, span.end));
    },
    dispose: () => void listener.dispose(),
  };
}

const CONFLICT = "You have edited this code since you asked.";

export function newFileDestination(document: vscode.TextDocument, range: vscode.Range): Destination {
  const source = selectionIn(document, range);
  const above = document.getText(new vscode.Range(new vscode.Position(0, 0), range.start));
  // The answer does not go where the code is, so it takes none of that place's indentation.
  const alone = { ...source, before: "", after: "" };
  const selection = { ...alone, text: placementOf({ ...alone, text: withHeaders(source.text, above) }).code };
  const destination: Destination = {
    selection,
    withAnswer: (text) => text,
    async apply(text) {
      const created = await vscode.workspace.openTextDocument({ language: document.languageId });
      await vscode.window.showTextDocument(created, columnOf(document));
      const change = new vscode.WorkspaceEdit();
      change.insert(created.uri, new vscode.Position(0, 0), text + selection.eol);
      await applyOrRefuse(change);
    },
    renewed: () => destination,
    dispose: () => undefined,
  };
  return destination;
}

export async function commitDestination(repository: Repository): Promise<Destination> {
  const { inputBox } = repository;
  const diff = await stagedChanges(repository);
  return {
    // Under Git's own name for a message, the preview would get Git's buttons, which commit.
    selection: { path: "message.txt", languageId: "diff", before: "", text: diff, after: "", eol: "\n" },
    withAnswer: (text) => text,
    async apply(text) {
      // What the user has written already stays.
      inputBox.value = [inputBox.value.trimEnd(), text].filter(Boolean).join("\n\n");
      await vscode.commands.executeCommand("workbench.scm.focus");
    },
    renewed: () => commitDestination(repository),
    dispose: () => undefined,
  };
}

async function applyOrRefuse(change: vscode.WorkspaceEdit): Promise<void> {
  if (await vscode.workspace.applyEdit(change)) return;
  throw badInput("The editor refused the edit.", "Check that the file is not read-only.");
}

/** The group that has the document's tab, which is never the preview's doing. */
function columnOf({ uri }: vscode.TextDocument): vscode.ViewColumn {
  const holds = ({ input }: vscode.Tab): boolean =>
    (input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook) && input.uri.path === uri.path;
  const { activeTabGroup, all } = vscode.window.tabGroups;
  return [activeTabGroup, ...all].find(({ tabs }) => tabs.some(holds))?.viewColumn ?? vscode.ViewColumn.One;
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
