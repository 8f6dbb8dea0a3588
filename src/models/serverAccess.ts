// The user's consent to plain HTTP, and the server's key. Each belongs to one origin, so neither follows a new address.
import { isUnprotected, parseServerAddress, type ServerSettings } from "../backends/remote/address";
import { badInput, Problem } from "../protocol/problem";
import type { Host } from "../workspace/host";
import type { Settings } from "../workspace/settings";

export { isThisComputer } from "../backends/remote/address";

export class ServerAccess {
  /** Each origin is asked about once in a session, whatever the answer. */
  private readonly questions = new Map<string, Promise<void>>();

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
  ) {}

  /** Rejects if nothing may be sent to the server. `asksAgain` repeats a question that the user has turned down. */
  async open(asksAgain: boolean): Promise<ServerSettings> {
    const { "server.url": url, "server.model": model, "server.layout": layout } = this.settings.of();
    const address = parseServerAddress(url);
    if (isUnprotected(address)) await this.requireConsent(address, asksAgain);
    return { address, model, layout, key: await this.host.secrets.get(KEY_PREFIX + address.origin) };
  }

  /** An empty address goes back to this computer's models. */
  async setAddress(url: string): Promise<void> {
    if (url.trim() !== "") parseServerAddress(url);
    await this.settings.write("server.url", url.trim());
  }

  /** `ask` gets the server's origin. An empty key deletes the stored one. */
  async setKey(ask: (origin: string) => PromiseLike<string | undefined>): Promise<void> {
    const url = this.settings.of()["server.url"];
    if (url === "")
      throw badInput("No server is set, and a key belongs to one.", 'Run "Draftline: Connect to a Server" first.');
    const { origin } = parseServerAddress(url);
    const key = (await ask(origin))?.trim();
    if (key !== undefined) await this.host.secrets.set(KEY_PREFIX + origin, key || undefined);
  }

  private async requireConsent(address: URL, asksAgain: boolean): Promise<void> {
    const { origin, host } = address;
    if ((await this.allowed()).includes(origin)) return;
    if (asksAgain || (this.host.hasFocus() && !this.questions.has(origin)))
      this.questions.set(origin, this.ask(address));
    await this.questions.get(origin);
    if ((await this.allowed()).includes(origin)) return;
    throw new Problem(`Nothing is sent to ${host}, since you have not agreed to plain HTTP.`, {
      code: "consent-needed",
      remedy: 'Use an https:// address, or run "Draftline: Restart Engine" to be asked again.',
    });
  }

  private async ask({ origin, host }: URL): Promise<void> {
    const text = `Send your code to ${host} over plain HTTP?`;
    const detail = "The connection is not encrypted, so anyone on the network between can read your code and the key.";
    if (await this.host.ask({ text, detail, level: "warn", choices: ["Allow"], consentTo: "plain-http" }))
      await this.host.memory.set(CONSENT_KEY, [...(await this.allowed()), origin]);
  }

  private async allowed(): Promise<string[]> {
    return (await this.host.memory.get(CONSENT_KEY)) ?? [];
  }
}

const CONSENT_KEY = "plainHttpOrigins.v1";
const KEY_PREFIX = "serverKey.v1 ";
