// What is asked of a model about the next edit. All texts are whole lines, each ending in LF.
import type { AnswerFrom, Backend } from "./backend";
import type { CountRequest, ModelFile } from "./engine";

/** Only the engine on this computer is one: a server does not give the probability of a text that it did not write. */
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
  /** The region before the last edit, if that lay in it. */
  readonly original?: string;
  /** An offset in the region. */
  readonly cursor?: number;
  /** What a compiler or a linter says of the region. */
  readonly problem?: string;
  /** The region as someone proposes it. Without it, the model writes its own. */
  readonly changed?: string;
  readonly answerFrom: AnswerFrom;
  /** One that was trained for next edits, in place of the completion models. */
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
  /** For a proposed text: the logarithm of its probability, less that of the region as it is. */
  readonly logOdds?: number;
  readonly evaluatedTokens: number;
}
