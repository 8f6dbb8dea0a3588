// The palette's commands. Each finds its input and its destination; the review does the rest.
import * as vscode from "vscode";
import { EXPLANATIONS } from "../../completion/reasons";
import { TASKS } from "../../generation/tasks";
import { badInput } from "../../protocol/problem";
import { exclusionOf } from "../excluded";
import { detached, newFileDestination, rangeDestination } from "./destinations";
import type { Generator } from "./generator";
import { findRepository, stagedChanges, watchGit } from "./git";
import { Instructions } from "./instruction";
import { offerInLightBulb } from "./lightBulb";
import { report, Review } from "./review";
import { functionAround, wholeLines } from "./scope";

export function offerPaletteCommands(generator: Generator): vscode.Disposable {
  const review = new Review(generator);
  const instructions = new Instructions();

  const commands: Record<string, (argument?: unknown) => Promise<void>> = {
    async generateCode() {
      const editor = await usableEditor();
      const input = await instructions.ask(TASKS.generate.title, "What should the code do?");
      const { end } = editor.selection;
      if (input)
        await review.start(TASKS.generate, input, rangeDestination(editor.document, new vscode.Range(end, end)));
    },

    async editSelection() {
      const editor = await usableEditor();
      await chosenCode(editor);
      const input = await instructions.ask(TASKS.edit.title, "What should change?");
      // Chosen again, since the document may have been formatted or reloaded while the box was open.
      if (input) await review.start(TASKS.edit, input, rangeDestination(editor.document, await chosenCode(editor)));
    },

    async fixProblem(argument) {
      const { document, selection } = await usableEditor();
      const { range, message } = argument instanceof vscode.Diagnostic ? argument : problemAt(document, selection);
      const around = await functionAround(document, range);
      const isShort = around && around.end.line - around.start.line < MAX_FIX_LINES;
      const input = `${message} (at: ${document.lineAt(range.start.line).text.trim().slice(0, 200)})`;
      await review.start(TASKS.fix, input, rangeDestination(document, isShort ? around : wholeLines(document, range)));
    },

    async writeDocumentation() {
      const editor = await usableEditor();
      const { start, end } = await chosenCode(editor);
      // The comment goes above the line, even if the selection starts within it.
      await review.start(
        TASKS.document,
        "",
        rangeDestination(editor.document, new vscode.Range(start.with({ character: 0 }), end)),
      );
    },

    async writeTests() {
      const editor = await usableEditor();
      await review.start(TASKS.tests, "", newFileDestination(editor.document, await chosenCode(editor)));
    },

    async writeCommitMessage(sourceControl) {
      const repository = await findRepository((sourceControl as vscode.SourceControl | undefined)?.rootUri);
      if (!repository) return;
      const { inputBox } = repository;
      const selection = {
        path: "COMMIT_EDITMSG",
        languageId: "diff",
        before: "",
        text: await stagedChanges(repository),
        after: "",
        eol: "\n",
      };
      const destination = detached(selection, async (text) => {
        // What the user has written already stays.
        inputBox.value = [inputBox.value.trimEnd(), text].filter(Boolean).join("\n\n");
        await vscode.commands.executeCommand("workbench.view.scm");
      });
      await review.start(TASKS.commit, "", destination);
    },

    acceptAnswer: () => review.accept(),
    discardAnswer: () => review.discard(),
    tryAgain: () => review.tryAgain(),
  };

  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`draftline.${name}`, (argument?: unknown) => run(argument).catch(report)),
  );
  // Under a name of its own, or the editor would print the key inside the Discard button.
  const escape = vscode.commands.registerCommand("_draftline.escape", () => review.discard());
  return vscode.Disposable.from(...registrations, escape, offerInLightBulb(), watchGit(), review);
}

async function usableEditor(): Promise<vscode.TextEditor> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw badInput("No file is open.", "Open one, and put the cursor where the code is.");
  const exclusion = await exclusionOf(editor.document.uri);
  if (exclusion) throw badInput(EXPLANATIONS[exclusion], "Copy the part that you need into another file.");
  return editor;
}

async function chosenCode({ document, selection }: vscode.TextEditor): Promise<vscode.Range> {
  const range = document.getText(selection).trim() === "" ? await functionAround(document, selection) : selection;
  if (range) return range;
  throw badInput("Nothing is selected, and the cursor is in no function.", "Select the code first.");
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
