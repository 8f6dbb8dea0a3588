// Tells from one line, in any common language, whether it defines a function or declares a name.
import { depthChange, isVisible, isWord, tokensOf } from "../text/codeTokens";
import { isInCode } from "./uses";

/** Whether the line declares `name` as a function, a parameter, a type, an import or a variable. */
export function declares(line: string, name: string): boolean {
  const signature = signatureOf(line);
  if (signature?.name === name || signature?.parameters.some((each) => each.name === name)) return true;
  const all = tokensOf(line);
  const tokens = all.filter((token, i) => isVisible(token) && (token !== name || isInCode(all, i)));
  return tokens.some((token, i) => {
    const last = tokens[i - 1];
    const next = tokens[i + 1] ?? "";
    if (token !== name) return false;
    if (last === undefined) return next === "=" || (next === ":" && tokens.includes("="));
    const followsType = (isWord(last) || "*&>".includes(last)) && i < 5 && next === "=";
    if (last === "as") return /^\s*(?:async )?(?:import|from|use|with|except) /.test(line);
    if (last === "for") return tokens.slice(i + 1).some((each) => ["in", "of", "="].includes(each));
    // In `const int size` the keyword's neighbour is a type.
    const isType = ["*", "&"].includes(next) || (isWord(next) && !AFTER_NAME.includes(next) && !isImport(line));
    return (
      (DECLARING.includes(last) && (!isType || last === "define")) ||
      followsType ||
      (isImport(line) && ["{", ","].includes(last) && next !== "as")
    );
  });
}

export function isImport(line: string): boolean {
  return /^(?:import|from|use) /.test(line) || line.includes("= require(");
}

/** Whether a function's name and parameters begin on this line. */
export function isDefinition(line: string): boolean {
  return signatureOf(line) !== undefined;
}

export interface Signature {
  readonly name: string;
  /** Whether the parameters end on this line. */
  readonly isClosed: boolean;
  readonly parameters: readonly { readonly name: string; readonly isOptional: boolean }[];
}

export function signatureOf(line: string): Signature | undefined {
  const [head, name] = DEFINITIONS.map((pattern) => pattern.exec(line.trim())).find(Boolean) ?? [];
  if (!head || !name || NOT_FUNCTIONS.includes(name)) return undefined;
  const parameters: string[] = [""];
  let depth = 1;
  for (const token of tokensOf(line.trim().slice(head.length))) {
    depth += depthChange(token) + Number(token === "<") - Number(token === ">");
    if (depth === 0) break;
    if (depth === 1 && token === ",") parameters.push("");
    else parameters[parameters.length - 1] += token;
  }
  const described = parameters.map((text) => {
    const words = tokensOf(text.split(/=|:(?<!::)(?!:)/)[0] ?? "").filter(isWord);
    return {
      name: (head.startsWith("func ") ? words[0] : words.at(-1)) ?? "",
      isOptional: /[=?]|^\s?\*|\.\.\./.test(text),
    };
  });
  return {
    name,
    isClosed: depth === 0,
    parameters: described.filter(({ name }) => !["", "self", "cls", "void"].includes(name)),
  };
}

/** Each pattern matches a definition up to the bracket that opens its parameters. */
const DEFINITIONS = [
  /^(?:\w+ ){0,3}(?:def|function|fn|func|fun) (?:\([^()]{1,60}\) )?([\p{L}\p{N}_$]+)\(/u,
  /^(?:\w+ ){1,2}([\p{L}\p{N}_$]+) = (?:async )?\((?=.{0,300}=>)/u,
  /^(?:[\w:<>*&[\]]+ ){0,4}[*&]?(?:\w+::)?([\p{L}\p{N}_$]+)\((?=[^()]{0,300}\)[^()=]{0,80}\{$)/u,
];
const NOT_FUNCTIONS = ["if", "for", "while", "switch", "catch", "function"];
const DECLARING = "const let var val mut class type interface enum struct import define".split(" ");
const AFTER_NAME = ["in", "of", "extends", "implements", "struct", "interface"];
