// The states that a document goes through while a site is typed back, with auto-closing, auto-indent and typos.
import { seededRandom } from "../src/decoding/random";
import type { Site } from "./sites";

export interface State {
  readonly site: Site;
  readonly text: string;
  readonly cursor: number;
  /** A typo and its Backspace lead nowhere: they cost time, and no typist can save them. */
  readonly key: "jump" | "right" | "typo" | "backspace";
}

/** `closersAt` has what a suggestion left after the cursor, by the offset at which it ended. */
export function typeBack(site: Site, seed = 1, closersAt = new Map<number, string>()): State[] {
  const { file, start, end } = site;
  const random = seededRandom(seed + start);
  const states: State[] = [];
  let closers = "";
  const add = (key: State["key"], cursor: number, typo = ""): number =>
    states.push({
      site,
      key,
      cursor: cursor + typo.length,
      text: file.text.slice(0, cursor) + typo + closers + file.text.slice(end),
    });

  for (let cursor = start; cursor < end;) {
    closers = closersAt.get(cursor) ?? closers;
    add(cursor === start ? "jump" : "right", cursor);
    const key = /^\n[ \t]*|^./su.exec(file.text.slice(cursor, cursor + 200))[0];
    if (/[a-y]/.test(key) && random() < TYPO_RATE) {
      add("typo", cursor, String.fromCharCode(key.charCodeAt(0) + 1));
      add("backspace", cursor);
    }
    closers = closersAfter(key, closers, file.text, cursor);
    cursor += key.length;
  }
  return states;
}

export function isProgress({ key }: State): boolean {
  return key === "jump" || key === "right";
}

export function closersOf({ site, text, cursor }: State): string {
  return text.slice(cursor, text.length - (site.file.text.length - site.end));
}

function closersAfter(key: string, closers: string, original: string, cursor: number): string {
  if (key.startsWith("\n")) {
    if (closers.startsWith(key + original[cursor + key.length])) return closers.slice(key.length);
    if (closers === "" || closers[0] !== PAIRS[original[cursor - 1]]) return closers;
    // Enter between a pair sends the closer to a line of its own.
    const line = original.slice(original.lastIndexOf("\n", cursor - 1) + 1, cursor);
    return `\n${/^[ \t]*/.exec(line)[0]}${closers}`;
  }
  if (key.trim() !== "" && closers.trimStart().startsWith(key)) return closers.trimStart().slice(1);
  const isInString = /^["'`]/.test(closers);
  return !isInString && key in PAIRS ? PAIRS[key] + closers : closers;
}

const PAIRS = { "(": ")", "[": "]", "{": "}", '"': '"', "'": "'", "`": "`" };
const TYPO_RATE = 0.03;
