// The live and the spare sequence of each model: decides where a prompt is read, how much of it, and who answers.
import type { CompletionRequest, PromptSize, Role, WarmRequest } from "../protocol/backend";
import { encodeFrame, fitContext, moveFrame, newFrame, type Frame } from "./frame";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import { fullSize, quickSize, withinCache } from "./promptSize";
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
  constructor(
    private live: Lane,
    private spare: Lane,
    private readonly encoder: PromptEncoder,
    private readonly cacheTokens: number,
  ) {}

  forAnswer(request: CompletionRequest): Placement & { readonly role: Role } {
    const roles = this.rolesFor(request);
    const held = this.held(request);
    const { full, quick } = this.sizes(request);
    const choices = roles.map((role) => {
      const ms = (placement: Placement): number => answerMs(placement, role);
      const isInTime = (placement: Placement): boolean => ms(placement) <= request.latencyBudgetMs;
      const ready = held.find((placement) => placement.isFull && isInTime(placement));
      if (ready) return { ...ready, role, isInTime: true };
      const options = [...held, ...[full, quick].map((size) => this.fresh(request, size, held))];
      const inTime = options.filter(isInTime);
      const best =
        inTime.find(({ isFull }) => isFull) ??
        inTime.sort((a, b) => Number(held.includes(b)) - Number(held.includes(a)) || length(b) - length(a))[0] ??
        // Work on a full prompt has to be done sooner or later, so it is worth a somewhat longer wait.
        options.reduce((a, b) => (ms(b) * (b.isFull ? 0.6 : 1) < ms(a) * (a.isFull ? 0.6 : 1) ? b : a));
      return { ...best, role, isInTime: isInTime(best) };
    });
    const choice = choices.find(({ isInTime }) => isInTime) ?? (choices.at(-1) as (typeof choices)[number]);
    choice.lane.frame = choice.frame;
    if (request.purpose === "keystroke" && choice.lane === this.spare)
      [this.live, this.spare] = [this.spare, this.live];
    return choice;
  }

  /** A full prompt that is under way already, or else a new one in the spare while the live lane keeps answering. */
  forWarming(request: WarmRequest): Placement {
    const held = this.held(request);
    const placement = held.find(({ isFull }) => isFull) ?? this.fresh(request, this.sizes(request).full, held);
    placement.lane.frame = placement.frame;
    return placement;
  }

  /** Those who may answer, the better model first. */
  rolesFor({ answerFrom }: WarmRequest): Role[] {
    if (!this.live.draft || answerFrom === "target") return ["target"];
    return answerFrom === "draft" ? ["draft"] : ["target", "draft"];
  }

  /** The lanes whose frame still suits the document, the live one first. */
  private held(request: WarmRequest): Placement[] {
    const { full, quick } = this.sizes(request);
    // A window is let grow well past its budget before it is given up, since starting it anew costs all of it.
    const growth = request.pinnedSize ? 128 : full.prefixTokens / 2 + 256;
    return [this.live, this.spare].flatMap((lane) => {
      const frame = lane.frame && moveFrame(lane.frame, request.prompt);
      if (!frame || frame.window.length > (full.prefixTokens + growth) * 8) return [];
      const tokens = this.encoder.count(frame.window);
      const covers = (wanted: number): boolean => tokens >= wanted || frame.window === request.prompt.before;
      if (!covers(quick.prefixTokens * (request.pinnedSize ? 0.85 : 0.5))) return [];
      if (tokens > full.prefixTokens + growth) return [];
      const prompt = encodeFrame(frame, request.prompt, this.encoder);
      if (prompt.tokens.length > this.cacheTokens * 0.85) return [];
      const isFull =
        covers(full.prefixTokens * 0.6) &&
        tokens <= full.prefixTokens + growth * 0.75 &&
        this.hasFullSurroundings(frame, request, full);
      return [{ lane, frame, prompt, isFull }];
    });
  }

  private hasFullSurroundings(frame: Frame, { prompt }: WarmRequest, full: PromptSize): boolean {
    const { suffixTokens, contextTokens } = frame.size;
    const isSuffixCut = this.encoder.layout.fillsInMiddle && suffixTokens < full.suffixTokens * 0.5;
    if (isSuffixCut && this.encoder.firstLines(prompt.suffix, suffixTokens) !== prompt.suffix) return false;
    const context = fitContext(prompt.context, contextTokens || full.contextTokens, this.encoder);
    return JSON.stringify(context) === JSON.stringify(frame.context);
  }

  private fresh(request: WarmRequest, size: PromptSize, held: readonly Placement[]): Placement {
    const frame = newFrame(request.prompt, size, this.encoder);
    const prompt = encodeFrame(frame, request.prompt, this.encoder);
    const isHeld = (lane: Lane): boolean => held.some((placement) => placement.lane === lane);
    const cached = (lane: Lane): number => (lane.draft ?? lane.target).cachedLength(prompt.tokens);
    // The live lane is taken only if it is of no use as it is, and either the spare is or it shares more of the prompt.
    const takesLive = !isHeld(this.live) && (isHeld(this.spare) || cached(this.live) > cached(this.spare) + 32);
    const isFull = size.prefixTokens >= this.sizes(request).full.prefixTokens;
    const lane = takesLive ? this.live : this.spare;
    return {
      lane,
      frame,
      prompt,
      isFull: isFull && this.hasFullSurroundings(frame, request, this.sizes(request).full),
    };
  }

  private sizes(request: WarmRequest): { full: PromptSize; quick: PromptSize } {
    const speeds = this.rolesFor(request).map((role) => sequenceOf(this.live, role).costs.prefill);
    const [slowest = this.live.target.costs.prefill, fastest = slowest] = speeds;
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

function length({ prompt }: Placement): number {
  return prompt.tokens.length;
}

/** Rounds after the first in a suggestion that is cut on confidence. */
const TYPICAL_ROUNDS = 3;
