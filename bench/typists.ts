// Replays states against one side, and works out how many keys its suggestions would have saved.
import { setTimeout as sleep } from "node:timers/promises";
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
  /** Undefined if a later key made the answer pointless. */
  ask(state: State): Promise<Reply | undefined>;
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

const KEY_MS = 150;
const REST_AFTER_JUMP_MS = 1500;

/** Waits for every answer, and takes one key's time after it. Never rests after a jump. */
export async function waitingTypist(side: Side, states: readonly State[]): Promise<Key[]> {
  const keys: Key[] = [];
  for (const state of states) {
    const started = performance.now();
    const reply = await side.ask(state);
    keys.push({ state, reply, ms: performance.now() - started, seen: reply?.text ?? "" });
    await sleep(KEY_MS);
  }
  return keys;
}

/** Looks at the place for a moment, then types at a steady pace and sees only what arrives before the next key. */
export async function realTimeTypist(side: Side, states: readonly State[]): Promise<Key[]> {
  side.rest(states[0]);
  await sleep(REST_AFTER_JUMP_MS);
  const keys: Promise<Key>[] = [];
  for (const state of states) {
    const started = performance.now();
    keys.push(
      side.ask(state).then((reply) => {
        const ms = performance.now() - started;
        return { state, reply, ms, seen: ms <= KEY_MS ? (reply?.text ?? "") : "" };
      }),
    );
    await sleep(KEY_MS);
  }
  return Promise.all(keys);
}

/** Each key either types a character or takes a wholly right suggestion, its right first line or its right first word. */
export function tally(allKeys: readonly Key[]): { keys: number; saved: number; shown: number; whollyRight: number } {
  const keys = allKeys.filter(({ state }) => state.key === "jump" || state.key === "right");
  const counts = { keys: keys.length, saved: keys.length, shown: 0, whollyRight: 0 };
  for (let i = 0; i < keys.length; counts.saved--) {
    const { state, seen } = keys[i];
    const wanted = state.site.file.text.slice(state.cursor, state.site.end);
    const whole = seen.trimEnd();
    const line = /^\n?[^\n]*/.exec(whole)[0];
    const isLineRight = wanted === line || wanted.startsWith(`${line}\n`);
    const word = /^\s*(?:[\p{L}\p{N}_]+|[^\s\p{L}\p{N}_]+)/u.exec(whole)?.[0] ?? "";
    const taken = wanted.startsWith(whole) ? whole : isLineRight ? line : wanted.startsWith(word) ? word : "";
    if (whole !== "") counts.shown++;
    if (whole !== "" && taken === whole) counts.whollyRight++;
    do i++;
    while (keys[i]?.state.site === state.site && keys[i].state.cursor < state.cursor + taken.length);
  }
  return counts;
}
