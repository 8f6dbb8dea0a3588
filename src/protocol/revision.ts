// What is asked of a model about the next edit. All texts are whole lines, each ending in LF.
import type { AnswerFrom, Backend } from "./backend";
import type { CountRequest, ModelFile } from "./engine";

/** Only the local engine implements this, since a server does not give the probability of text it did not write. */
export interface EngineBackend extends Backend, Reviser {
  countTokens(this: void, request: CountRequest): Promise<number>;
}

export interface Reviser {
  /** Gives way to keystrokes. Undefined if it was cancelled, or the lines do not fit the model. */
  revise(this: void, request: RevisionRequest, signal: AbortSignal): Promise<Revision | undefined>;
}

export interface RevisionRequest {
  /** The oldest first. */
  readonly edits: readonly PastEdit[];
  readonly path: string;
  readonly above: string;
  /** The lines that may change. */
  readonly region: string;
  readonly below: string;
  /** The region as it was before the last edit, if that edit was inside the region. */
  readonly original?: string;
  /** An offset in the region. */
  readonly cursor?: number;
  /** What a compiler or a linter says of the region. */
  readonly problem?: string;
  /** A proposed new text for the region, which the model only weighs. Without it, the model writes its own. */
  readonly changed?: string;
  readonly answerFrom: AnswerFrom;
  /** A model that was trained for next edits, to use in place of the completion models. */
  readonly model?: ModelFile;
}

export interface PastEdit {
  readonly path: string;
  readonly above: string;
  readonly before: string;
  readonly after: string;
  readonly below: string;
}

export interface Revision {
  readonly text: string;
  /** For a proposed text: its log probability, minus the log probability of the unchanged region. */
  readonly logOdds?: number;
  readonly evaluatedTokens: number;
}
