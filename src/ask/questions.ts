// Starts conversations about code, and answers those that other programs hold with the instruct model.
import { isDeepStrictEqual } from "node:util";
import type { Router } from "../models/router";
import { inTurns, MAX_ANSWER_TOKENS, refuseIfEndless, turnRequest, type Message } from "./request";
import { paragraphAround } from "../commands/scope";
import type { ModelFile } from "../protocol/engine";
import { badInput, problemFrom } from "../protocol/problem";
import type { Commands } from "../commands/commands";
import { Conversation } from "./conversation";
import type { ModelExit } from "../models/exit";
import type { Document, Edit, Span } from "../workspace/host";
import type { InstructModel } from "../models/instructModel";

export { EXPLAIN } from "./request";
export type { Message };

export interface ChatModel {
  readonly name: string;
  readonly maxInputTokens: number;
  readonly maxOutputTokens: number;
}

export class Questions {
  private readonly open = new Set<Conversation>();
  private readonly replying = new Map<AbortController, readonly Message[]>();
  private known: { readonly path: string; readonly promptTokens: Promise<number> } | undefined;

  constructor(
    private readonly model: InstructModel,
    private readonly commands: Commands,
    private readonly exit: ModelExit,
    private readonly router: Pick<Router, "promptTokensOf">,
  ) {}

  /** About the selection, or else the function or the paragraph around the cursor. Rejects if no model may read it. */
  async about(document: Document, selected: Span): Promise<Conversation> {
    const span = await this.commands.codeNear(document, selected);
    return this.aboutLines(document, span ?? paragraphAround(document.slice(0), selected));
  }

  async aboutLines(document: Document, span: Span): Promise<Conversation> {
    await this.commands.refuseIfBarred(document);
    refuseIfEndless(span.end - span.start);
    const conversation = new Conversation(document, span, this.model, this.commands);
    this.open.add(conversation.on("close", () => this.open.delete(conversation)));
    return conversation;
  }

  noteEdits(document: Document, edits: readonly Edit[]): void {
    for (const conversation of this.open) conversation.noteEdits(document, edits);
  }

  /** Undefined while this computer has no instruct model. It loads nothing, and never rejects. */
  async chatModel(): Promise<ChatModel | undefined> {
    const model = await this.model.localModel().catch(() => undefined);
    if (!model) return undefined;
    if (this.known?.path !== model.path)
      this.known = { path: model.path, promptTokens: this.router.promptTokensOf(model).catch(() => 0) };
    const maxInputTokens = await this.known.promptTokens;
    const maxOutputTokens = Math.min(MAX_ANSWER_TOKENS, Math.floor(maxInputTokens / 4));
    return maxInputTokens > 0 ? { name: model.name, maxInputTokens, maxOutputTokens } : undefined;
  }

  /** Changes whenever `chatModel` may have. */
  get signature(): string {
    return this.model.signature;
  }

  async countTokens(text: string): Promise<number> {
    refuseIfEndless(text.length);
    return this.exit.countTokens({ model: await this.required(), text });
  }

  /** `onText` gets all the text so far. */
  async reply(messages: readonly Message[], signal: AbortSignal, onText: (text: string) => void): Promise<void> {
    // Some editors pass on no cancel once an answer has begun. A conversation that has moved on is the only sign of it.
    for (const [abort, earlier] of this.replying)
      if (earlier.length < messages.length && isDeepStrictEqual(earlier, messages.slice(0, earlier.length)))
        abort.abort();
    const abort = new AbortController();
    this.replying.set(abort, messages);
    await this.write(messages, AbortSignal.any([signal, abort.signal]), onText).finally(() =>
      this.replying.delete(abort),
    );
  }

  private async write(
    messages: readonly Message[],
    signal: AbortSignal,
    onText: (text: string) => void,
  ): Promise<void> {
    await this.required();
    const options = await this.model.options();
    if (!options) return;
    const request = { ...turnRequest(inTurns(messages), options), sources: "another-program" } as const;
    const { text, problem } = await this.model.generate(request, signal, (progress) => onText(progress.text));
    onText(text);
    if (problem) throw problemFrom(problem);
  }

  private async required(): Promise<ModelFile> {
    const model = await this.model.localModel();
    if (model) return model;
    throw badInput("Draftline has no instruct model on this computer.", 'Choose one with "Draftline: Manage Models".');
  }
}
