// What a source of drafts offers, and what it proposes.
import type { Distribution, Token } from "./tokens";

export interface Drafter {
  /** What it could draft after `context`, without doing any of the work; undefined if it has nothing. */
  offer(context: readonly Token[]): Offer | undefined;
}

export interface Offer {
  /** Offers of one kind are expected to be accepted about equally often. It is the drafter's name, and any "-variant". */
  readonly kind: string;
  /** The share of its tokens that is accepted, until that has been measured. */
  readonly assumedAcceptance: number;
  readonly maxTokens: number;
  readonly msPerToken: number;
  /** What it must spend first, to read the context. */
  readonly catchUpMs: number;
  propose(maxTokens: number): Promise<DraftedTokens>;
}

export function drafterOf({ kind }: Offer): string {
  return kind.replace(/-.*/, "");
}

export type DraftedTokens = readonly { readonly token: Token; readonly drawnFrom: Distribution }[];
