// Other completion extensions. The editor shows only one suggestion, so the user could not tell whose suggestion it is.
import * as vscode from "vscode";

interface Rival {
  readonly id: string;
  readonly name: string;
  /** A setting, and the value of it that turns the extension's completions off. */
  readonly offWhen?: readonly (readonly [setting: string, value: unknown])[];
}

export function enabledRivals(): Rival[] {
  const settings = vscode.workspace.getConfiguration();
  const isOff = ({ offWhen = [] }: Rival): boolean =>
    offWhen.some(([setting, value]) => settings.get(setting) === value);
  return RIVALS.filter((rival) => vscode.extensions.getExtension(rival.id) && !isOff(rival));
}

export async function mentionRivalOnce(memory: vscode.Memento): Promise<void> {
  const mentioned = memory.get<string[]>(MENTIONED_KEY, []);
  const rival = enabledRivals().find(({ name }) => !mentioned.includes(name));
  if (!rival) return;
  void memory.update(MENTIONED_KEY, [...mentioned, rival.name]);
  const text = `${rival.name} also offers inline suggestions, and competes with Draftline for Tab. Consider turning one of them off.`;
  if (await vscode.window.showInformationMessage(text, "Show Extension"))
    await vscode.commands.executeCommand("extension.open", rival.id);
}

const MENTIONED_KEY = "mentionedRivals.v1";
const COPILOT_OFF = [
  ["github.copilot.enable.*", false],
  ["chat.disableAIFeatures", true],
] as const;

const RIVALS: readonly Rival[] = [
  { id: "GitHub.copilot", name: "GitHub Copilot", offWhen: COPILOT_OFF },
  { id: "GitHub.copilot-chat", name: "GitHub Copilot", offWhen: COPILOT_OFF },
  { id: "Continue.continue", name: "Continue", offWhen: [["continue.enableTabAutocomplete", false]] },
  { id: "ggml-org.llama-vscode", name: "llama.vscode", offWhen: [["llama-vscode.enabled", false]] },
  { id: "TabbyML.vscode-tabby", name: "Tabby" },
  { id: "Codeium.codeium", name: "Windsurf" },
  { id: "Supermaven.supermaven", name: "Supermaven" },
  { id: "TabNine.tabnine-vscode", name: "Tabnine" },
  { id: "sourcegraph.cody-ai", name: "Cody", offWhen: [["cody.suggestions.mode", "off"]] },
  { id: "rjmacarthy.twinny", name: "Twinny", offWhen: [["twinny.enabled", false]] },
  { id: "AmazonWebServices.amazon-q-vscode", name: "Amazon Q" },
];
