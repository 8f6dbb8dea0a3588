// Token healing without a constraint. The prompt's unfinished end is left off, and where the server's own choice does not
// spell it again, the likeliest token that does is taken from those that it lists.
import { unfinishedEnd } from "../../prompt/unfinishedEnd";
import { massOf, type Guess } from "../../text/confidence";
import type { ServerInfo } from "./discovery";
import { SPLITTER } from "./markerGuard";
import type { ServerToken } from "./api";

/** The end of `prompt` that a longer token might cover. It never reaches into a marker, and leaves some prompt. */
export function tailOf(
  prompt: string,
  { layout, joinsPunctuation }: Pick<ServerInfo, "layout" | "joinsPunctuation">,
): string {
  const end = prompt.slice(-128);
  const afterMarkers = [...Object.values(layout.markers), SPLITTER].map((marker) =>
    end.includes(marker) ? end.lastIndexOf(marker) + marker.length : 0,
  );
  const text = end.slice(Math.max(...afterMarkers));
  const tail = unfinishedEnd(text, joinsPunctuation);
  return tail === prompt ? "" : tail;
}

/** Its text follows the prompt so far, and agrees with the rest of the tail. So do those of its rivals. */
export interface HealingStep extends Guess {
  readonly rivals: readonly Guess[];
}

export function stepThrough(rest: string, token: ServerToken): HealingStep {
  const others = token.rivals.filter(({ text }) => text !== token.text);
  if (rest === "") return { text: token.text, probability: token.probability ?? ASSUMED_PROBABILITY, rivals: others };
  const own = token.rivals.find(({ text }) => text === token.text) ?? {
    text: token.text,
    probability: token.probability || 1e-9,
  };
  const allowed = allowedAmong([own, ...others.toSorted((a, b) => b.probability - a.probability)], rest);
  const mass = massOf(allowed);
  const [chosen, ...rivals] = allowed.map(({ text, probability }) => ({ text, probability: probability / mass || 0 }));
  return chosen ? { ...chosen, rivals } : { text: certainStart(rest), probability: 1, rivals: [] };
}

/** With no tokeniser at hand, this guesses the tokens that it would choose for the text. */
function allowedAmong(tokens: readonly Guess[], rest: string): Guess[] {
  const covering = tokens.filter(({ text }) => text.startsWith(rest));
  const partial = tokens.filter(({ text }) => text !== "" && text !== rest && rest.startsWith(text));
  // The last blank of an indentation belongs to the word after it. Any shorter token is likely for a dedent.
  if (/[ \t]$/.test(rest))
    return tokens.filter((token) => covering.includes(token) || (rest.length > 1 && token.text === rest.slice(0, -1)));
  return covering.length > 0 ? covering : partial.toSorted((a, b) => b.text.length - a.text.length).slice(0, 1);
}

/** For a text that the model did not expect: all but its last blank or the last part of a camel-case name, or else all. */
function certainStart(rest: string): string {
  return rest.replace(/(?:[ \t]|(?<=\p{L})\p{Lu}\p{Ll}*)$/u, "") || rest;
}

/** For a token that comes without one. That a draft and the target both chose it makes it a likely one. */
const ASSUMED_PROBABILITY = 0.9;
