// Token healing without a constraint. The prompt's unfinished end is left off, and where the server's own choice does not
// spell it again, the likeliest token that does is taken from those that it lists.
import { unfinishedEnd } from "../../prompt/unfinishedEnd";
import type { ServerInfo } from "./discovery";
import { SPLITTER } from "./markerGuard";
import type { ServerToken } from "./tokenStream";

/** The end of `prompt` that a longer token might cover. It never reaches into a marker, and leaves some prompt. */
export function tailOf(
  prompt: string,
  { markers, joinsPunctuation }: Pick<ServerInfo, "markers" | "joinsPunctuation">,
): string {
  const end = prompt.slice(-128);
  const afterMarkers = [...Object.values(markers), SPLITTER].map((marker) =>
    end.includes(marker) ? end.lastIndexOf(marker) + marker.length : 0,
  );
  const text = end.slice(Math.max(...afterMarkers));
  const tail = unfinishedEnd(text, joinsPunctuation);
  return tail === prompt ? "" : tail;
}

export interface Step {
  /** What follows the prompt so far. It agrees with the rest of the tail. */
  readonly text: string;
  readonly confidence: number;
}

export function stepThrough(rest: string, token: ServerToken): Step {
  const listed = token.rivals.some(({ text }) => text === token.text)
    ? token.rivals
    : [...token.rivals, { text: token.text, probability: token.probability ?? 1e-9 }];
  const allowed = allowedAmong(listed, rest);
  const [best] = allowed.toSorted((a, b) => b.probability - a.probability);
  const chosen = allowed.find(({ text }) => text === token.text) ?? best;
  if (!chosen) return { text: certainStart(rest), confidence: 1 };
  const mass = allowed.reduce((sum, { probability }) => sum + probability, 0);
  return { text: chosen.text, confidence: mass > 0 ? chosen.probability / mass : 1 };
}

/** With no tokeniser at hand, this guesses the tokens that it would choose for the text. */
function allowedAmong(tokens: ServerToken["rivals"], rest: string): ServerToken["rivals"] {
  const covering = tokens.filter(({ text }) => text.startsWith(rest));
  const partial = tokens.filter(({ text }) => text !== "" && text !== rest && rest.startsWith(text));
  // The last blank of an indentation belongs to the word after it. Any shorter token is likely for a dedent.
  if (/[ \t]$/.test(rest)) return [...covering, ...partial.filter(({ text }) => text.length === rest.length - 1)];
  return covering.length > 0 ? covering : partial.toSorted((a, b) => b.text.length - a.text.length).slice(0, 1);
}

/** For a text that the model did not expect: all but its last blank or the last part of a camel-case name, or else all. */
function certainStart(rest: string): string {
  return rest.replace(/(?:[ \t]|(?<=\p{L})\p{Lu}\p{Ll}*)$/u, "") || rest;
}
