// Offers the session's suggestions as ghost text.
import * as vscode from "vscode";
import type { Session } from "../../session/session";
import { contextKey } from "./contextKey";
import { caretIn, spanOf, viewOf, writableSchemes } from "./documents";
import { signalOf } from "./host";
import { registerCommands } from "./notice";
import { TypedListItem } from "./typedListItem";

export function offerCompletions(session: Session): vscode.Disposable {
  const { suggestions } = session;
  const setOffering = contextKey("isOffering");
  const typedItem = new TypedListItem();

  const provider: vscode.InlineCompletionItemProvider = {
    async provideInlineCompletionItems(document, position, { triggerKind, selectedCompletionInfo: item }, token) {
      const editor = vscode.window.activeTextEditor;
      const request = {
        document: viewOf(document),
        offset: document.offsetAt(position),
        selects: editor?.document === document ? caretIn(editor).selects : undefined,
        isExplicit: triggerKind === vscode.InlineCompletionTriggerKind.Invoke,
        listItem: item && { ...spanOf(document, item.range), text: item.text },
      };
      if (item) typedItem.select(document, item);
      const offered = (await suggestions.at(request, signalOf(token))).flatMap(({ suggestion }) => suggestion ?? []);
      if (offered.length > 0 && !item) typedItem.select(document, undefined);
      const command = { title: "Count the accepted suggestion", command: "_draftline.accepted" };
      return offered.flatMap(({ text, replaceAfter }) => {
        // With the list open, the editor shows only a text that starts with the list's item and has exactly its range.
        if (item) return new vscode.InlineCompletionItem(item.text + text, item.range, command);
        // The editor would move whole lines to the end of the line above, and hide them. Unanswered, it keeps what it shows.
        if (position.character === 0 && replaceAfter === 0 && text.endsWith("\n")) return [];
        return new vscode.InlineCompletionItem(
          text,
          new vscode.Range(position, position.translate(0, replaceAfter)),
          command,
        );
      });
    },
  };

  // A provider changes how the editor's own suggestions behave by merely being there, so it goes while we are off.
  let registered: { readonly schemes: string; readonly registration?: vscode.Disposable } | undefined;
  function register(): void {
    const schemes = session.isOffering ? writableSchemes() : [];
    if (schemes.join() === registered?.schemes) return;
    registered?.registration?.dispose();
    const selector = schemes.map((scheme) => ({ scheme }));
    const registration = session.isOffering
      ? vscode.languages.registerInlineCompletionItemProvider(selector, provider)
      : undefined;
    registered = { schemes: schemes.join(), registration };
    setOffering(session.isOffering);
  }

  register();
  session.on("status", register);
  // The editor gives Escape a meaning only once a suggestion shows, and tells nobody. While more may come, it is ours.
  suggestions.on("awaiting", contextKey("isAwaitingSuggestion"));
  // Asked again, the editor keeps what it shows as the first of the alternatives, so that has to go first.
  const commands = ["editor.action.inlineSuggest.hide", "editor.action.inlineSuggest.trigger"];
  const askAnew = (): void => void vscode.commands.executeCommand("runCommands", { commands });
  suggestions.on("askAgain", askAnew);
  return vscode.Disposable.from(
    registerCommands({
      _accepted: () => suggestions.acceptedWhole(),
      _dismiss: () => suggestions.dismiss(),
      tryHarder: askAnew,
    }),
    typedItem,
    new vscode.Disposable(() => void registered?.registration?.dispose()),
  );
}
