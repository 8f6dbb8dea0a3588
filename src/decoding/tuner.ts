// Chooses, round by round, which drafter to use and for how many tokens, from measured costs and recent acceptance.
import type { BatchCosts } from "./batchCosts";
import type { Offer } from "./drafter";

export interface Plan {
  readonly offer: Offer;
  readonly tokens: number;
}

interface RoundLimits {
  readonly costs: BatchCosts;
  /** Tokens that go into the batch whatever is drafted. */
  readonly pendingTokens: number;
  readonly maxTokens: number;
  /** Whether to draft even where plain decoding is expected to be faster. */
  readonly mustDraft: boolean;
}

export class Tuner {
  private readonly records = new Map<string, { accepted: number; rejected: number; lastRound: number }>();
  private round = 0;
  private probeAllowanceMs = 0;

  /** Undefined means plain decoding. */
  plan(offers: readonly Offer[], { costs, pendingTokens, maxTokens, mustDraft }: RoundLimits): Plan | undefined {
    const plainMs = costs.estimateMs(1);
    const extraMs = ({ offer, tokens }: Plan): number =>
      costs.estimateMs(pendingTokens + tokens) - costs.estimateMs(pendingTokens) + tokens * offer.msPerToken;
    this.round++;
    if (maxTokens < 1) return undefined;

    let best: Plan | undefined;
    let bestMsPerToken = mustDraft ? Infinity : plainMs / MIN_GAIN;
    for (const offer of offers) {
      const acceptance = this.acceptanceOf(offer);
      const catchUpMs = mustDraft ? 0 : offer.catchUpMs / Math.min(maxTokens, CATCH_UP_ROUNDS);
      let expectedTokens = 1;
      const most = Math.min(maxTokens, offer.maxTokens);
      for (let tokens = 1; tokens <= most; tokens++) {
        expectedTokens += acceptance ** tokens;
        if (tokens < most && !isEfficient(pendingTokens + tokens)) continue;
        const msPerToken = (plainMs + extraMs({ offer, tokens }) + catchUpMs) / expectedTokens;
        if (msPerToken < bestMsPerToken) {
          best = { offer, tokens };
          bestMsPerToken = msPerToken;
        }
      }
    }

    // A drafter that was dropped gets a one-token try now and then, out of a small share of the time.
    this.probeAllowanceMs = Math.min(this.probeAllowanceMs + PROBE_SHARE * plainMs, MAX_PROBE_ROUNDS * plainMs);
    const probe = offers
      .filter((offer) => this.roundsUnused(offer) > STALE_ROUNDS && offer !== best?.offer)
      .sort((a, b) => this.roundsUnused(b) - this.roundsUnused(a))
      .map((offer) => ({ offer, tokens: 1, ms: extraMs({ offer, tokens: 1 }) + offer.catchUpMs }))
      .find(({ ms }) => ms <= MAX_PROBE_ROUNDS * plainMs);
    if (!probe || probe.ms > this.probeAllowanceMs) return best;
    this.probeAllowanceMs -= probe.ms;
    return probe;
  }

  /** `used` leaves out drafts past the end of the text, which gained nothing even if they were right. */
  record(offer: Offer, drafted: number, used: number): void {
    const { accepted = 0, rejected = 0 } = this.records.get(offer.kind) ?? {};
    // Old evidence fades with the rounds gone by as well, so that a few good probes can bring a drafter back.
    const kept = MEMORY ** Math.min(this.roundsUnused(offer), 8);
    this.records.set(offer.kind, {
      accepted: accepted * kept + used,
      rejected: rejected * kept + (used < drafted ? 1 : 0),
      lastRound: this.round,
    });
  }

  private acceptanceOf({ kind, assumedAcceptance }: Offer): number {
    const { accepted = 0, rejected = 0 } = this.records.get(kind) ?? {};
    return (accepted + ASSUMPTION_WEIGHT * assumedAcceptance) / (accepted + rejected + ASSUMPTION_WEIGHT);
  }

  private roundsUnused({ kind }: Offer): number {
    return this.round - (this.records.get(kind)?.lastRound ?? 0);
  }
}

/** Matrix kernels work on four tokens at a time, so three cost as much as four. Fewer shapes also reuse more graphs. */
function isEfficient(batchTokens: number): boolean {
  return batchTokens === 2 || batchTokens % 4 === 0;
}

/** Estimates are noisy, so a draft must promise a clear gain. */
const MIN_GAIN = 1.05;
const MEMORY = 0.985;
const ASSUMPTION_WEIGHT = 3;
const CATCH_UP_ROUNDS = 8;
const PROBE_SHARE = 0.02;
const MAX_PROBE_ROUNDS = 4;
const STALE_ROUNDS = 16;
