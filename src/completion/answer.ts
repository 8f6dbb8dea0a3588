// What a request for a suggestion takes, and what comes of it.
import type { AnswerFrom, Completion, DecodeOptions, PromptSize, Role } from "../protocol/backend";
import type { ProblemData } from "../protocol/problem";
import type { Suggestion } from "../protocol/suggestion";
import { DEFAULTS, type Values } from "../workspace/settings";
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

export function completerOptionsOf(settings: Values): CompleterOptions {
  const { speculation, answerFrom, latencyBudgetMs, minConfidence } = settings;
  return {
    maxTokens: 96,
    stop: [],
    minConfidence,
    speculation,
    answerFrom,
    latencyBudgetMs,
    // IntelliSense waits 750 ms for inline suggestions, of which the editor needs some. A larger budget moves the
    // deadline.
    deadlineMs: Math.max(500, latencyBudgetMs * 1.5),
    idleWork: true,
    savesBattery: settings.saveBattery,
    layout: "anchored",
  };
}

export const DEFAULT_OPTIONS = completerOptionsOf(DEFAULTS);

export type Answer = (
  { readonly suggestion: Suggestion } | { readonly suggestion?: undefined; readonly reason: Reason }
) & {
  readonly answeredBy?: Role;
  /** The run that this request waited for; absent if the cache answered. */
  readonly completion?: Completion;
  /** Set where the model was late, and the suggestion is its text so far or a line that a file already has. */
  readonly isStandIn?: true;
  readonly problem?: ProblemData;
};
