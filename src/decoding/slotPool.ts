// One model's KV slots, each of which keeps the prompt for somewhere that the cursor has recently been.
import { moveFrame, type Frame } from "../prompt/frame";
import type { TokenRange } from "../prompt/size";
import type { WarmRequest } from "../protocol/backend";
import type { ModelCosts } from "./batchCosts";
import type { HealedPrompt } from "./healing";
import type { PromptEncoder } from "./promptEncoder";
import type { KvSlot } from "./kvSlot";
import type { Token } from "./tokens";

/** A prompt, and the KV slot in which it is or would be prefilled. */
export interface SlotPrompt {
  readonly slot: KvSlot;
  readonly frame: Frame;
  readonly prompt: HealedPrompt;
}

export class SlotPool {
  readonly costs: ModelCosts;
  /** The most recently used KV slot comes first. */
  private order: readonly [KvSlot, ...KvSlot[]];
  private readonly frames = new Map<KvSlot, Frame>();
  private readonly lent: KvSlot[] = [];

  constructor(
    slots: readonly [KvSlot, ...KvSlot[]],
    private readonly encoder: PromptEncoder,
    private readonly maxPromptTokens: number,
  ) {
    this.order = slots;
    this.costs = slots[0].costs;
  }

  /** The cached prompts whose frame still suits the document, the longest first. */
  held({ owner, prompt: document }: WarmRequest, usable: TokenRange): SlotPrompt[] {
    const placements = [...this.frames].flatMap(([slot, old]) => {
      const frame = old.owner === owner ? moveFrame(old, document, usable, this.encoder) : undefined;
      const prompt = frame && this.encoder.encodeFrame(frame, document);
      return prompt && prompt.tokens.length <= this.maxPromptTokens ? [{ slot, frame, prompt }] : [];
    });
    return placements.sort((a, b) => b.prompt.tokens.length - a.prompt.tokens.length);
  }

  /** Picks a KV slot for the frame, and changes nothing until `take`. Picks `kept` only if no other slot is free. */
  place(frame: Frame, { prompt: document }: WarmRequest, kept?: KvSlot): SlotPrompt {
    const prompt = this.encoder.encodeFrame(frame, document);
    return { slot: this.spareFor(prompt.tokens, kept), frame, prompt };
  }

  take({ slot, frame }: SlotPrompt): void {
    this.frames.set(slot, frame);
    this.order = [slot, ...this.order.filter((other) => other !== slot)];
  }

  release({ slot }: SlotPrompt): void {
    this.frames.delete(slot);
  }

  /** Lends a KV slot for work other than typing, such as a command. Keystrokes use the other slots meanwhile. */
  async lend<T>(tokens: readonly Token[], use: (slot: KvSlot) => Promise<T>): Promise<T> {
    const [latest] = this.order;
    const slot = this.spareFor(tokens, latest);
    this.lent.push(slot);
    this.frames.delete(slot);
    try {
      return await use(slot);
    } finally {
      this.lent.splice(this.lent.indexOf(slot), 1);
    }
  }

  /** Prefers a KV slot that has cached many of `tokens`, then a slot with no frame, then the least recently used. */
  private spareFor(tokens: readonly Token[], kept?: KvSlot): KvSlot {
    const free = this.order.filter((slot) => !this.lent.includes(slot) && slot !== kept);
    const [closest] = free.toSorted((a, b) => b.cachedLength(tokens) - a.cachedLength(tokens));
    // Two prompts may begin with the same passages of other files, and still deserve a KV slot each.
    const worthSharing = closest && this.frames.has(closest) ? tokens.length * 0.75 : MIN_SHARED_TOKENS;
    if (closest && closest.cachedLength(tokens) > worthSharing) return closest;
    return free.find((slot) => !this.frames.has(slot)) ?? free.at(-1) ?? kept ?? this.order[0];
  }
}

const MIN_SHARED_TOKENS = 32;
