// Draws changes inside a document's own lines, as struck-out and new text. The stable API offers only decorations.
import * as vscode from "vscode";
import type { Replacement } from "../../protocol/edits";
import { rangeOf } from "./documents";

export interface Drawing {
  readonly editor: vscode.TextEditor;
  readonly changes: readonly Replacement[];
  readonly hint: { readonly line: number; readonly text: string };
}

export class EditDrawing {
  private readonly removed = vscode.window.createTextEditorDecorationType({
    textDecoration: "line-through",
    backgroundColor: colour("diffEditor.removedTextBackground"),
    outline: "1px dashed transparent",
    outlineColor: colour("diffEditor.removedTextBorder"),
  });
  private readonly added = vscode.window.createTextEditorDecorationType({});
  private readonly hint = vscode.window.createTextEditorDecorationType({
    after: { color: colour("descriptionForeground"), fontStyle: "italic", margin: "0 0 0 2em" },
  });
  private drawnIn: vscode.TextEditor | undefined;

  /** Replaces the last drawing, or with no argument only erases it. */
  draw(drawing?: Drawing): void {
    if (this.drawnIn !== drawing?.editor)
      for (const type of [this.removed, this.added, this.hint]) this.drawnIn?.setDecorations(type, []);
    this.drawnIn = drawing?.editor;
    if (!drawing) return;
    const { editor, changes, hint } = drawing;
    const { document } = editor;
    const removals = changes.filter(({ start, end }) => start < end).map((change) => rangeOf(document, change));
    const addition = (offset: number, text: string): vscode.DecorationOptions => {
      const at = document.positionAt(offset);
      // Only `before` comes to the left of the hint, and only `after` stays clear of the struck-out text's tint.
      return textAt(at, at.isEqual(document.lineAt(hint.line).range.end) ? "before" : "after", text, ADDED);
    };
    const additions = changes.filter(({ text }) => text !== "").map(({ end, text }) => addition(end, text));
    editor.setDecorations(this.removed, removals);
    editor.setDecorations(this.added, additions);
    editor.setDecorations(
      this.hint,
      hint.text ? [textAt(document.lineAt(hint.line).range.end, "after", hint.text)] : [],
    );
  }

  dispose(): void {
    for (const type of [this.removed, this.added, this.hint]) type.dispose();
  }
}

/** A decoration has only one line, and the editor would collapse its spaces, so line breaks and spaces are replaced. */
function textAt(
  position: vscode.Position,
  side: "before" | "after",
  text: string,
  look = {},
): vscode.DecorationOptions {
  const contentText = text.replace(/\r?\n[ \t]*/g, " ⏎ ").replace(/\s/g, "\u00a0");
  return { range: new vscode.Range(position, position), renderOptions: { [side]: { ...look, contentText } } };
}

function colour(id: string): vscode.ThemeColor {
  return new vscode.ThemeColor(id);
}

const ADDED = {
  color: colour("editor.foreground"),
  backgroundColor: colour("diffEditor.insertedTextBackground"),
  border: "1px solid",
  borderColor: colour("editorGutter.addedBackground"),
};
