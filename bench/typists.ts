// Types states into one side, and notes what was seen at each.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../src/decoding/random";
import type { State } from "./keystrokes";

export interface Reply {
  readonly text: string;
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
}

export type Typist = (side: Side, states: readonly State[]) => Promise<Key[]>;

const KEY_MS = 150;
const REST_AFTER_JUMP_MS = 1500;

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

/** Looks at the place for a moment, then types at its own pace and sees only what arrives before the next key. */
export async function realTimeTypist(side: Side, states: readonly State[]): Promise<Key[]> {
  const random = seededRandom(states[0].site.start);
  side.rest(states[0]);
  await sleep(REST_AFTER_JUMP_MS);
  const keys: Promise<Key>[] = [];
  for (const state of states) {
    const started = performance.now();
    let shown: Reply | undefined;
    const answered = side
      .ask(state, (late) => (shown = late))
      .then((reply) => ({ reply: (shown = reply), ms: performance.now() - started }));
    await sleep(gapAfter(state, random));
    const seen = shown?.text ?? "";
    keys.push(answered.then((first) => ({ state, ...first, seen })));
  }
  return Promise.all(keys);
}

/** Uneven keys, a thought before each line, and now and then one before a word. */
function gapAfter({ key, site, cursor }: State, random: () => number): number {
  const between = (low: number, high: number): number => low + random() * (high - low);
  const { text } = site.file;
  const isLineStart = text.slice(text.lastIndexOf("\n", cursor - 1) + 1, cursor).trim() === "";
  const isWordStart = /^\W\w/.test(text.slice(cursor - 1, cursor + 1));
  const thinks = (key === "jump" || key === "right") && (isLineStart || (isWordStart && random() < 0.2));
  return thinks ? between(300, 1500) : between(KEY_MS - 60, KEY_MS + 60);
}
