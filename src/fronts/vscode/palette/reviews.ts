// Draws each proposal as a preview and a notice, and knows which of them a key or a button means.
import * as vscode from "vscode";
import type { Proposal } from "../../../session/proposal";
import { contextKey } from "../contextKey";
import type { Landing } from "./apply";
import { Preview, PREVIEW_SCHEME } from "./preview";
import { ReviewNotice } from "./reviewNotice";

interface Review {
  readonly proposal: Proposal;
  readonly landing: Landing;
  readonly preview: Preview;
}

export class Reviews {
  private all: Review[] = [];
  private readonly pageChanges = new vscode.EventEmitter<vscode.Uri>();
  private readonly setReviewing = contextKey("isReviewing");
  private readonly setReady = contextKey("answerIsReady");
  private readonly setRunning = contextKey("isCommandRunning");
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
      onDidChange: this.pageChanges.event,
      provideTextDocumentContent: (uri) => this.meant(uri)?.proposal.page ?? "",
    }),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.update()),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      for (const { preview, proposal } of this.all) if (preview.wasClosed) proposal.discard();
      this.update();
    }),
  );

  show(proposal: Proposal, landing: Landing): void {
    const { path, title: task } = proposal;
    const title = landing.original ? `${task} in ${path.slice(path.lastIndexOf("/") + 1)}` : task;
    const preview = new Preview(title, path, landing.original, (uri) => this.pageChanges.fire(uri));
    const notice = new ReviewNotice(title, preview.uri, () => proposal.cancel());
    const draw = (): void => {
      notice.show(proposal.state);
      if (proposal.hasPage) void preview.show();
      if (proposal.state.kind === "over") void preview.close();
      this.update();
    };
    this.all.push({ proposal: proposal.on("change", draw), landing, preview });
    draw();
  }

  /** A button names its page. A link in a notice does so as text, and has taken the keyboard. */
  async act(page: unknown, action: (review: Review) => unknown): Promise<void> {
    const review = this.meant(page);
    if (typeof page === "string") await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
    if (review) await action(review);
  }

  /** Outside its preview, Escape may be meant for anything, and must not cost the user a finished answer. */
  escape(): void {
    const inFront = this.all.find(({ preview }) => preview.isInFront);
    (inFront ?? this.all.findLast(isRunning))?.proposal.cancel();
  }

  dispose(): void {
    for (const { proposal } of this.all) proposal.discard();
    this.subscriptions.dispose();
  }

  /** With no page named, the preview in front, or else the newest. */
  private meant(page?: unknown): Review | undefined {
    if (typeof page === "string" || page instanceof vscode.Uri)
      return this.all.find(({ preview }) => preview.uri.toString() === page.toString());
    return this.all.find(({ preview }) => preview.isInFront) ?? this.all.at(-1);
  }

  private update(): void {
    this.all = this.all.filter(({ proposal }) => proposal.state.kind !== "over");
    this.setReviewing(this.all.length > 0);
    this.setReady(this.meant()?.proposal.state.kind === "ready");
    this.setRunning(this.all.some(isRunning));
  }
}

function isRunning({ proposal }: Review): boolean {
  return proposal.state.kind === "running";
}
