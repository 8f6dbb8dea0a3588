// The answers that wait for the user, each in a preview of its own, and which of them a key or a button means.
import * as vscode from "vscode";
import type { Task } from "../../../features/commands/tasks";
import { contextKey } from "../contextKey";
import type { Destination } from "./destinations";
import type { Generator } from "./generator";
import { PREVIEW_SCHEME } from "./preview";
import { Review } from "./review";

export class Reviews {
  private all: Review[] = [];
  /** Once the user works on, an Escape is meant for that work, and must not cost them a finished answer. */
  private hasMovedOn = false;
  private readonly pageChanges = new vscode.EventEmitter<vscode.Uri>();
  private readonly setReviewing = contextKey("isReviewing");
  private readonly setReady = contextKey("answerIsReady");
  private readonly setEscapable = contextKey("escapeEndsCommand");
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
      onDidChange: this.pageChanges.event,
      provideTextDocumentContent: (uri) => this.meant(uri)?.page ?? "",
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0) return;
      for (const review of this.all) review.noteEdit(document);
      if (document.uri.scheme === "vscode-scm") this.noteMovingOn();
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind !== undefined && textEditor.document.uri.scheme !== PREVIEW_SCHEME) this.noteMovingOn();
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.update()),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      for (const review of this.all) if (review.preview.wasClosed) void review.discard();
      this.update();
    }),
  );

  constructor(private readonly generator: Generator) {}

  async start(task: Task, input: string, destination: Destination): Promise<void> {
    const review = new Review(task, input, destination, this.generator, {
      onPageChange: (uri) => this.pageChanges.fire(uri),
      onStateChange: () => this.update(),
    });
    this.all.push(review);
    this.hasMovedOn = false;
    await review.generate();
  }

  /** A button names its page. Otherwise it is the preview in front, or else the newest. */
  meant(page?: unknown): Review | undefined {
    if (typeof page === "string" || page instanceof vscode.Uri)
      return this.all.find(({ preview }) => preview.uri.toString() === page.toString());
    return this.all.find(({ preview }) => preview.isInFront) ?? this.all.at(-1);
  }

  async escape(): Promise<void> {
    // One Escape ends one thing.
    this.hasMovedOn = true;
    await this.meant()?.cancel();
  }

  dispose(): void {
    for (const review of this.all) void review.discard();
    this.subscriptions.dispose();
  }

  private noteMovingOn(): void {
    this.hasMovedOn = true;
    if (this.all.length > 0) this.update();
  }

  private update(): void {
    this.all = this.all.filter(({ isOver }) => !isOver);
    const review = this.meant();
    this.setReviewing(review !== undefined);
    this.setReady(review?.isReady ?? false);
    this.setEscapable(review !== undefined && (review.isRunning || !this.hasMovedOn));
  }
}
