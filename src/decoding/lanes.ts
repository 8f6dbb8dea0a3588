// The live and the spare sequence of each model: decides where a prompt is read, how much of it, and who answers.
import type { CompletionRequest, PromptSize, Role, WarmRequest } from "../protocol/backend";
import { fitContext, moveFrame, newFrame, type Frame } from "../prompt/frame";
import { fillsInMiddle } from "../prompt/layout";
import { firstLines } from "../prompt/ruler";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import { fullSize, quickSize, windowLimits, withinCache } from "../prompt/size";
import type { Sequence } from "./sequence";

/** One sequence of each model. Both read the same tokens, so that either can answer and one can draft for the other. */
export interface Lane {
  readonly target: Sequence;
  readonly draft?: Sequence;
  frame?: Frame;
}

export interface Placement {
  readonly lane: Lane;
  readonly frame: Frame;
  readonly prompt: HealedPrompt;
  /** Whether idle time could not build a clearly better prompt. */
  readonly isFull: boolean;
}

export class Lanes {
  private isSpareLent = false;

  constructor(
    private live: Lane,
    private spare: Lane,
    private readonly encoder: PromptEncoder,
    private readonly cacheTokens: number,
  ) {}

  /** The best model that can answer within the budget, or else the fastest. */
  forAnswer(request: CompletionRequest): Placement & { readonly role: Role } {
    const held = this.held(request);
    const [best = "target", fallback] = this.rolesFor(request);
    let choice = { ...this.placeFor(best, request, held), role: best };
    if (fallback && answerMs(choice, best) > request.latencyBudgetMs) {
      choice = { ...this.placeFor(fallback, request, held), role: fallback };
    }
    choice.lane.frame = choice.frame;
    if (request.purpose === "keystroke") this.makeLive(choice.lane);
    return choice;
  }

  /** A full prompt that is under way already, or else a new one in the spare while the live lane keeps answering. */
  forWarming(request: WarmRequest): Placement {
    const held = this.held(request);
    const placement = held.find(({ isFull }) => isFull) ?? this.fresh(request, this.sizes(request).full, held);
    placement.lane.frame = placement.frame;
    return placement;
  }

  makeLive(lane: Lane): void {
    if (lane === this.spare) [this.live, this.spare] = [this.spare, this.live];
  }

  /** Keystrokes keep to the live lane meanwhile. The spare keeps its frame, so warming will build it again. */
  async withSpare<T>(use: (lane: Lane) => Promise<T>): Promise<T> {
    this.isSpareLent = true;
    try {
      return await use(this.spare);
    } finally {
      this.isSpareLent = false;
    }
  }

  /** Those who may answer, the better model first. */
  private rolesFor({ answerFrom }: WarmRequest): Role[] {
    if (!this.live.draft || answerFrom === "target") return ["target"];
    return answerFrom === "draft" ? ["draft"] : ["target", "draft"];
  }

  /** The richest prompt that this model can answer from within the budget, or else the cheapest. */
  private placeFor(role: Role, request: CompletionRequest, held: readonly Placement[]): Placement {
    // Idle work waits for warming, and must not start a prompt of its own in the lane that warming is using.
    const warmed = request.purpose !== "keystroke" && (held.find(({ isFull }) => isFull) ?? held[0]);
    if (warmed) return warmed;
    const isInTime = (placement: Placement): boolean => answerMs(placement, role) <= request.latencyBudgetMs;
    const ready = held.find((placement) => placement.isFull && isInTime(placement));
    if (ready) return ready;
    const { full, quick } = this.sizes(request);
    const [freshFull, freshQuick] = [this.fresh(request, full, held), this.fresh(request, quick, held)];
    const longestFirst = held.toSorted((a, b) => b.prompt.tokens.length - a.prompt.tokens.length);
    const byRichness = [freshFull, ...longestFirst, freshQuick];
    const cost = (placement: Placement): number =>
      answerMs(placement, role) * (placement.isFull ? FULL_PROMPT_DISCOUNT : 1);
    return byRichness.find(isInTime) ?? [...held, freshFull, freshQuick].reduce((a, b) => (cost(b) < cost(a) ? b : a));
  }

  /** The lanes whose frame still suits the document, the live one first. */
  private held(request: WarmRequest): Placement[] {
    const { full, quick } = this.sizes(request);
    const { usable, good } = windowLimits(full, quick, request.pinnedSize !== undefined);
    return (this.isSpareLent ? [this.live] : [this.live, this.spare]).flatMap((lane) => {
      const own = lane.frame?.owner === request.owner ? lane.frame : undefined;
      const frame = own && moveFrame(own, request.prompt, usable, this.encoder);
      const prompt = frame && this.encoder.encodeFrame(frame, request.prompt);
      if (!prompt || prompt.tokens.length > this.cacheTokens * MAX_PROMPT_SHARE) return [];
      const isGood = moveFrame(frame, request.prompt, good, this.encoder) !== undefined;
      return [{ lane, frame, prompt, isFull: isGood && this.hasFullSurroundings(frame, request, full) }];
    });
  }

  private hasFullSurroundings(frame: Frame, { prompt }: WarmRequest, full: PromptSize): boolean {
    const { suffixTokens, contextTokens } = frame.size;
    const isSuffixCut = fillsInMiddle(this.encoder.layout) && suffixTokens < full.suffixTokens * 0.5;
    if (isSuffixCut && firstLines(prompt.suffix, suffixTokens, this.encoder) !== prompt.suffix) return false;
    const context = fitContext(prompt.context, contextTokens || full.contextTokens, this.encoder);
    return JSON.stringify(context) === JSON.stringify(frame.context);
  }

  private fresh(request: WarmRequest, size: PromptSize, held: readonly Placement[]): Placement {
    const frame = { ...newFrame(request.prompt, size, this.encoder), owner: request.owner };
    const prompt = this.encoder.encodeFrame(frame, request.prompt);
    const isHeld = (lane: Lane): boolean => held.some((placement) => placement.lane === lane);
    const cached = (lane: Lane): number => (lane.draft ?? lane.target).cachedLength(prompt.tokens);
    // The live lane is taken only if it is of no use as it is, and either the spare is or it shares more of the prompt.
    const takesLive = !isHeld(this.live) && (isHeld(this.spare) || cached(this.live) > cached(this.spare) + 32);
    const { full } = this.sizes(request);
    const isFull = size.prefixTokens >= full.prefixTokens && this.hasFullSurroundings(frame, request, full);
    return { lane: takesLive || this.isSpareLent ? this.live : this.spare, frame, prompt, isFull };
  }

  private sizes(request: WarmRequest): { full: PromptSize; quick: PromptSize } {
    const speeds = this.rolesFor(request).map((role) => sequenceOf(this.live, role).costs.prefill.estimateMs(64) / 64);
    const [slowest = Infinity, fastest = slowest] = speeds;
    const full = withinCache(request.pinnedSize ?? fullSize(slowest), this.cacheTokens);
    return { full, quick: request.pinnedSize ? full : quickSize(fastest, full) };
  }
}

export function sequenceOf(lane: Lane, role: Role): Sequence {
  return lane[role] ?? lane.target;
}

function answerMs({ lane, prompt }: Placement, role: Role): number {
  const sequence = sequenceOf(lane, role);
  return sequence.msUntilRow(prompt.tokens) + TYPICAL_ROUNDS * sequence.costs.scoring.estimateMs(1);
}

/** Rounds after the first in a suggestion that is cut on confidence. */
const TYPICAL_ROUNDS = 3;
/** A full prompt has to be read sooner or later, so it is worth a somewhat longer wait. */
const FULL_PROMPT_DISCOUNT = 0.6;
/** The rest of the cache is for the answer. */
const MAX_PROMPT_SHARE = 0.85;
