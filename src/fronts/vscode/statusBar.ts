// Draws the session's status in the status bar.
import * as vscode from "vscode";
import type { Session } from "../../session/session";
import type { Status } from "../../session/status";

export function showStatus(session: Session): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  Object.assign(item, { name: "Draftline", command: "draftline.showMenu" });

  function draw(): void {
    const { kind, isBusy, label, details } = session.status;
    const [icon, colour] = LOOKS[kind];
    item.text = `$(${isBusy ? "loading~spin" : icon}) ${label}`;
    item.backgroundColor = colour && new vscode.ThemeColor(`statusBarItem.${colour}Background`);
    const tooltip = new vscode.MarkdownString();
    for (const line of details) tooltip.appendText(line).appendMarkdown("\n\n");
    // `appendText` makes every space a non-breaking one, and a long line would then break inside a word.
    item.tooltip = new vscode.MarkdownString(tooltip.value.replaceAll("&nbsp;", " "));
  }

  session.on("status", draw);
  draw();
  item.show();
  return item;
}

const LOOKS: Record<Status["kind"], [icon: string, colour?: "warning" | "error"]> = {
  ready: ["zap"],
  unloaded: ["zap"],
  "on-server": ["cloud-upload"],
  "draft-only": ["warning", "warning"],
  loading: ["loading~spin"],
  connecting: ["loading~spin"],
  downloading: ["cloud-download"],
  "not-set-up": ["cloud-download"],
  off: ["circle-slash"],
  "off-here": ["circle-slash"],
  paused: ["debug-pause"],
  "engine-failed": ["error", "error"],
  "server-failed": ["error", "error"],
};
