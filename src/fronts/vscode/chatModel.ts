// Offers this computer's instruct model to other extensions. The API is stable from 1.104 on.
import * as vscode from "vscode";
import { continuation } from "../../protocol/continuation";
import { describeProblem, toProblemData } from "../../protocol/problem";
import type { Message } from "../../ask/questions";
import type { Session } from "../../session/session";
import { signalOf } from "./host";

/** Our typings are for the oldest editor that Draftline runs in, which lacks this API. */
interface ProviderApi {
  registerLanguageModelChatProvider?(vendor: string, provider: object): vscode.Disposable;
}

interface RequestMessage {
  readonly role: number;
  readonly content: readonly unknown[];
}

export function offerChatModel(session: Session): vscode.Disposable {
  const { questions } = session;
  const changes = new vscode.EventEmitter<void>();
  let listed: string | undefined;

  const registration = (vscode.lm as ProviderApi).registerLanguageModelChatProvider?.("draftline", {
    onDidChangeLanguageModelChatInformation: changes.event,

    async provideLanguageModelChatInformation() {
      const model = await questions.chatModel();
      const capabilities = { toolCalling: false, imageInput: false };
      return model ? [{ ...model, id: model.name, family: model.name, version: "1", capabilities }] : [];
    },

    async provideLanguageModelChatResponse(
      _model: unknown,
      sent: readonly RequestMessage[],
      _options: unknown,
      progress: vscode.Progress<vscode.LanguageModelTextPart>,
      token: vscode.CancellationToken,
    ) {
      const messages = sent.map(({ role, content }): Message => ({
        role: ROLES[role] ?? "system",
        text: textOf(content),
      }));
      let reported = "";
      const report = (text: string): void => {
        const news = continuation(reported, text);
        if (news === "") return;
        progress.report(new vscode.LanguageModelTextPart(news));
        reported = text;
      };
      await questions.reply(messages, signalOf(token), report).catch((error: unknown) => {
        if (!token.isCancellationRequested) withRemedy(error);
      });
    },

    provideTokenCount: (_model: unknown, text: string | RequestMessage) =>
      questions.countTokens(typeof text === "string" ? text : textOf(text.content)).catch(withRemedy),
  });

  session.on("status", () => {
    const { signature } = questions;
    if (listed !== undefined && signature !== listed) changes.fire();
    listed = signature;
  });
  return vscode.Disposable.from(changes, ...(registration ? [registration] : []));
}

/** A tool's result has parts of its own. Images and calls have no text. */
function textOf(parts: readonly unknown[]): string {
  const own = (part: unknown): string =>
    part instanceof vscode.LanguageModelToolResultPart
      ? textOf(part.content)
      : part instanceof vscode.LanguageModelTextPart
        ? part.value
        : "";
  return parts.map(own).join("");
}

function withRemedy(error: unknown): never {
  throw new Error(describeProblem(toProblemData(error)));
}

const ROLES: Record<number, Message["role"]> = { 1: "user", 2: "assistant" };
