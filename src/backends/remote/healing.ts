// Token healing for a server, whose choice of tokens cannot be constrained. The prompt's unfinished end is left off. If
// the server's token does not spell that end again, the likeliest listed token that does is taken instead.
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

/** The next token to take, and its rivals. Each follows the prompt so far, and agrees with the rest of the tail. */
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

/** Keeps the tokens that a tokeniser would plausibly begin `rest` with. It guesses, as no tokeniser is at hand. */
function allowedAmong(tokens: readonly Guess[], rest: string): Guess[] {
  const covering = tokens.filter(({ text }) => text.startsWith(rest));
  const partial = tokens.filter(({ text }) => text !== "" && text !== rest && rest.startsWith(text));
  // The last blank of an indentation belongs to the word after it. Any shorter token is likely for a dedent.
  if (/[ \t]$/.test(rest))
    return tokens.filter((token) => covering.includes(token) || (rest.length > 1 && token.text === rest.slice(0, -1)));
  return covering.length > 0 ? covering : partial.toSorted((a, b) => b.text.length - a.text.length).slice(0, 1);
}

/**
 * What to add to the prompt when no listed token fits: `rest` without its last blank or the last part of a camel-case
 * name, or else all of `rest`.
 */
function certainStart(rest: string): string {
  return rest.replace(/(?:[ \t]|(?<=\p{L})\p{Lu}\p{Ll}*)$/u, "") || rest;
}

/** For a token that comes with no probability. The server's draft and target both chose it, so it is likely. */
const ASSUMED_PROBABILITY = 0.9;
