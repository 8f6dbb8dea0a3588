// Shows the session's next edit, in place or as a hint of where it is, and gives Tab and Escape to it while it shows.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { NextEdit } from "../../nextEdit/nextEdits";
import type { Session } from "../../session/session";
import { contextKey } from "./contextKey";
import { columnOf, rangeOf, viewOf } from "./documents";
import { EditDrawing, type Drawing } from "./editDrawing";
import { registerCommands } from "./notice";

export function offerNextEdits({ nextEdits, suggestions }: Session): vscode.Disposable {
  const drawing = new EditDrawing();
  const setVisible = contextKey("nextEditIsVisible");
  let shown: Drawing | undefined;
  let drawings = 0;
  let steps = Promise.resolve();
  let stepsLeft = 0;
  /** A taken edit is on offer until it lands, and must not be drawn again meanwhile. */
  let isTaking = false;

  function draw(): void {
    const edit = nextEdits.current;
    const editor = vscode.window.activeTextEditor;
    shown = edit && editor && !isTaking ? drawingOf(edit, editor) : undefined;
    drawings++;
    if (!shown) return void erase(drawings);
    setVisible(true);
    drawing.draw(shown);
  }

  /** Each key withdraws the prediction for a moment. It stays drawn meanwhile, and keeps Tab for as long as it is. */
  async function erase(number: number): Promise<void> {
    await sleep(ERASE_MS);
    let search: Promise<void> | undefined;
    while (search !== nextEdits.searched) await (search = nextEdits.searched);
    if (number !== drawings) return;
    drawing.draw();
    // Between one edit and the next, a quick second Tab must still be ours.
    if (stepsLeft === 0) setVisible(false);
  }

  async function step(otherwise?: string): Promise<void> {
    await nextEdits.searched;
    const edit = nextEdits.current;
    const editor = vscode.window.activeTextEditor;
    if (!edit || !editor || !shown) return void (otherwise && (await vscode.commands.executeCommand(otherwise)));
    if (shown.changes.length === 0) return jumpTo(edit);
    const { document } = editor;
    if (!nextEdits.take(viewOf(document))) return;
    isTaking = true;
    const range = rangeOf(document, edit);
    // The cursor goes first, so that undo brings it back to the edit.
    editor.selection = new vscode.Selection(range.end, range.end);
    drawing.draw();
    const isApplied = await editor.edit((change) => change.replace(range, edit.text));
    if (!isApplied) return nextEdits.forget();
    const end = document.positionAt(edit.start + edit.text.length);
    if (editor.selection.anchor.isBefore(editor.selection.active)) editor.selection = new vscode.Selection(end, end);
    // The next may lie in another file, or need the judge.
    await Promise.race([nextEdits.settled, sleep(NEXT_MS)]);
  }

  function inTurn(otherwise?: string): Promise<void> {
    // One Tab too many in a quick row must not put blanks into the code.
    const isInRow = stepsLeft++ > 0;
    const done = steps
      .then(() => step(isInRow ? undefined : otherwise))
      .finally(() => {
        stepsLeft--;
        isTaking = false;
        draw();
      });
    steps = done.catch(() => undefined);
    return done;
  }

  nextEdits.on("change", draw);
  return vscode.Disposable.from(
    registerCommands({
      takeNextEdit: () => inTurn(),
      // The key is given back some time after a prediction has gone, and a Tab meanwhile must still indent.
      _tab: () => inTurn("tab"),
      dismissNextEdit() {
        suggestions.dismiss();
        nextEdits.dismiss();
      },
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(() => nextEdits.current && draw()),
    vscode.languages.onDidChangeDiagnostics(() => nextEdits.problemsChanged()),
    drawing,
  );
}

/** Undefined if neither the edit nor the cursor is on the screen. */
function drawingOf(edit: NextEdit & { isNear: boolean }, editor: vscode.TextEditor): Drawing | undefined {
  const { document, selection, visibleRanges } = editor;
  const isVisible = (line: number): boolean =>
    visibleRanges.some(({ start, end }) => start.line <= line && line <= end.line);
  if (!selection.isEmpty) return undefined;
  if (edit.isNear && isVisible(edit.line))
    return { editor, changes: edit.changes, hint: { line: edit.line, text: "Tab to apply" } };
  const { line } = selection.active;
  const place = document.uri.toString() === edit.uri ? (edit.line < line ? "↑" : "↓") : `of ${edit.path}`;
  const text = `Tab to jump to line ${edit.line + 1} ${place}`;
  return isVisible(line) ? { editor, changes: [], hint: { line, text } } : undefined;
}

async function jumpTo({ uri, start }: NextEdit): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const selection = rangeOf(document, { start, end: start });
  await vscode.window.showTextDocument(document, { selection, viewColumn: columnOf(document) });
}

const ERASE_MS = 60;
const NEXT_MS = 400;
