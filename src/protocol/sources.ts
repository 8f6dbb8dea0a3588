// Requests whose texts name the files that they came from. Features make these, and only the exit turns them into a
// backend's requests.
import type {
  Completion,
  CompletionRequest,
  GenerationRequest,
  OnProgress,
  Passage,
  Prompt,
  WarmRequest,
} from "./backend";
import type { PastEdit, Revision, RevisionRequest } from "./revision";

export interface TextSource {
  readonly uri: string;
  /** The subject is the file that the user is working on. Context from other files has stricter rules. */
  readonly use: "subject" | "context";
}

export interface SourcedPassage extends Passage {
  readonly uri: string;
}

export interface SourcedPrompt extends Prompt {
  readonly uri: string;
  readonly context: readonly SourcedPassage[];
}

export type WithSourcedPrompt<Request extends WarmRequest> = Omit<Request, "prompt"> & {
  readonly prompt: SourcedPrompt;
};

export interface SourcedGeneration extends GenerationRequest {
  /** Another program does not say where its text came from. */
  readonly sources: readonly TextSource[] | "another-program";
}

export interface SourcedRevision extends RevisionRequest {
  /** The file that holds the region and the lines around it. */
  readonly source: TextSource;
  readonly edits: readonly (PastEdit & { readonly source: TextSource })[];
}

export interface CompletionExit {
  complete(
    request: WithSourcedPrompt<CompletionRequest>,
    signal: AbortSignal,
    onProgress?: OnProgress,
  ): Promise<Completion>;
  warm(request: WithSourcedPrompt<WarmRequest>, signal: AbortSignal): Promise<void>;
}

export interface RevisionExit {
  revise(request: SourcedRevision, signal: AbortSignal): Promise<Revision | undefined>;
}
