// The rule for an item of a list that was given another shape: each of its values moves over whole, whatever it holds.
import { depthChange, isVisible, isWord, QUOTES } from "../text/codeTokens";
import { START } from "./pattern";
import type { Rule } from "./rule";

/** Undefined unless the new line has every value of the old one, and each only once. */
export function itemRule(before: readonly string[], after: readonly string[]): Rule | undefined {
  const old = piecesOf(before);
  const values = old.filter(({ isValue }) => isValue).map(({ text }) => text);
  if (values.length === 0 || new Set(values).size < values.length || !isItem(before)) return undefined;
  const output: (string | number)[] = [];
  for (let at = 0; at < after.length;) {
    const rest = after.slice(at);
    const hole = values.findIndex((value) => lengthAtStart(rest, value) > 0);
    output.push(hole < 0 ? (after[at] as string) : hole);
    at += hole < 0 ? 1 : lengthAtStart(rest, values[hole] as string);
  }
  if (!values.every((_, hole) => output.includes(hole))) return undefined;
  const frame = frameOf(old);
  const template = withoutEnding(output);
  return {
    key: JSON.stringify(["item", frame, template]),
    kind: "shape",
    lineCount: 1,
    needles: ["\n"],
    literalChars: 0,
    replacements(tokens) {
      const pieces = piecesOf(tokens);
      const fills = pieces.filter(({ isValue }) => isValue).map(({ text }) => text);
      const text = template.map((piece) => (typeof piece === "string" ? piece : fills[piece])).join("");
      // A bare value has no shape that would tell it from one that is done already.
      const [head] = template.filter((piece) => piece !== START);
      const isDone = typeof head === "string" && isWord(head) && tokens[1] === head;
      return frameOf(pieces) === frame && !isDone ? [{ from: 0, to: withoutEnding(tokens).length, text }] : [];
    },
  };
}

interface Piece {
  readonly text: string;
  readonly isValue: boolean;
}

/** Splits at the line's outer brackets, commas and colons. Strings, calls and inner lists stay whole. */
function piecesOf(line: readonly string[]): Piece[] {
  const tokens = withoutEnding(line).slice(1);
  const frameDepth = Number(depthChange(tokens[0]) > 0);
  const pieces: { text: string; isValue: boolean }[] = [];
  let depth = 0;
  let quote = "";
  for (const [i, token] of tokens.entries()) {
    const isQuoted = quote !== "";
    if (isQuoted ? token === quote && tokens[i - 1] !== "\\" : QUOTES.includes(token)) quote = isQuoted ? "" : token;
    const outer = Math.min(depth, (depth += isQuoted ? 0 : depthChange(token)));
    const isSeparator =
      !isQuoted &&
      (outer < frameDepth || (outer === frameDepth && depthChange(token) === 0 && [",", ":"].includes(token)));
    const last = pieces.at(-1);
    const isValue =
      !isSeparator &&
      (isVisible(token) ||
        (last?.isValue === true && (isQuoted || outer > frameDepth || !/^[,:)\]}]?$/.test(tokens[i + 1] ?? ""))));
    if (last?.isValue === isValue) last.text += token;
    else pieces.push({ text: token, isValue });
  }
  return pieces;
}

function frameOf(pieces: readonly Piece[]): string {
  return pieces.map(({ text, isValue }) => (isValue ? "_" : text.replace(/\s/g, ""))).join("");
}

function isItem(tokens: readonly string[]): boolean {
  return tokens.findLast(isVisible) === ",";
}

/** A list's last item may lack its comma. */
function withoutEnding<T>(tokens: readonly T[]): T[] {
  return tokens.slice(0, tokens.findLastIndex((token) => token !== "," && token !== "\n") + 1);
}

/** How many of the tokens spell `value`, or 0. */
function lengthAtStart(tokens: readonly string[], value: string): number {
  if (tokens[0] === START) return 0;
  let spelled = "";
  return tokens.findIndex((token) => (spelled += token) === value) + 1;
}
