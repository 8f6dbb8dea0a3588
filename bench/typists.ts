// Types states into one side, and notes what was seen at each.
import { setTimeout as sleep } from "node:timers/promises";
import type { State } from "./keystrokes";

export interface Reply {
  readonly text: string;
  /** How many characters after the cursor the text replaces, if the side says so. */
  readonly replaceAfter?: number;
  readonly reachedEngine: boolean;
  readonly evaluatedTokens?: number;
  readonly promptTokensRead?: number;
  readonly byDraft?: boolean;
  /** The engine gave up before choosing any token. */
  readonly gaveUp?: boolean;
}

export interface Side {
  /** Undefined if a later key made the answer pointless. `onLate` is given any answer that replaces it. */
  ask(state: State, onLate?: (reply: Reply) => void): Promise<Reply | undefined>;
  /** Tab was pressed in this state. The next one that is asked about has the text in it. */
  take?(state: State, taken: Pick<Reply, "text" | "replaceAfter">): void;
  /** Whether it has a key of its own for taking a suggestion's first line. */
  readonly takesLines?: boolean;
  /** The cursor has arrived here, and stays for a moment. */
  rest(state: State): void;
  /** Resolves when the side has gone quiet, so that another can have the machine. */
  settle(): Promise<void>;
  usage(): Promise<{ cpuSeconds: number; peakResidentBytes: number }>;
}

export interface Key {
  readonly state: State;
  readonly reply?: Reply;
  readonly ms: number;
  /** What the typist saw before the next key. */
  readonly seen: string;
  readonly isWrong?: boolean;
  /** What Tab inserted here. */
  readonly taken?: string;
  /** Whether an earlier Tab inserted this key's text. */
  readonly isSkipped?: boolean;
}

export type Typist = (side: Side, states: readonly State[]) => Promise<Key[]>;

export const KEY_MS = 150;

/** Waits for every answer, and takes one key's time after it. Never rests after a jump. */
export async function waitingTypist(side: Side, states: readonly State[], keyMs = KEY_MS): Promise<Key[]> {
  const keys: Key[] = [];
  for (const state of states) {
    const started = performance.now();
    const reply = await side.ask(state);
    keys.push({ state, reply, ms: performance.now() - started, seen: reply?.text ?? "" });
    await sleep(keyMs);
  }
  return keys;
}
