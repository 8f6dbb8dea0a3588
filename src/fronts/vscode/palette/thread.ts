// Draws a conversation as a comment thread under its code.
import * as vscode from "vscode";
import { drawTurn, type Conversation, type Turn } from "../../../ask/conversation";
import { linesOf } from "../documents";

export class Thread {
  private static count = 0;
  readonly id = ++Thread.count;
  readonly widget: vscode.CommentThread;
  readonly document: vscode.TextDocument;
  /** The editor redraws a comment that is a new object, and so loses the reader's place in it. */
  private readonly comments: vscode.Comment[] = [];
  private readonly codes: (string | undefined)[] = [];
  private drawing: NodeJS.Timeout | undefined;

  /** The first question has been asked: a thread that starts empty opens its whole reply box. */
  constructor(
    controller: vscode.CommentController,
    editor: vscode.TextEditor,
    readonly conversation: Conversation,
  ) {
    this.document = editor.document;
    const range = inView(editor, linesOf(editor.document, conversation.span));
    this.widget = controller.createCommentThread(editor.document.uri, range, this.commentsNow());
    this.widget.contextValue = "running";
    this.widget.label = "Draftline";
    this.widget.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    conversation.on("change", () => (this.drawing ??= setTimeout(() => this.draw(), DRAW_MS)));
  }

  codeAt(index: number): string | undefined {
    return this.codes[index];
  }

  dispose(): void {
    clearTimeout(this.drawing);
    this.conversation.close();
    this.widget.dispose();
  }

  private draw(): void {
    this.drawing = undefined;
    this.widget.comments = this.commentsNow();
    this.widget.contextValue = this.conversation.isRunning ? "running" : "idle";
  }

  private commentsNow(): vscode.Comment[] {
    const entries = this.conversation.turns.flatMap(entriesOf);
    for (const [index, { name, label, body, code, isFinished }] of entries.entries()) {
      this.codes[index] = code;
      const links = Object.entries(ACTIONS).map(
        ([title, command]) =>
          `[${title}](command:${command}?${encodeURIComponent(JSON.stringify([[this.id, index]]))})`,
      );
      // Only a code block, which the model's text cannot leave, is on a page that may run commands.
      const shown =
        code !== undefined && isFinished
          ? Object.assign(new vscode.MarkdownString(`${body.value}\n\n${links.join(" · ")}`), {
              isTrusted: { enabledCommands: Object.values(ACTIONS) },
            })
          : body;
      const comment = { author: { name }, label, body: shown, mode: vscode.CommentMode.Preview };
      this.comments[index] = Object.assign(this.comments[index] ?? {}, comment);
    }
    return this.comments.slice(0, entries.length);
  }
}

/** The thread opens under its range's last line, which must leave room for it on the screen. */
function inView(editor: vscode.TextEditor, code: vscode.Range): vscode.Range {
  const top = editor.visibleRanges[0]?.start.line ?? 0;
  const isHigh = ({ line }: vscode.Position): boolean => top <= line && line < top + HIGH_LINES;
  const { active } = editor.selection;
  const end = isHigh(code.end) || !code.contains(active) ? code.end : active;
  if (!isHigh(end)) editor.revealRange(new vscode.Range(end, end), vscode.TextEditorRevealType.AtTop);
  return code.with({ end });
}

interface Entry {
  readonly name: string;
  readonly label?: string;
  readonly body: vscode.MarkdownString;
  readonly code?: string;
  readonly isFinished?: boolean;
}

function entriesOf(turn: Turn): Entry[] {
  const { blocks, note } = drawTurn(turn);
  // `appendText` makes every space a non-breaking one, and a long line would then break inside a word.
  const question = new vscode.MarkdownString().appendText(turn.question).value.replaceAll("&nbsp;", " ");
  return [
    { name: "You", body: new vscode.MarkdownString(question) },
    ...(blocks.length > 0 ? blocks : [{ markdown: "…" }]).map(({ markdown, code }, i, all) => ({
      name: i === 0 ? "Draftline" : "",
      label: i === all.length - 1 ? note : undefined,
      body: new vscode.MarkdownString(markdown),
      code,
      isFinished: !turn.isRunning || i < all.length - 1,
    })),
  ];
}

const ACTIONS = { Copy: "_draftline.copyCode", Apply: "_draftline.applyCode" };
const HIGH_LINES = 15;
const DRAW_MS = 100;
