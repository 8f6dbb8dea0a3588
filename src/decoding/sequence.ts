// One sequence of a model, with a record of what its cache holds, so that nothing is evaluated twice.
import type { ModelCosts } from "./batchCosts";
import { commonPrefixLength, type Row, type Token } from "./tokens";

/** The model's side of a sequence. */
export interface KvCache {
  readonly maxBatchTokens: number;
  /** False where going back means restoring a checkpoint. */
  readonly canRewind: boolean;
  /** Keeps at most the first `length` tokens, and says how many it kept. */
  rewind(length: number): Promise<number>;
  /** Adds the tokens in one batch, and gives the row that follows each of the last `rowCount`, with the `wanted`. */
  append(tokens: readonly Token[], rowCount: number, wanted?: readonly Token[]): Promise<Row[]>;
  checkpoint(): Promise<void>;
}

export class Sequence {
  private tokens: Token[] = [];
  /** By context length. Typing inside a word asks for the same rows again, and gets them with no evaluation. */
  private readonly rows = new Map<number, Row>();

  constructor(
    readonly cache: KvCache,
    readonly costs: ModelCosts,
  ) {}

  cachedLength(tokens: readonly Token[]): number {
    return commonPrefixLength(this.tokens, tokens);
  }

  rowAfter(context: readonly Token[]): Row | undefined {
    return this.cachedLength(context) === context.length ? this.rows.get(context.length) : undefined;
  }

  /** How many tokens must be evaluated to get the row after `context`. */
  pendingTokens(context: readonly Token[]): number {
    return this.rowAfter(context) ? 0 : Math.max(1, context.length - this.cachedLength(context));
  }

  msUntilRow(context: readonly Token[]): number {
    return this.costs.prefill.estimateMs(this.pendingTokens(context));
  }

  /** Keeps what agrees with `tokens`, up to `limit`, and says how much that is. */
  async rewindTo(tokens: readonly Token[], limit: number): Promise<number> {
    const wanted = Math.min(limit, this.cachedLength(tokens));
    if (wanted < this.tokens.length) this.truncate(await this.cache.rewind(wanted));
    return this.tokens.length;
  }

  async append(tokens: readonly Token[], rowCount: number, wanted?: readonly Token[]): Promise<Row[]> {
    const started = performance.now();
    const rows = await this.cache.append(tokens, rowCount, wanted).catch(async (error: unknown) => {
      // After a failed batch nobody knows what the cache holds.
      this.truncate(0);
      await this.cache.rewind(0);
      throw error;
    });
    const costs = rowCount === tokens.length ? this.costs.scoring : this.costs.prefill;
    costs.record(tokens.length, performance.now() - started);
    this.tokens.push(...tokens);
    for (const [i, row] of rows.entries()) this.rows.set(this.tokens.length - rows.length + 1 + i, row);
    for (const length of this.rows.keys()) if (length < this.tokens.length - REMEMBERED_ROWS) this.rows.delete(length);
    return rows;
  }

  private truncate(length: number): void {
    this.tokens.length = length;
    for (const known of this.rows.keys()) if (known > length) this.rows.delete(known);
  }
}

const REMEMBERED_ROWS = 64;
