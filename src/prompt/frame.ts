// A frame is the part of a document that a prompt shows. It holds still during typing, so the KV cache stays valid.
import type { Passage, Prompt, PromptSize } from "../protocol/backend";
import { fillsInMiddle, layOut, type Layout, type Part } from "./layout";
import { firstLines, lastLines, MAX_CHARS_PER_TOKEN, type Ruler } from "./ruler";
import type { TokenRange } from "./size";

export interface Frame {
  /** The passages come from this owner's project, so the frame must not be reused for another owner. */
  readonly owner?: string;
  readonly path: string;
  readonly size: PromptSize;
  /** The passages that fit. */
  readonly context: readonly Passage[];
  /** The end of the prompt's `before`. */
  readonly window: string;
}

export function newFrame(prompt: Prompt, size: PromptSize, ruler: Ruler): Frame {
  const window = lastLines(prompt.before, size.prefixTokens, ruler);
  return { path: prompt.path, size, context: fitContext(prompt.context, size.contextTokens, ruler), window };
}

/** Runs the frame's window on to a new anchor. Undefined if the window's start is gone or its length out of range. */
export function moveFrame(
  frame: Frame,
  { path, before }: Prompt,
  { min, max }: TokenRange,
  ruler: Ruler,
): Frame | undefined {
  const window = frame.path === path ? moveWindow(frame.window, before) : undefined;
  if (window === undefined || window.length > max * MAX_CHARS_PER_TOKEN) return undefined;
  const tokens = ruler.count(window);
  return (tokens >= min || window === before) && tokens <= max ? { ...frame, window } : undefined;
}

export function partsOf(frame: Frame, prompt: Prompt, layout: Layout, ruler: Ruler): Part[] {
  const suffix = fillsInMiddle(layout) ? firstLines(prompt.suffix, frame.size.suffixTokens, ruler) : "";
  return layOut({ ...prompt, context: frame.context, before: frame.window, suffix }, layout);
}

export function fitContext(context: readonly Passage[], budgetTokens: number, ruler: Ruler): Passage[] {
  const fitted: Passage[] = [];
  let left = budgetTokens;
  for (const { path, text } of context) {
    if (left < MIN_PASSAGE_TOKENS) break;
    const kept = firstLines(text, left, ruler).trimEnd();
    fitted.push({ path, text: kept });
    // Each line may gain a comment sign.
    left -= ruler.count(kept) + ruler.count(path) + kept.split("\n").length + 4;
  }
  return fitted;
}

function moveWindow(window: string, before: string): string | undefined {
  if (window !== "" && before.endsWith(window)) return window;
  const whole = window === "" ? 0 : before.lastIndexOf(window);
  const start = whole >= 0 ? whole : before.indexOf(window.slice(0, OPENING_CHARS));
  return start < 0 ? undefined : before.slice(start);
}

const MIN_PASSAGE_TOKENS = 24;
/** Enough of a window's start to find it again. */
const OPENING_CHARS = 120;
