// One model's sequences, each of which keeps the prompt of a recent place.
import { moveFrame, type Frame } from "../prompt/frame";
import type { Range } from "../prompt/size";
import type { WarmRequest } from "../protocol/backend";
import type { ModelCosts } from "./batchCosts";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import type { Sequence } from "./sequence";
import type { Token } from "./tokens";

/** A prompt, and where it is or would be read. */
export interface Placement {
  readonly sequence: Sequence;
  readonly frame: Frame;
  readonly prompt: HealedPrompt;
}

export class Slots {
  readonly costs: ModelCosts;
  /** The one that was used last comes first. */
  private order: readonly [Sequence, ...Sequence[]];
  private readonly frames = new Map<Sequence, Frame>();
  private readonly lent: Sequence[] = [];

  constructor(
    sequences: readonly [Sequence, ...Sequence[]],
    private readonly encoder: PromptEncoder,
    private readonly maxPromptTokens: number,
  ) {
    this.order = sequences;
    this.costs = sequences[0].costs;
  }

  /** Those whose frame still suits the document, the longest prompt first. */
  held({ owner, prompt: document }: WarmRequest, usable: Range): Placement[] {
    const placements = [...this.frames].flatMap(([sequence, old]) => {
      const frame = old.owner === owner ? moveFrame(old, document, usable, this.encoder) : undefined;
      const prompt = frame && this.encoder.encodeFrame(frame, document);
      return prompt && prompt.tokens.length <= this.maxPromptTokens ? [{ sequence, frame, prompt }] : [];
    });
    return placements.sort((a, b) => b.prompt.tokens.length - a.prompt.tokens.length);
  }

  /** Changes nothing until it is taken. `kept` is given up only if there is no other. */
  place(frame: Frame, { prompt: document }: WarmRequest, kept?: Sequence): Placement {
    const prompt = this.encoder.encodeFrame(frame, document);
    return { sequence: this.spareFor(prompt.tokens, kept), frame, prompt };
  }

  take({ sequence, frame }: Placement): void {
    this.frames.set(sequence, frame);
    this.order = [sequence, ...this.order.filter((other) => other !== sequence)];
  }

  release({ sequence }: Placement): void {
    this.frames.delete(sequence);
  }

  /** For work that has nothing to do with a place. Keys keep to the other sequences meanwhile. */
  async lend<T>(tokens: readonly Token[], use: (sequence: Sequence) => Promise<T>): Promise<T> {
    const [latest] = this.order;
    const sequence = this.spareFor(tokens, latest);
    this.lent.push(sequence);
    this.frames.delete(sequence);
    try {
      return await use(sequence);
    } finally {
      this.lent.splice(this.lent.indexOf(sequence), 1);
    }
  }

  /** One that has read much of these tokens, else one with no frame, else the one that has been unused for longest. */
  private spareFor(tokens: readonly Token[], kept?: Sequence): Sequence {
    const free = this.order.filter((sequence) => !this.lent.includes(sequence) && sequence !== kept);
    const [closest] = free.toSorted((a, b) => b.cachedLength(tokens) - a.cachedLength(tokens));
    // Two places may begin with the same passages of other files, and still each deserve their own.
    const worthSharing = closest && this.frames.has(closest) ? tokens.length * 0.75 : MIN_SHARED_TOKENS;
    if (closest && closest.cachedLength(tokens) > worthSharing) return closest;
    return free.find((sequence) => !this.frames.has(sequence)) ?? free.at(-1) ?? kept ?? this.order[0];
  }
}

const MIN_SHARED_TOKENS = 32;
