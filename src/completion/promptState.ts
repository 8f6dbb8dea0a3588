// One state of a document with its prompt, and what a model's text amounts to there.
import type { Role } from "../protocol/backend";
import type { SourcedPassage, SourcedPrompt } from "../protocol/sources";
import type { ModelText, Suggestion } from "../protocol/suggestion";
import { offerOf } from "../text/offer";
import { polish } from "../text/polish";
import { anchorAt, classicAnchorAt, splitAt, withLf, type Anchor, type PromptText, type Snapshot } from "./anchor";
import type { Answer, CompleterOptions } from "./answer";

/** A state of the document: an anchor, and what has been typed since. */
export interface AnchoredText {
  readonly anchor: Anchor;
  readonly typed: string;
}

/** A model's text, with the state of the document at which the text began. */
export interface CachedAnswer extends AnchoredText, ModelText {
  readonly answeredBy: Role;
  readonly implausible?: boolean;
}

export interface PromptState extends AnchoredText {
  readonly snapshot: Snapshot;
  readonly prompt: SourcedPrompt;
  readonly options: CompleterOptions;
}

/** Keeps the last anchor if the document still agrees with it. */
export function promptStateOf(
  snapshot: Snapshot,
  options: CompleterOptions,
  context: readonly SourcedPassage[],
  last?: Anchor,
): PromptState {
  const isAnchored = options.layout === "anchored";
  const kept = isAnchored && last ? splitAt(last, snapshot) : undefined;
  const anchor = (kept && last) ?? (isAnchored ? anchorAt(snapshot) : classicAnchorAt(snapshot));
  const text = kept ?? (splitAt(anchor, snapshot) as PromptText);
  const { uri, path, languageId } = snapshot;
  return { anchor, typed: text.typed, snapshot, prompt: { uri, path, languageId, context, ...text }, options };
}

export function afterAccepting(
  { text, replaceAfter }: Suggestion,
  { snapshot, options, prompt, anchor }: PromptState,
): PromptState {
  const { before, after, offset } = snapshot;
  const accepted = {
    ...snapshot,
    before: before + text,
    after: after.slice(replaceAfter),
    offset: offset + text.length,
  };
  return promptStateOf(accepted, options, prompt.context, anchor);
}

/** The filters run anew each time, since the editor may have inserted closers since the entry was made. */
export function answerAt(state: PromptState, entry: CachedAnswer): Answer {
  const { answeredBy, brokenOffBefore, implausible } = entry;
  if (implausible) return { reason: "implausible", answeredBy };
  const text = restOf(entry, state) ?? "";
  const known = filtered.get(state.snapshot) ?? new Map<string, Answer>();
  const key = JSON.stringify([text, brokenOffBefore]);
  const answer = known.get(key) ?? filter({ text, brokenOffBefore }, state.snapshot);
  known.set(key, answer);
  filtered.set(state.snapshot, known);
  return { ...answer, answeredBy };
}

/** One key looks at the same text several times, and the filters are the costliest part of a key's work. */
const filtered = new WeakMap<Snapshot, Map<string, Answer>>();

function filter(modelText: ModelText, snapshot: Snapshot): Answer {
  const result = polish(modelText, snapshot);
  if ("reason" in result) return result;
  const suggestion = offerOf(result, snapshot);
  return suggestion ? { suggestion } : { reason: "already-there" };
}

export function cachedAnswerOf(
  { suggestion, answeredBy = "target" }: Answer,
  { anchor, typed }: AnchoredText,
): CachedAnswer | undefined {
  return suggestion && { anchor, typed, text: withLf(suggestion.text), answeredBy };
}

/** What is left of a text that began at `start`; undefined if the user has typed something else. */
export function restOf(start: CachedAnswer, position: AnchoredText): string | undefined {
  const since = typedSince(start, position);
  return since !== undefined && start.text.startsWith(since) ? start.text.slice(since.length) : undefined;
}

export function typedSince(start: AnchoredText, { anchor, typed }: AnchoredText): string | undefined {
  const isSamePlace =
    anchor === start.anchor ||
    (anchor.uri === start.anchor.uri && anchor.before === start.anchor.before && anchor.suffix === start.anchor.suffix);
  return isSamePlace && typed.startsWith(start.typed) ? typed.slice(start.typed.length) : undefined;
}
