// What a source of drafts offers, and what it proposes.
import type { Distribution, Token } from "./tokens";

export interface Drafter {
  /** Says what could be drafted after `context`, without drafting yet. Undefined if the drafter has nothing. */
  offer(context: readonly Token[]): Offer | undefined;
}

export interface Offer {
  /** The drafter's name, with an optional "-variant". Offers of one kind should be accepted about equally often. */
  readonly kind: string;
  /** The share of drafted tokens that the tuner expects to be accepted, until it has measured this kind of offer. */
  readonly assumedAcceptance: number;
  readonly maxTokens: number;
  readonly msPerToken: number;
  /** The time that the drafter needs to prefill the context before it can draft. */
  readonly catchUpMs: number;
  propose(maxTokens: number): Promise<DraftedTokens>;
}

export function drafterOf({ kind }: Offer): string {
  return kind.replace(/-.*/, "");
}

export type DraftedTokens = readonly { readonly token: Token; readonly drawnFrom: Distribution }[];
