// A backend whose only model is the draft, and so calls it the target. This gives its answers their true name.
import type { Backend, Completion, CompletionRequest, GenerationRequest, OnProgress, WarmRequest } from "./backend";

export class DraftAlone implements Backend {
  constructor(private readonly backend: Backend) {}

  async complete(request: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const completion = await this.backend.complete({ ...request, answerFrom: "draft" }, signal, (progress) =>
      onProgress?.({ ...progress, answeredBy: "draft" }),
    );
    const { target, draft } = completion.prefilledTokens;
    return { ...completion, answeredBy: "draft", prefilledTokens: { target: 0, draft: target + draft } };
  }

  generate(request: GenerationRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    return this.backend.generate(request, signal, onProgress);
  }

  warm(request: WarmRequest, signal: AbortSignal): Promise<void> {
    return this.backend.warm({ ...request, answerFrom: "draft" }, signal);
  }
}
