// Puts an accepted answer into the editor, and leaves the keyboard there, so that undo takes back only the answer.
import * as vscode from "vscode";
import { badInput } from "../../../protocol/problem";
import type { Result } from "../../../commands/commands";
import { columnOf, rangeOf } from "../documents";
import type { GitApiRepository } from "./git";

export interface Landing {
  /** Without a document, the preview's left side is an empty page. */
  readonly document?: vscode.TextDocument;
  /** Present where there is no preview. Says whether the answer may go in without the user accepting it. */
  readonly takesItAtOnce?: () => boolean;
  readonly apply: (result: () => Result) => Promise<void>;
}

export function intoDocument(document: vscode.TextDocument): Landing {
  return {
    document,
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

export function intoCommitBox({ inputBox }: GitApiRepository): Landing {
  const atStart = inputBox.value;
  return {
    // To write into a box that the user is typing in would lose keys.
    takesItAtOnce: () => inputBox.value === atStart,
    apply(result) {
      // What the user has written stays. Draftline's last message is replaced, unless the user has changed it.
      const paragraphs = inputBox.value.trimEnd().split("\n\n");
      const own = paragraphs.at(-1) === lastMessage ? paragraphs.slice(0, -1) : paragraphs;
      lastMessage = result().text;
      inputBox.value = [own.join("\n\n"), lastMessage].filter(Boolean).join("\n\n");
      return Promise.resolve();
    },
  };
}

let lastMessage: string | undefined;

async function write(document: vscode.TextDocument, { text, span = { start: 0, end: 0 } }: Result): Promise<void> {
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, rangeOf(document, span), text);
  if (!(await vscode.workspace.applyEdit(change)))
    throw badInput("The editor refused the edit.", "Check that the file is not read-only.");
}
