// Puts an accepted answer into the editor, and leaves the keyboard there, so that undo takes back this and nothing else.
import * as vscode from "vscode";
import { badInput } from "../../../protocol/problem";
import type { Result } from "../../../session/destinations";
import { columnOf, rangeOf } from "../documents";
import type { Repository } from "./git";

export interface Landing {
  /** The preview's left side; an empty page if absent. */
  readonly original?: vscode.Uri;
  readonly apply: (result: () => Result) => Promise<void>;
}

export function intoDocument(document: vscode.TextDocument): Landing {
  return {
    original: document.uri,
    async apply(result) {
      if (document.isClosed) throw badInput("The file has been closed.", "Open it, and run the command again.");
      await vscode.commands.executeCommand("vscode.open", document.uri, { viewColumn: columnOf(document) });
      await write(document, result());
    },
  };
}

export function intoNewFile(source: vscode.TextDocument): Landing {
  return {
    async apply(result) {
      const created = await vscode.workspace.openTextDocument({ language: source.languageId });
      await vscode.window.showTextDocument(created, columnOf(source));
      await write(created, result());
    },
  };
}

export function intoCommitBox({ inputBox }: Repository): Landing {
  return {
    async apply(result) {
      // What the user has written already stays.
      inputBox.value = [inputBox.value.trimEnd(), result().text].filter(Boolean).join("\n\n");
      await vscode.commands.executeCommand("workbench.scm.focus");
    },
  };
}

async function write(document: vscode.TextDocument, { text, span = { start: 0, end: 0 } }: Result): Promise<void> {
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, rangeOf(document, span), text);
  if (!(await vscode.workspace.applyEdit(change)))
    throw badInput("The editor refused the edit.", "Check that the file is not read-only.");
}
