// One search for the next edit: what it may read, and when it may ask a model.
import { setTimeout as sleep } from "node:timers/promises";
import type { Reason } from "../completion/reasons";
import type { Diagnostic } from "./byModel";
import type { FileText } from "./history";
import type { Prediction, Situation, PredictionSource } from "./predictor";
import type { NextEditSilence } from "./silences";
import { describeProblem, toProblemData } from "../protocol/problem";
import type { RevisionExit } from "../protocol/sources";
import { inSlice } from "../time/slices";
import type { EditWatch } from "./editWatch";
import type { Gate } from "../completion/gate";
import type { Caret, Document, Host } from "../workspace/host";
import type { NextEditModel } from "../models/nextEditModel";
import type { Privacy } from "../workspace/privacy/privacy";
import type { Settings } from "../workspace/settings";

export interface SearchParts {
  readonly host: Host;
  readonly settings: Settings;
  readonly gate: Gate;
  readonly privacy: Privacy;
  readonly exit: RevisionExit;
  readonly model: NextEditModel;
  /** For the benchmark. */
  readonly tuning?: { readonly editSources?: readonly PredictionSource[]; readonly editPauseMs?: number };
}

/** Where the user's last edit ended. */
export interface Origin extends Caret {
  /** A shortened word will be typed anew, and a new line goes on. Nothing is looked for until a pause. */
  readonly isUnfinished: boolean;
  readonly isTaken: boolean;
}

export interface Call extends Pick<Situation, "isDismissed"> {
  readonly signal: AbortSignal;
  /** Nothing is sure, and the rest will take a while. */
  onPause(this: void): void;
}

export type Silence = NextEditSilence | Reason;

export class EditSearch {
  /** The URIs of documents whose edits may be examples in others. */
  private readonly shareable = new Set<string>();
  private oldProblems = { uri: "", at: -Infinity, messages: new Set<string>() };

  constructor(
    private readonly parts: SearchParts,
    private readonly watch: EditWatch,
  ) {}

  /** Edits that were made where next edits are ruled out are forgotten. */
  async refusal(document: Document): Promise<Silence | undefined> {
    const refusal = await this.ruleAgainst(document);
    if (refusal) this.watch.history.forget(document.uri);
    return refusal ?? (this.watch.fileOf(document) ? undefined : "too-large");
  }

  /** Rejects only if the signal fires. */
  async run(origin: Origin, { signal, onPause, isDismissed }: Call): Promise<Prediction | Silence> {
    const { host, settings, exit, model, tuning } = this.parts;
    const { document, offset } = origin;
    const { history } = this.watch;
    let paused: Promise<void> | undefined;
    const pause = (): Promise<void> => {
      onPause();
      return (paused ??= sleep(origin.isTaken ? 0 : (tuning?.editPauseMs ?? PAUSE_MS), undefined, { signal }));
    };
    // This comes before any wait that the signal ends, or an edit that is ruled out would stay in the history.
    const refusal = await this.refusal(document);
    if (refusal) return refusal;
    // The editor reports a document's first edit before it reports that the document is dirty. A reload leaves it clean.
    if (!document.isDirty) await sleep(DIRTY_MS, undefined, { signal });
    if (!document.isDirty) {
      history.forget(document.uri);
      return "not-yours";
    }
    if (origin.isUnfinished) await pause();
    const { predict, PREDICTION_SOURCES } = await import("./predictor");
    // One of them may have been excluded, or ignored by Git, since it was left.
    const others = [...this.shareable].filter((uri) => uri !== document.uri);
    for (const uri of others) if (!history.examples.some(({ place }) => place.uri === uri)) this.shareable.delete(uri);
    const withExamples = others.filter((uri) => this.shareable.has(uri));
    for (const uri of await this.parts.privacy.barredAsContext(withExamples)) this.shareable.delete(uri);
    signal.throwIfAborted();
    const here = this.watch.fileOf(document);
    if (!here) return "too-large";

    const { answerFrom, saveBattery, projectContext, nextEditModel } = settings.of(document);
    const mayShare = (uri: string): boolean => uri === here.uri || (projectContext && this.shareable.has(uri));
    const situation: Situation = {
      here,
      offset,
      examples: history.examples.filter(({ place }) => mayShare(place.uri)),
      sources: tuning?.editSources ?? (saveBattery ? ["example"] : PREDICTION_SOURCES),
      model: saveBattery ? { answerFrom: "draft" } : { answerFrom, model: model.fileFor(nextEditModel) },
      problems: this.freshProblems(origin, here.text),
      otherFiles: async () => (projectContext && (await this.review(document)) ? this.filesBeside(document) : []),
      isDismissed,
      pause,
    };
    try {
      return await predict(situation, exit, signal);
    } catch (error) {
      signal.throwIfAborted();
      const problem = toProblemData(error);
      if (situation.model.model && problem.code !== "engine-stopped") model.setAside(error);
      host.log("error", `Next edit: ${describeProblem(problem)}`);
      return "failed";
    }
  }

  /** Notes whether the document's edits may be examples elsewhere. */
  async review(document: Document): Promise<boolean> {
    this.shareable.delete(document.uri);
    // The user may have left before any search had looked at the rules.
    const isShareable = !(await this.refusal(document)) && (await this.parts.privacy.mayBeContext(document));
    if (isShareable) this.shareable.add(document.uri);
    return isShareable;
  }

  /** What is wrong at the first edit of a spell is not that spell's doing. */
  noteEdit(document: Document): void {
    const { uri, at, messages } = this.oldProblems;
    const goesOn = uri === document.uri && performance.now() - at < SPELL_MS;
    const known = goesOn ? messages : new Set(this.problemsIn(document).map(({ message }) => message));
    this.oldProblems = { uri: document.uri, at: performance.now(), messages: known };
  }

  /** The nearest first. The user's own line is often wrong only because it is unfinished. */
  freshProblems({ document, offset }: Caret, text: string): Diagnostic[] {
    const isOnOtherLine = (at: number): boolean =>
      text.slice(Math.min(at, offset), Math.max(at, offset)).includes("\n");
    return this.problemsIn(document)
      .filter((problem) => !this.oldProblems.messages.has(problem.message) && isOnOtherLine(problem.offset))
      .sort((a, b) => Math.abs(a.offset - offset) - Math.abs(b.offset - offset));
  }

  /** Examples need no model, so only the user's own choices and the privacy rules stand in the way. */
  private async ruleAgainst(document: Document): Promise<Silence | undefined> {
    const { settings, gate } = this.parts;
    return settings.of(document).nextEdits ? gate.userRefusal({ document, offset: 0 }, false) : "off";
  }

  private problemsIn(document: Document): Diagnostic[] {
    return this.parts.host.workspace.errorsIn?.(document) ?? [];
  }

  private async filesBeside(document: Document): Promise<FileText[]> {
    const { host, privacy } = this.parts;
    const read = async (uri: string): Promise<FileText | []> => {
      const other = await host.workspace.document?.(uri, MAX_OTHER_CHARS);
      return other && (await privacy.mayBeContext(other)) && !(await inSlice(() => this.ruleAgainst(other)))
        ? inSlice(() => ({ uri, path: other.path, languageId: other.languageId, text: other.slice(0) }))
        : [];
    };
    const uris = [...new Set(host.workspace.openUris?.())].filter((uri) => uri !== document.uri);
    return (await Promise.all(uris.slice(0, MAX_OTHER_FILES).map(read))).flat();
  }
}

const PAUSE_MS = 350;
const DIRTY_MS = 50;
const SPELL_MS = 15_000;
const MAX_OTHER_FILES = 12;
const MAX_OTHER_CHARS = 200_000;
