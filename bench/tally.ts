// Works out how many keys the suggestions that a typist saw would have saved.
import { isProgress } from "./keystrokes";
import type { Key } from "./typists";

/** Each key either types a character or takes a wholly right suggestion, its right first line or its right first word. */
export function tally(allKeys: readonly Key[]): { keys: number; saved: number; shown: number; whollyRight: number } {
  const keys = allKeys.filter(({ state }) => isProgress(state));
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
    while (keys[i]?.state.key === "right" && keys[i].state.cursor < state.cursor + taken.length);
  }
  return counts;
}
