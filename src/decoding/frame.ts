// A frame is the part of a document that a prompt shows. It holds still while the user types, so that the cache does.
import type { Passage, Prompt, PromptSize } from "../protocol/backend";
import { layOut } from "../text/layout";
import { moveWindow } from "../text/promptEdges";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";

export interface Frame {
  /** Its passages come from that owner's project, so no other may be answered from it. */
  readonly owner?: string;
  readonly path: string;
  readonly size: PromptSize;
  /** The passages that fit. */
  readonly context: readonly Passage[];
  /** The end of the prompt's `before`. */
  readonly window: string;
}

export function newFrame(prompt: Prompt, size: PromptSize, encoder: PromptEncoder): Frame {
  const window = encoder.lastLines(prompt.before, size.prefixTokens);
  return { path: prompt.path, size, context: fitContext(prompt.context, size.contextTokens, encoder), window };
}

/** The same frame with its window running to a new anchor; undefined if the window's start is no longer there. */
export function moveFrame(frame: Frame, { path, before }: Prompt): Frame | undefined {
  const window = frame.path === path ? moveWindow(frame.window, before) : undefined;
  return window === undefined ? undefined : { ...frame, window };
}

export function encodeFrame(frame: Frame, prompt: Prompt, encoder: PromptEncoder): HealedPrompt {
  const suffix = encoder.layout.fillsInMiddle ? encoder.firstLines(prompt.suffix, frame.size.suffixTokens) : "";
  return encoder.encode(layOut({ ...prompt, context: frame.context, before: frame.window, suffix }, encoder.layout));
}

export function fitContext(context: readonly Passage[], budgetTokens: number, encoder: PromptEncoder): Passage[] {
  const fitted: Passage[] = [];
  let left = budgetTokens;
  for (const { path, text } of context) {
    if (left < MIN_PASSAGE_TOKENS) break;
    const kept = encoder.firstLines(text, left).trimEnd();
    fitted.push({ path, text: kept });
    // Each line may gain a comment sign.
    left -= encoder.count(kept) + encoder.count(path) + kept.split("\n").length + 4;
  }
  return fitted;
}

const MIN_PASSAGE_TOKENS = 24;
