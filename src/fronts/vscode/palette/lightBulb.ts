// Offers the commands in the light bulb, on a selection or a diagnostic. It does no model work itself.
import * as vscode from "vscode";
import { writableSchemes } from "../documents";

export function offerInLightBulb(): vscode.Disposable {
  const { QuickFix, RefactorRewrite } = vscode.CodeActionKind;
  const action = (title: string, kind: vscode.CodeActionKind, command: string, ...args: unknown[]): vscode.CodeAction =>
    Object.assign(new vscode.CodeAction(`Draftline: ${title}`, kind), {
      command: { title, command: `draftline.${command}`, arguments: args },
    });
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (_document, range, { diagnostics }) => [
      ...diagnostics.slice(0, 1).map((diagnostic) => action("Fix This Problem", QuickFix, "fixProblem", diagnostic)),
      ...(range.isEmpty
        ? []
        : [
            action("Edit Selection…", RefactorRewrite, "editSelection"),
            action("Write Documentation Comment", RefactorRewrite, "writeDocumentation"),
            action("Write Tests", RefactorRewrite, "writeTests"),
            action("Explain", RefactorRewrite, "explain"),
          ]),
    ],
  };
  const selector = writableSchemes().map((scheme) => ({ scheme }));
  return vscode.languages.registerCodeActionsProvider(selector, provider, {
    providedCodeActionKinds: [QuickFix, RefactorRewrite],
  });
}
