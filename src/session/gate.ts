// Whether a model may be asked about a document, and why the last request in each showed nothing.
import type { Router } from "../backends/router";
import { EXPLANATIONS, STANDING, type Reason } from "../features/completion/reasons";
import { exclusionIn, mayBeContext, type Exclusion, type Workspace } from "../features/privacy/exclusions";
import { repositoriesAround } from "../features/privacy/repository";
import { diskFiles } from "../storage/diskFiles";
import type { Caret, Document, HostWorkspace } from "./host";
import type { Settings } from "./settings";

export class Gate {
  /** Infinity for a pause with no end, and undefined while completions run. */
  pausedUntil: number | undefined;
  private readonly outcomes = new WeakMap<Document, { readonly reason?: Reason; readonly hasShownSince: boolean }>();
  private readonly secretVersions = new WeakMap<Document, number>();

  constructor(
    private readonly workspace: HostWorkspace,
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
    const exclusion = await this.exclusionOf(document);
    if (exclusion || !enabled) return exclusion ?? "disabled";
    if (this.pausedUntil !== undefined) return "paused";
    return !isExplicit && (obstacle || trigger === "manual") ? (obstacle ?? "manual") : undefined;
  }

  async exclusionOf(document: Document): Promise<Exclusion | undefined> {
    const exclusion = await this.exclusionAt(document.uri);
    const { secretVersions } = this;
    // A link may have been removed or pointed elsewhere, while the editor still holds the text that it led to.
    if (exclusion === "secret") secretVersions.set(document, document.version);
    else if (!document.isDirty && secretVersions.get(document) !== document.version) secretVersions.delete(document);
    return secretVersions.has(document) ? "secret" : exclusion;
  }

  async exclusionAt(uri: string): Promise<Exclusion | undefined> {
    return exclusionIn(...(await this.locate(uri)));
  }

  async mayBeContext(document: Document): Promise<boolean> {
    return !(await this.exclusionOf(document)) && mayBeContext(...(await this.locate(document.uri)));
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

  /** With no workspace, a file's project is the Git repository around it. */
  private async locate(uri: string): Promise<[Workspace, string]> {
    const whereabouts = this.workspace.whereabouts(uri);
    const { path, files = diskFiles } = whereabouts;
    const rootOf = async (each: string): Promise<string[]> =>
      (await repositoriesAround(each, files)).slice(0, 1).map(({ root }) => root);
    const folders = whereabouts.folders ?? (await Promise.all(((await files.trail(path)) ?? []).map(rootOf))).flat();
    return [{ ...whereabouts, files, folders }, path];
  }
}
