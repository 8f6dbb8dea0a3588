// Where the editor's state rules a suggestion out, and the record of why the last request showed nothing.
import * as vscode from "vscode";
import { EXPLANATIONS, type Reason } from "../../features/completion/reasons";
import { canAnswer } from "../../protocol/supervisor";
import type { LocalEngine } from "../../backends/daemon/localEngine";
import { exclusionOf } from "./excluded";
import type { Pause } from "./pause";
import type { ServerControl } from "./server/serverControl";
import { isEnabled, isManualOnly } from "./settings";

export class Gate {
  private lastReason: Reason | undefined;
  private hasShownSince = false;

  constructor(
    private readonly service: LocalEngine,
    private readonly servers: ServerControl,
    private readonly pause: Pause,
  ) {}

  async refusal(document: vscode.TextDocument, isExplicit: boolean): Promise<Reason | undefined> {
    if (!writableSchemes().includes(document.uri.scheme) || isDiffOriginal(document)) return "pane";
    const exclusion = await exclusionOf(document.uri);
    if (exclusion) return exclusion;
    if (!isEnabled(document)) return "disabled";
    if (this.pause.until !== undefined) return "paused";
    if (!isExplicit && isManualOnly(document)) return "manual";
    const unable = this.whyNoModelAnswers();
    if (unable) return unable;
    const editor = vscode.window.activeTextEditor;
    if (editor?.document !== document) return undefined;
    if (editor.selections.length > 1) return "several-cursors";
    return editor.selection.isEmpty ? undefined : "selection";
  }

  /** Undefined for a request that showed a suggestion. */
  record(reason: Reason | undefined): void {
    if (reason === "unloaded") this.service.wake();
    this.lastReason = reason ?? this.lastReason;
    this.hasShownSince = reason === undefined;
  }

  /** What holds in the active editor comes first: in some of those cases the editor never asks us at all. */
  async explain(): Promise<string> {
    const document = vscode.window.activeTextEditor?.document;
    if (document && vscode.workspace.getConfiguration("editor", document).get("inlineSuggest.enabled") === false) {
      return "The editor's own inline suggestions are off (editor.inlineSuggest.enabled).";
    }
    const standing = document && (await this.refusal(document, false));
    if (standing) return EXPLANATIONS[standing];
    const last = this.lastReason && EXPLANATIONS[this.lastReason];
    if (!this.hasShownSince) return last ?? "No suggestion has been asked for yet.";
    return `The last request did show a suggestion.${last ? ` The last one that did not: ${last}` : ""}`;
  }

  private whyNoModelAnswers(): Reason | undefined {
    const { state, needsDownload } = this.service;
    const server = this.servers.state?.kind;
    if (canAnswer(state) || server === "ready") return undefined;
    if (state.kind === "asleep") return "unloaded";
    if (state.kind === "loading" || server === "connecting") return "loading";
    return server ? "server-failed" : needsDownload ? "not-set-up" : "engine-failed";
  }
}

/** Listed, since a catch-all would offer code in output panes, Git's old versions and the commit message box. */
export function writableSchemes(): string[] {
  const ofWorkspace = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  return [...new Set(["file", "untitled", "vscode-remote", "vscode-notebook-cell", ...ofWorkspace])];
}

function isDiffOriginal({ uri }: vscode.TextDocument): boolean {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputTextDiff && input.original.toString() === uri.toString();
}
