// A small answer, drawn in the document's own lines as a next edit is.
import * as vscode from "vscode";
import type { Proposal } from "../../../commands/commands";
import { linesOf, rangeOf } from "../documents";
import { EditDrawing } from "../editDrawing";

export class InPlace {
  private readonly drawing = new EditDrawing();
  private readonly selectedAtFirst = vscode.window.activeTextEditor?.selection;

  constructor(
    private readonly proposal: Proposal,
    readonly document: vscode.TextDocument,
  ) {}

  /**
   * Whether the cursor is at the answer. Elsewhere, or with a new selection, Tab and Escape keep their usual meanings.
   */
  get hasCursor(): boolean {
    const { editor, document } = this;
    const span = editor && editor === vscode.window.activeTextEditor && this.proposal.span;
    if (!span || editor.selections.length > 1) return false;
    const { selection } = editor;
    if (selection.isEmpty) return linesOf(document, span).contains(selection);
    return selection.isEqual(rangeOf(document, span)) || !!this.selectedAtFirst?.isEqual(selection);
  }

  get isOnScreen(): boolean {
    const { editor, document } = this;
    const isVisible = (range: vscode.Range): boolean =>
      !!editor?.visibleRanges.some((each) => each.contains(range.start));
    return !!editor && !!this.proposal.smallChanges?.every((change) => isVisible(rangeOf(document, change)));
  }

  /** `hasTab` is false while the grey text or the IntelliSense list owns Tab. */
  draw(hasTab: boolean): void {
    const { editor, document, proposal } = this;
    const changes = proposal.smallChanges ?? [];
    const line = document.positionAt(changes[0]?.start ?? proposal.span?.start ?? 0).line;
    const keys = changes.length > 0 ? "Tab to accept, Escape to discard" : "The answer changes nothing";
    const text =
      proposal.state.kind === "running" ? "Draftline is writing…" : this.hasCursor && hasTab ? keys : proposal.title;
    this.drawing.draw(editor && { editor, changes, hint: { line, text } });
  }

  dispose(): void {
    this.drawing.dispose();
  }

  private get editor(): vscode.TextEditor | undefined {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document === this.document);
  }
}
