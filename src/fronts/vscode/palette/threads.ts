// The window's conversations about code, and the commands on their threads.
import * as vscode from "vscode";
import type { Conversation } from "../../../ask/questions";
import type { Session } from "../../../session/session";
import { contextKey } from "../contextKey";
import { focusEditor, spanOf, viewOf } from "../documents";
import { registerCommands, tell } from "../notice";
import { intoDocument } from "./apply";
import type { Reviews } from "./reviews";
import { Thread } from "./thread";

export class Threads {
  private all: Thread[] = [];
  private controller: vscode.CommentController | undefined;
  private hasAdvised = false;
  private readonly setAnswering = contextKey("isAnswering");
  private readonly subscriptions = vscode.Disposable.from(
    registerCommands({
      _followUp: (reply: vscode.CommentReply) => this.followUp(reply),
      _stopAnswer: (widget?: vscode.CommentThread) => {
        const meant = widget ? this.all.filter((thread) => thread.widget === widget) : this.inActiveFile();
        for (const { conversation } of meant) conversation.stop();
      },
      _closeThread: (widget: vscode.CommentThread) => this.close((thread) => thread.widget === widget),
      _showEarlier: (comment: vscode.Comment) => this.all.forEach((thread) => thread.unfold(comment)),
      _copyCode: (comment: vscode.Comment) => this.copy(comment),
      _applyCode: (comment: vscode.Comment) => this.apply(comment),
    }),
    vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    vscode.workspace.onDidCloseTextDocument(() => this.close(({ document }) => document.isClosed)),
  );

  constructor(
    private readonly session: Session,
    private readonly reviews: Reviews,
  ) {}

  async begin(editor: vscode.TextEditor, question: string): Promise<void> {
    const { document, selection } = editor;
    const conversation = await this.session.questions.about(viewOf(document), spanOf(document, selection));
    // The next file that is opened would replace a preview tab, and its thread with it.
    void vscode.commands.executeCommand("workbench.action.keepEditor");
    // A controller brings the Comments panel into the window, so there is none until it is needed.
    this.controller ??= Object.assign(vscode.comments.createCommentController("draftline", "Draftline"), {
      options: { prompt: "Ask a follow-up…", placeHolder: "Ask a follow-up" },
    });
    this.ask(conversation, question);
    this.all.push(
      new Thread(
        this.controller,
        editor,
        conversation.on("change", () => this.update()),
      ),
    );
    this.update();
  }

  dispose(): void {
    this.close(() => true);
    this.controller?.dispose();
    this.subscriptions.dispose();
  }

  /** Does not wait for the answer, since the editor keeps a question in its box until the command has ended. */
  private ask(conversation: Conversation, question: string): void {
    void conversation.ask(question).then(({ isByBaseModel }) => {
      if (!isByBaseModel || this.hasAdvised) return;
      this.hasAdvised = true;
      const text = "A completion model answered. An instruct model, chosen for the commands, answers questions better.";
      tell({ level: "info", text, remedies: ["manageModels"] });
    });
  }

  private async followUp({ thread: widget, text }: vscode.CommentReply): Promise<void> {
    const thread = this.all.find((each) => each.widget === widget);
    if (!thread || text.trim() === "") return;
    this.ask(thread.conversation, text.trim());
    // The reply box folds away and would leave the keyboard nowhere.
    await focusEditor();
    thread.revealLatestTurn();
  }

  private async copy(comment: vscode.Comment): Promise<void> {
    const [block] = this.all.flatMap((thread) => thread.codeIn(comment) ?? []);
    if (!block) return;
    await vscode.env.clipboard.writeText(block.code);
    vscode.window.setStatusBarMessage("The code is on the clipboard.", 3000);
    await focusEditor();
  }

  private async apply(comment: vscode.Comment): Promise<void> {
    const thread = this.all.find((each) => each.codeIn(comment));
    const block = thread?.codeIn(comment);
    if (!thread || !block) return;
    await focusEditor();
    this.reviews.show(thread.conversation.apply(block.turn, block.code), intoDocument(thread.document));
  }

  private close(isMeant: (thread: Thread) => boolean): void {
    for (const thread of this.all.filter(isMeant)) thread.dispose();
    this.all = this.all.filter((thread) => !isMeant(thread));
    this.update();
  }

  private inActiveFile(): Thread[] {
    return this.all.filter(({ document }) => document === vscode.window.activeTextEditor?.document);
  }

  private update(): void {
    this.setAnswering(this.inActiveFile().some(({ conversation }) => conversation.isRunning));
  }
}
