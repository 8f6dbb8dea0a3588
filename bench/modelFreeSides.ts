// Two sides with no model, which show how much of a score any editor could have.
import type { State } from "./keystrokes";
import { patientTypist } from "./tabTypist";
import type { Side, Typist } from "./typists";

export const MODEL_FREE_SIDES = { wordList: sideOf(nearestWord), longestCopy: sideOf(longestCopy) };

/** The rest of the nearest word in the file that begins as the one being typed. */
function nearestWord({ text, cursor }: State): string {
  const words = [...text.matchAll(/[\p{L}\p{N}_$]+/gu)];
  const own = words.find(({ 0: word, index }) => index < cursor && index + word.length === cursor);
  if (!own) return "";
  const [nearest] = words
    .filter(([word]) => word.length > own[0].length && word.startsWith(own[0]))
    .sort((a, b) => Math.abs(a.index - cursor) - Math.abs(b.index - cursor));
  return nearest?.[0].slice(own[0].length) ?? "";
}

/** The rest of the line, from the place in the file whose text agrees longest with that before the cursor. */
function longestCopy({ text, cursor }: State): string {
  let best = { at: -1, length: MIN_COPY_CHARS };
  for (let at = 1; at < text.length; at++) {
    let length = 0;
    while (at !== cursor && length < at && text[at - 1 - length] === text[cursor - 1 - length]) length++;
    const isNearer = best.at < 0 || Math.abs(at - cursor) < Math.abs(best.at - cursor);
    if (length > best.length || (length === best.length && isNearer)) best = { at, length };
  }
  return best.at < 0 ? "" : /^\n?[^\n]*/.exec(text.slice(best.at))[0];
}

function sideOf(suggest: (state: State) => string): Side & { typist: Typist } {
  return {
    typist: patientTypist,
    ask: async (state) => ({ text: suggest(state), reachedEngine: false }),
    rest: () => undefined,
    settle: async () => undefined,
    usage: async () => ({ cpuSeconds: 0, peakResidentBytes: 0 }),
  };
}

const MIN_COPY_CHARS = 3;
