// Whether a model may be asked about a document, and why the last request in each showed nothing.
import type { Router } from "../models/router";
import { EXPLANATIONS, STANDING, type Reason } from "./reasons";
import type { Caret, Document } from "../workspace/host";
import type { Privacy } from "../workspace/privacy/privacy";
import type { Settings } from "../workspace/settings";

export class Gate {
  /** Infinity for a pause with no end, and undefined while completions run. */
  pausedUntil: number | undefined;
  private readonly outcomes = new WeakMap<Document, { readonly reason?: Reason; readonly hasShownSince: boolean }>();

  constructor(
    private readonly privacy: Privacy,
    private readonly settings: Settings,
    private readonly router: Router,
  ) {}

  async refusal(caret: Caret, isExplicit: boolean): Promise<Reason | undefined> {
    const refusal = await this.userRefusal(caret, isExplicit);
    if (refusal) return refusal;
    const { answerFrom } = this.settings.of(caret.document);
    if (!isExplicit && answerFrom === "draft" && this.router.lacksDraft) return "no-draft";
    const { kind, canAnswer } = this.router.availability;
    if (canAnswer) return caret.selects;
    return kind === "off" ? "disabled" : kind === "connecting" ? "loading" : kind;
  }

  /** What holds whatever the models are doing. */
  async userRefusal({ document }: Caret, isExplicit: boolean): Promise<Reason | undefined> {
    const { obstacle } = document;
    if (obstacle === "pane") return obstacle;
    const { enabled, trigger } = this.settings.of(document);
    const exclusion = await this.privacy.exclusionOf(document);
    if (exclusion || !enabled) return exclusion ?? "disabled";
    if (this.pausedUntil !== undefined) return "paused";
    return !isExplicit && (obstacle || trigger === "manual") ? (obstacle ?? "manual") : undefined;
  }

  /** `reason` is undefined for a request that showed a suggestion. */
  record(document: Document, reason: Reason | undefined): void {
    if (reason && reason in STANDING) return;
    this.outcomes.set(document, { reason: reason ?? this.outcomes.get(document)?.reason, hasShownSince: !reason });
  }

  /** What holds at the caret comes first: in some of those cases the editor never asks at all. */
  async explain(caret: Caret | undefined): Promise<string> {
    if (!caret) return "No file is open.";
    const standing = await this.refusal(caret, true);
    if (standing) return EXPLANATIONS[standing];
    const { reason, hasShownSince } = this.outcomes.get(caret.document) ?? {};
    const last = reason && EXPLANATIONS[reason];
    const history = hasShownSince
      ? `The last request did show a suggestion.${last ? ` The last one that did not: ${last}` : ""}`
      : last;
    const unasked = await this.refusal(caret, false);
    return (
      [history, unasked && EXPLANATIONS[unasked]].filter(Boolean).join(" ") ||
      "No suggestion has been asked for in this file."
    );
  }
}
