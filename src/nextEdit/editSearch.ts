// One search for the next edit: which files it may read, and when it may ask a model.
import type { ModelExit } from "../models/exit";
import type { NextEditModel } from "../models/nextEditModel";
import { describeProblem, toProblemData } from "../protocol/problem";
import { sleep, type Clock } from "../time/clock";
import { inSlice } from "../time/slices";
import type { Caret, Document } from "../workspace/document";
import type { Gate, Refusal } from "../workspace/gate";
import type { Host } from "../workspace/host";
import type { Privacy } from "../workspace/privacy/privacy";
import type { Settings } from "../workspace/settings";
import type { EditWatch } from "./editWatch";
import type { FreshProblems } from "./freshProblems";
import type { FileText } from "./history";
import type { Prediction, PredictionSource, Situation } from "./predictor";
import type { NextEditSilence } from "./silences";

export interface SearchParts {
  readonly host: Host;
  readonly settings: Settings;
  readonly gate: Gate;
  readonly privacy: Privacy;
  readonly exit: ModelExit;
  readonly nextEditModel: NextEditModel;
  readonly clock: Clock;
  /** For the benchmark. */
  readonly tuning?: { readonly editSources?: readonly PredictionSource[]; readonly editPauseMs?: number };
}

/** Where the user's last edit ended. */
export interface Origin extends Caret {
  readonly editedAt: number;
  /**
   * Whether the user has just deleted text or is writing a new line. More keys will follow, so the search waits for a
   * pause.
   */
  readonly isUnfinished: boolean;
  /** Whether the edit was itself a next edit, after which the user is waiting for the following one. */
  readonly isNextEdit: boolean;
}

export interface SearchCall extends Pick<Situation, "isDismissed"> {
  /** The keystroke's signal. */
  readonly signal: AbortSignal;
  /** Called when no edit is sure, and the rest of the search will take a while. */
  onPause(this: void): void;
}

export type Silence = NextEditSilence | Refusal;

export class EditSearch {
  /** The URIs of documents whose edits may be examples in others. */
  private readonly shareable = new Set<string>();

  constructor(
    private readonly parts: SearchParts,
    private readonly watch: EditWatch,
    private readonly problems: FreshProblems,
  ) {}

  /**
   * Why there can be no next edit in the document. If a setting or rule forbids them, the document's edits are
   * forgotten.
   */
  async refusal(document: Document): Promise<Silence | undefined> {
    const refusal = await this.ruleAgainst(document);
    if (refusal) this.watch.history.forget(document.uri);
    return refusal ?? (this.watch.fileOf(document) ? undefined : "too-large");
  }

  /** Rejects only if the signal fires. */
  async run(origin: Origin, { signal, onPause, isDismissed }: SearchCall): Promise<Prediction | Silence> {
    const { host, settings, exit, nextEditModel, clock, tuning } = this.parts;
    const { document, offset } = origin;
    const { history } = this.watch;
    const pause = async (): Promise<void> => {
      onPause();
      const leftMs = origin.isNextEdit ? 0 : origin.editedAt + (tuning?.editPauseMs ?? PAUSE_MS) - clock.now();
      if (leftMs > 0) await sleep(clock, leftMs, signal);
      signal.throwIfAborted();
    };
    // Checked before any wait that the signal can end, or an edit that is ruled out would stay in the history.
    const refusal = await this.refusal(document);
    if (refusal) return refusal;
    // The editor reports a document's first edit before it marks the document dirty. A reload leaves it clean.
    if (!document.isDirty) await sleep(clock, DIRTY_MS, signal);
    signal.throwIfAborted();
    if (!document.isDirty) {
      history.forget(document.uri);
      return "not-yours";
    }
    if (origin.isUnfinished) await pause();
    // Loaded on demand, to keep activation short.
    predictor ??= import("./predictor");
    const { predict, PREDICTION_SOURCES } = await predictor;
    await this.dropUnshareable(document);
    signal.throwIfAborted();
    const here = this.watch.fileOf(document);
    if (!here) return "too-large";

    const values = settings.of(document);
    const { saveBattery, projectContext } = values;
    const mayShare = (uri: string): boolean => uri === here.uri || (projectContext && this.shareable.has(uri));
    const situation: Situation = {
      here,
      offset,
      examples: history.examples.filter(({ place }) => mayShare(place.uri)),
      sources: tuning?.editSources ?? (saveBattery ? ["example"] : PREDICTION_SOURCES),
      model: saveBattery
        ? { answerFrom: "draft" }
        : { answerFrom: values.answerFrom, model: nextEditModel.fileFor(values.nextEditModel) },
      problems: this.problems.around(origin, here.text),
      otherFiles: async () => (projectContext && (await this.review(document)) ? this.filesBeside(document) : []),
      isDismissed,
      pause,
    };
    try {
      return await predict(situation, exit, signal);
    } catch (error) {
      signal.throwIfAborted();
      const problem = toProblemData(error);
      if (situation.model.model && problem.code !== "engine-stopped") nextEditModel.setAside(error);
      host.log("error", `Next edit: ${describeProblem(problem)}`);
      return "failed";
    }
  }

  /** Notes whether the document's edits may be examples elsewhere. */
  async review(document: Document): Promise<boolean> {
    this.shareable.delete(document.uri);
    // The user may have left the document before any search checked it against the rules.
    const isShareable = !(await this.refusal(document)) && (await this.parts.privacy.mayBeContext(document));
    if (isShareable) this.shareable.add(document.uri);
    return isShareable;
  }

  /** A file may have lost its last example, or have come to be ignored by Git, since the user left it. */
  private async dropUnshareable(current: Document): Promise<void> {
    const withExamples = new Set(this.watch.history.examples.map(({ place }) => place.uri));
    const others = [...this.shareable].filter((uri) => uri !== current.uri);
    const barred = await this.parts.privacy.barredAsContext(others.filter((uri) => withExamples.has(uri)));
    for (const uri of others) if (!withExamples.has(uri) || barred.has(uri)) this.shareable.delete(uri);
  }

  /** Examples need no model, so only the user's own choices and the privacy rules stand in the way. */
  private async ruleAgainst(document: Document): Promise<Silence | undefined> {
    const { settings, gate } = this.parts;
    return settings.of(document).nextEdits ? gate.refusal(document, false) : "off";
  }

  private async filesBeside(document: Document): Promise<FileText[]> {
    const { host, privacy } = this.parts;
    const read = async (uri: string): Promise<FileText | []> => {
      const other = await host.workspace.document?.(uri, MAX_OTHER_CHARS);
      if (!other || !(await privacy.mayBeContext(other)) || (await inSlice(() => this.ruleAgainst(other)))) return [];
      return inSlice(() => ({ uri, path: other.path, languageId: other.languageId, text: other.slice(0) }));
    };
    const uris = [...new Set(host.workspace.openUris?.())].filter((uri) => uri !== document.uri);
    return (await Promise.all(uris.slice(0, MAX_OTHER_FILES).map(read))).flat();
  }
}

let predictor: Promise<typeof import("./predictor")> | undefined;

const PAUSE_MS = 350;
const DIRTY_MS = 50;
const MAX_OTHER_FILES = 12;
const MAX_OTHER_CHARS = 200_000;
