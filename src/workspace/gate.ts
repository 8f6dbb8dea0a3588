// The user's own reasons for offering nothing in a document: the settings, the privacy rules and a pause.
import { EventEmitter } from "node:events";
import type { Clock, Timer } from "../time/clock";
import type { Document } from "./document";
import type { Host } from "./host";
import { EXCLUSIONS } from "./privacy/exclusions";
import type { Privacy } from "./privacy/privacy";
import type { Settings } from "./settings";

export type Refusal = keyof typeof REFUSALS;

export const REFUSALS = {
  ...EXCLUSIONS,
  disabled: "Completions are turned off for this language or workspace (draftline.enabled).",
  paused: "Completions are paused. Resume them from the status bar.",
  manual: 'Suggestions appear only on request (draftline.trigger). Run "Try Harder".',
  "editor-off": "The editor's own inline suggestions are off (editor.inlineSuggest.enabled).",
  pane: "This pane is not a place to write code.",
};

export class Gate extends EventEmitter<{ pauseChanged: [] }> {
  /** When the pause ends, as a date. Infinity for a pause with no end, and undefined while completions run. */
  pausedUntil: number | undefined;
  private resuming: Timer | undefined;

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly privacy: Privacy,
    private readonly clock: Clock,
  ) {
    super();
    this.pauseUntil(host.windowMemory?.get(SNOOZE_KEY) ?? 0);
  }

  /** Undefined if nothing of the user's stands in the way. An explicit request overrules "manual" and "editor-off". */
  async refusal(document: Document, isExplicit: boolean): Promise<Refusal | undefined> {
    const { obstacle } = document;
    if (obstacle === "pane") return obstacle;
    const exclusion = await this.privacy.exclusionOf(document);
    if (exclusion) return exclusion;
    const { enabled, trigger } = this.settings.of(document);
    if (!enabled) return "disabled";
    if (this.pausedUntil !== undefined) return "paused";
    if (isExplicit) return undefined;
    return obstacle ?? (trigger === "manual" ? "manual" : undefined);
  }

  /** Zero minutes ends the pause. A pause with an end is a snooze, and outlasts a reload of the window. */
  pause(minutes = Infinity): void {
    this.pauseUntil(minutes > 0 ? this.clock.date() + minutes * 60_000 : 0);
    this.host.windowMemory?.set(SNOOZE_KEY, Number.isFinite(this.pausedUntil) ? this.pausedUntil : undefined);
    this.emit("pauseChanged");
  }

  dispose(): void {
    this.resuming?.cancel();
  }

  private pauseUntil(date: number): void {
    const leftMs = date - this.clock.date();
    this.resuming?.cancel();
    this.pausedUntil = leftMs > 0 ? date : undefined;
    if (leftMs > 0 && Number.isFinite(leftMs)) this.resuming = this.clock.after(leftMs, () => this.pause(0));
  }
}

const SNOOZE_KEY = "snoozedUntil.v1";
