// Offers the commands in the light bulb, on a selection or a diagnostic. It does no model work itself.
import * as vscode from "vscode";
import { TASKS } from "../../../features/commands/tasks";
import { writableSchemes } from "../gate";

export function offerInLightBulb(): vscode.Disposable {
  const { QuickFix, RefactorRewrite } = vscode.CodeActionKind;
  const action = (title: string, kind: vscode.CodeActionKind, command: string, ...args: unknown[]): vscode.CodeAction =>
    Object.assign(new vscode.CodeAction(`Draftline: ${title}`, kind), {
      command: { title, command: `draftline.${command}`, arguments: args },
    });
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (_document, range, { diagnostics }) => [
      ...diagnostics.slice(0, 1).map((diagnostic) => action(TASKS.fix.title, QuickFix, "fixProblem", diagnostic)),
      ...(range.isEmpty
        ? []
        : [
            action(`${TASKS.edit.title}…`, RefactorRewrite, "editSelection"),
            action(TASKS.document.title, RefactorRewrite, "writeDocumentation"),
            action(TASKS.tests.title, RefactorRewrite, "writeTests"),
          ]),
    ],
  };
  const selector = writableSchemes().map((scheme) => ({ scheme }));
  return vscode.languages.registerCodeActionsProvider(selector, provider, {
    providedCodeActionKinds: [QuickFix, RefactorRewrite],
  });
}
