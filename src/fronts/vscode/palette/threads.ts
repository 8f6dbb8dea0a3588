// The window's conversations about code, and the commands on their threads.
import * as vscode from "vscode";
import type { Conversation } from "../../../ask/conversation";
import type { Session } from "../../../session/session";
import { contextKey } from "../contextKey";
import { focusEditor, spanOf, viewOf } from "../documents";
import { registerCommands, tell } from "../notice";
import { intoDocument } from "./apply";
import type { Reviews } from "./reviews";
import { Thread } from "./thread";

type CodeAddress = [thread: number, comment: number];

export class Threads {
  private all: Thread[] = [];
  private controller: vscode.CommentController | undefined;
  private hasAdvised = false;
  private readonly setAnswering = contextKey("isAnswering");
  private readonly subscriptions = vscode.Disposable.from(
    registerCommands({
      _followUp: ({ thread, text }: vscode.CommentReply) => text.trim() && this.ask(this.of(thread), text.trim()),
      _stopAnswer: (widget?: vscode.CommentThread) => {
        const meant = widget ? this.all.filter((thread) => thread.widget === widget) : this.inActiveFile();
        for (const { conversation } of meant) conversation.stop();
      },
      _closeThread: (widget: vscode.CommentThread) => this.close((thread) => thread.widget === widget),
      _copyCode: (address: CodeAddress) => this.withCode(address, copy),
      _applyCode: (address: CodeAddress) =>
        this.withCode(address, async (code, { conversation, document }) => {
          await focusEditor();
          this.reviews.show(conversation.apply(code), intoDocument(document));
        }),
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

  /** It does not wait, since the editor keeps a question in its box until its command has ended. */
  private ask(conversation: Conversation | undefined, question: string): void {
    void conversation?.ask(question).then(({ isByBaseModel }) => {
      if (!isByBaseModel || this.hasAdvised) return;
      this.hasAdvised = true;
      const text = "A completion model answered. An instruct model, chosen for the commands, answers questions better.";
      tell({ level: "info", text, remedies: ["manageModels"] });
    });
  }

  private of(widget: vscode.CommentThread): Conversation | undefined {
    return this.all.find((thread) => thread.widget === widget)?.conversation;
  }

  private async withCode(
    [id, index]: CodeAddress,
    use: (code: string, thread: Thread) => Promise<void>,
  ): Promise<void> {
    const thread = this.all.find((each) => each.id === id);
    const code = thread?.codeAt(index);
    if (thread && code !== undefined) await use(code, thread);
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

async function copy(code: string): Promise<void> {
  await vscode.env.clipboard.writeText(code);
  vscode.window.setStatusBarMessage("The code is on the clipboard.", 3000);
}
