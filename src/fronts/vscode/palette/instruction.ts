// Asks for an instruction, and offers this window's recent instructions again. They are never stored.
import * as vscode from "vscode";
import { plainLabel } from "../notice";

export class Instructions {
  private recent: string[] = [];

  /** Undefined if the user leaves the box. */
  ask(title: string, placeholder: string): Promise<string | undefined> {
    const box = vscode.window.createQuickPick<vscode.QuickPickItem & { text: string }>();
    const itemOf = (text: string): (typeof box.items)[number] => ({ text, label: plainLabel(text) });
    const matching = (typed: string): string[] =>
      this.recent.filter((text) => text !== typed && text.toLowerCase().includes(typed.toLowerCase()));
    const offer = (typed: string): void => {
      const own = typed === "" ? [] : [{ ...itemOf(typed), alwaysShow: true }];
      box.items = [...own, ...matching(typed).map(itemOf)];
    };
    Object.assign(box, { title, placeholder });
    offer("");
    box.onDidChangeValue((value) => offer(value.trim()));
    box.show();
    return new Promise((resolve) => {
      box.onDidAccept(() => {
        const typed = box.value.trim();
        // The list can lag behind fast typing, and then its selected item belongs to an earlier state of the box.
        const text = matching(typed).find((recent) => recent === box.selectedItems[0]?.text) ?? typed;
        if (text === "") return;
        this.recent = [text, ...this.recent.filter((other) => other !== text)].slice(0, MAX_RECENT);
        resolve(text);
        box.hide();
      });
      box.onDidHide(() => {
        resolve(undefined);
        box.dispose();
      });
    });
  }
}

const MAX_RECENT = 12;
