// The palette's commands. Each finds its input and its destination; the review does the rest.
import * as vscode from "vscode";
import { EXPLANATIONS } from "../../../features/completion/reasons";
import { firstDecoratorLine, type FunctionKind } from "../../../features/commands/enclosingBlock";
import { TASKS } from "../../../features/commands/tasks";
import { badInput } from "../../../protocol/problem";
import { exclusionOf } from "../excluded";
import { writableSchemes } from "../gate";
import { showProblem } from "../notice";
import { commitDestination, newFileDestination, rangeDestination } from "./destinations";
import type { Generator } from "./generator";
import { findRepository, watchGit } from "./git";
import { Instructions } from "./instruction";
import { offerInLightBulb } from "./lightBulb";
import { PREVIEW_SCHEME } from "./preview";
import { Reviews } from "./reviews";
import { functionAround, linesOf, wholeLines } from "./scope";

export function offerPaletteCommands(generator: Generator): vscode.Disposable {
  const reviews = new Reviews(generator);
  const instructions = new Instructions();

  const commands: Record<string, (argument?: unknown) => Promise<void>> = {
    async generateCode() {
      const editor = await usableEditor();
      const input = await instructions.ask(TASKS.generate.title, "What should the code do?");
      const { end } = editor.selection;
      if (input)
        await reviews.start(TASKS.generate, input, rangeDestination(editor.document, new vscode.Range(end, end)));
    },

    async editSelection() {
      const editor = await usableEditor();
      await chosenCode(editor);
      const input = await instructions.ask(TASKS.edit.title, "What should change?");
      // Chosen again, since the document may have been formatted or reloaded while the box was open.
      if (input) await reviews.start(TASKS.edit, input, rangeDestination(editor.document, await chosenCode(editor)));
    },

    async fixProblem(argument) {
      const { document, selection } = await usableEditor();
      const { range, message } = argument instanceof vscode.Diagnostic ? argument : problemAt(document, selection);
      const around = await functionAround(document, range, "any");
      const isShort = around && around.end.line - around.start.line < MAX_FIX_LINES;
      const input = `${message} (at: ${document.lineAt(range.start.line).text.trim().slice(0, 200)})`;
      await reviews.start(TASKS.fix, input, rangeDestination(document, isShort ? around : wholeLines(document, range)));
    },

    async writeDocumentation() {
      const editor = await usableEditor();
      const { start, end } = await chosenCode(editor, "named");
      // The comment goes above the line and its decorators, even if the selection starts within it.
      const top = new vscode.Position(firstDecoratorLine(linesOf(editor.document), start.line), 0);
      await reviews.start(TASKS.document, "", rangeDestination(editor.document, new vscode.Range(top, end)));
    },

    async writeTests() {
      const editor = await usableEditor();
      await reviews.start(TASKS.tests, "", newFileDestination(editor.document, await chosenCode(editor, "named")));
    },

    async writeCommitMessage(sourceControl) {
      const repository = await findRepository((sourceControl as vscode.SourceControl | undefined)?.rootUri);
      if (repository) await reviews.start(TASKS.commit, "", await commitDestination(repository));
    },

    acceptAnswer: async (page) => reviews.meant(page)?.accept(),
    discardAnswer: async (page) => reviews.meant(page)?.discard(),
    tryAgain: async (page) => reviews.meant(page)?.generate(),
  };

  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`draftline.${name}`, (argument?: unknown) =>
      run(argument).catch((error: unknown) => void showProblem(error)),
    ),
  );
  // Under a name of its own, or the editor would print the key inside the Discard button.
  const escape = vscode.commands.registerCommand("_draftline.escape", () => reviews.escape());
  return vscode.Disposable.from(...registrations, escape, offerInLightBulb(), watchGit(), reviews);
}

async function usableEditor(): Promise<vscode.TextEditor> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw badInput("No file is open.", "Open one, and put the cursor where the code is.");
  const { scheme } = editor.document.uri;
  if (scheme === PREVIEW_SCHEME)
    throw badInput("This is the preview of an answer, not your file.", "Accept it first, or click into the file.");
  if (!writableSchemes().includes(scheme)) throw badInput(EXPLANATIONS.pane, "Click into the file itself.");
  const exclusion = await exclusionOf(editor.document.uri);
  if (exclusion) throw badInput(EXPLANATIONS[exclusion], "Copy the part that you need into another file.");
  return editor;
}

async function chosenCode(
  { document, selection }: vscode.TextEditor,
  kind: FunctionKind = "any",
): Promise<vscode.Range> {
  const range = document.getText(selection).trim() === "" ? await functionAround(document, selection, kind) : selection;
  if (range) return range;
  const what = kind === "named" ? "named function" : "function";
  throw badInput(`Nothing is selected, and the cursor is in no ${what}.`, "Select the code first.");
}

/** The most severe one on the selected lines. */
function problemAt(document: vscode.TextDocument, selection: vscode.Range): vscode.Diagnostic {
  const lines = wholeLines(document, selection);
  const [worst] = vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ range }) => range.intersection(lines))
    .sort((a, b) => a.severity - b.severity);
  if (worst) return worst;
  throw badInput("There is no problem on this line.", "Put the cursor on an underlined one.");
}

const MAX_FIX_LINES = 60;
