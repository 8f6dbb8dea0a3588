// What a request for a suggestion takes, and what comes of it.
import type { AnswerFrom, Completion, DecodeOptions, PromptSize, Role } from "../protocol/backend";
import type { ProblemData } from "../protocol/problem";
import type { Suggestion } from "../protocol/suggestion";
import type { Reason } from "./reasons";

export interface CompleterOptions extends DecodeOptions {
  readonly answerFrom: AnswerFrom;
  readonly latencyBudgetMs: number;
  /** When to settle for the text so far. The work goes on. */
  readonly deadlineMs?: number;
  /** Whether to warm the caches, check drafts and look ahead between requests. */
  readonly idleWork: boolean;
  readonly savesBattery?: boolean;
  readonly pinnedSize?: PromptSize;
  readonly layout: "anchored" | "classic";
}

export const DEFAULT_OPTIONS: CompleterOptions = {
  maxTokens: 96,
  stop: [],
  minConfidence: 0.5,
  speculation: "auto",
  answerFrom: "auto",
  latencyBudgetMs: 200,
  deadlineMs: deadlineFor(200),
  idleWork: true,
  layout: "anchored",
};

/** IntelliSense waits 750 ms for inline suggestions, and the editor needs some of that. A larger budget overrules it. */
export function deadlineFor(latencyBudgetMs: number): number {
  return Math.max(500, latencyBudgetMs * 1.5);
}

export type Answer = (
  { readonly suggestion: Suggestion } | { readonly suggestion?: undefined; readonly reason: Reason }
) & {
  readonly answeredBy?: Role;
  /** The run that this request waited for; absent if the cache answered. */
  readonly completion?: Completion;
  readonly problem?: ProblemData;
};

/** How long the cursor must stay in one place before it counts as resting. */
export const REST_MS = 200;
