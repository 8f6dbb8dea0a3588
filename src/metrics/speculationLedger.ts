// Adds up one run's rounds: what each drafter did, and what the same tokens would have cost without drafts.
import type { SpeculationReport } from "../protocol/backend";
import { zeros, type Counts } from "./dailyTotals";

/** A round in which drafting was allowed. */
export interface LedgerRound {
  /** The drafters that had something to propose, and the drafter that the tuner chose. */
  readonly offeredBy: readonly string[];
  readonly draftedBy: string | undefined;
  readonly draftedTokens: number;
  readonly acceptedTokens: number;
  /** How far the text moved on. */
  readonly gainedTokens: number;
  /** Measured: choosing, drafting and scoring; then sampling and emitting, which plain decoding does as well. */
  readonly scoringMs: number;
  readonly emittingMs: number;
  /** From the cost tables: this round's batch without the draft, and a batch of one token. */
  readonly undraftedBatchMs: number;
  readonly singleTokenMs: number;
}

export class SpeculationLedger {
  private readonly totals = zeros("speculation");
  private readonly drafters = new Map<string, Counts<"drafters">>();

  get report(): SpeculationReport {
    return { ...this.totals, drafters: [...this.drafters].map(([name, counts]) => ({ name, ...counts })) };
  }

  record(round: LedgerRound): void {
    const { totals } = this;
    const { offeredBy, draftedBy, scoringMs, emittingMs } = round;
    for (const name of offeredBy) this.countsOf(name).offeredRounds++;
    totals.rounds++;
    totals.ms += scoringMs + emittingMs;
    if (draftedBy === undefined) {
      // This was plain decoding, so an error in the cost tables must not show up as a gain.
      totals.plainMs += scoringMs + emittingMs;
      if (offeredBy.length > 0) totals.declinedRounds++;
      return;
    }
    totals.plainMs += round.undraftedBatchMs + Math.max(0, round.gainedTokens - 1) * round.singleTokenMs + emittingMs;
    totals.draftedRounds++;
    const counts = this.countsOf(draftedBy);
    counts.draftedRounds++;
    counts.draftedTokens += round.draftedTokens;
    counts.acceptedTokens += round.acceptedTokens;
  }

  private countsOf(name: string): Counts<"drafters"> {
    const counts = this.drafters.get(name) ?? zeros("drafters");
    this.drafters.set(name, counts);
    return counts;
  }
}
