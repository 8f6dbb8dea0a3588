// The user's consent to plain HTTP, and the server's key. Each belongs to one origin, so neither follows a changed address.
import * as vscode from "vscode";
import { badInput, Problem } from "../../../protocol/problem";
import { isUnprotected, parseServerAddress } from "../../../backends/remote/address";
import { readServerChoice } from "../settings";

export class ServerTrust {
  /** Each origin is asked about once in a window's life, whatever the answer. */
  private readonly questions = new Map<string, Promise<void>>();

  constructor(private readonly context: Pick<vscode.ExtensionContext, "globalState" | "secrets">) {}

  async requireConsent(address: URL, asksAgain: boolean): Promise<void> {
    const { origin, host } = address;
    if (!isUnprotected(address) || this.allowed().includes(origin)) return;
    if (asksAgain || (vscode.window.state.focused && !this.questions.has(origin)))
      this.questions.set(origin, this.ask(address));
    await this.questions.get(origin);
    if (this.allowed().includes(origin)) return;
    throw new Problem(`Nothing is sent to ${host}, since you have not agreed to plain HTTP.`, {
      code: "consent-needed",
      remedy: 'Use an https:// address, or run "Draftline: Restart Engine" to be asked again.',
    });
  }

  keyFor({ origin }: URL): Thenable<string | undefined> {
    return this.context.secrets.get(KEY_PREFIX + origin);
  }

  async askForKey(): Promise<void> {
    const { url } = readServerChoice();
    if (url === "") throw badInput("No server is set, and a key belongs to one.", "Set draftline.server.url first.");
    const { origin } = parseServerAddress(url);
    const prompt =
      "It is kept in the editor's secret storage, and sent to this server alone. Leave it empty to delete it.";
    const key = (
      await vscode.window.showInputBox({ title: `Key for ${origin}`, prompt, password: true, ignoreFocusOut: true })
    )?.trim();
    if (key) await this.context.secrets.store(KEY_PREFIX + origin, key);
    else if (key === "") await this.context.secrets.delete(KEY_PREFIX + origin);
  }

  private async ask({ origin, host }: URL): Promise<void> {
    const detail = "The connection is not encrypted, so anyone on the network between can read your code and the key.";
    if (
      await vscode.window.showWarningMessage(
        `Send your code to ${host} over plain HTTP?`,
        { modal: true, detail },
        "Allow",
      )
    )
      await this.context.globalState.update(CONSENT_KEY, [...this.allowed(), origin]);
  }

  private allowed(): string[] {
    return this.context.globalState.get<string[]>(CONSENT_KEY, []);
  }
}

const CONSENT_KEY = "plainHttpOrigins.v1";
const KEY_PREFIX = "serverKey.v1 ";
