// Tells, from one line in any common language, what each occurrence of a name there is.
import { QUOTES, depthChange, isVisible } from "../text/codeTokens";

/** A "namesake" may belong to a rename, as a member, a key or a mention may. An "accident" never does. */
export type Use = "variable" | "namesake" | "accident";

export function useAt(tokens: readonly string[], index: number): Use {
  const lead = tokens.slice(0, index).filter(isVisible);
  const last = lead.at(-1) ?? "";
  const next = tokens.slice(index + 1).find(isVisible) ?? "";
  const left = tokens[index - 1] ?? "";
  const right = tokens[index + 1] ?? "";
  const isTag = (left === "<" || (left === "/" && tokens[index - 2] === "<")) && /^\p{Ll}/u.test(tokens[index] ?? "");
  const { quote, bracket, isComment } = stateAt(tokens, index);
  if (left === "\\" || (!quote && QUOTES.includes(right)) || (isTag && right === ">")) return "accident";
  if (isComment || (quote && tokens[bracket] !== "{") || [".", "->"].includes(last)) return "namesake";
  if (["", "(", ",", "{"].includes(last) && !quote && (next === ":" || (next === "=" && last !== "")))
    return "namesake";
  const isListed = ["{", ","].includes(last) && [",", "}"].includes(next) && tokens[bracket] === "{";
  const isInMarkup = ["=", ">", "{"].includes(tokens[bracket - 1] ?? "") || lead[0] === "{";
  // In `{ name }` the name is a key too, which a rename would change.
  const isShorthand = isListed && !quote && !isInMarkup && !["import", "export", "use"].includes(lead[0] ?? "");
  return isShorthand && !tokens.includes("require") ? "accident" : "variable";
}

/**
 * `bracket` is the index of the innermost open bracket, or -1. In a string, only brackets opened in the string count.
 */
function stateAt(tokens: readonly string[], index: number): { quote?: string; bracket: number; isComment: boolean } {
  const outside: number[] = [];
  const inside: number[] = [];
  let quote: string | undefined;
  let isComment = tokens.find(isVisible) === "*";
  for (let i = 0; i < index && !isComment; i++) {
    const token = tokens[i] ?? "";
    const open = quote ? inside : outside;
    if (token === "\\") i++;
    else if (token === quote) {
      quote = undefined;
      inside.length = 0;
    } else if (!quote && QUOTES.includes(token)) quote = token;
    else if (depthChange(token) > 0 && (!quote || token === "{")) open.push(i);
    else if (depthChange(token) < 0 && (!quote || token === "}")) open.pop();
    else isComment = !quote && (token === "//" || token === "#" || (token === "/" && tokens[i + 1]?.[0] === "*"));
  }
  return { quote, bracket: (quote ? inside : outside).at(-1) ?? -1, isComment };
}

/** Whether the token stands in code, and not in a comment or a string. */
export function isInCode(tokens: readonly string[], index: number): boolean {
  const { quote, isComment } = stateAt(tokens, index);
  return !quote && !isComment;
}
