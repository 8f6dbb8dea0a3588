// Works out how much of the document an answer's code stands for. A model that is asked about a part of a line may
// answer with that part, with the whole line, or with the lines around it too.
import { bracketBalance, isWord, tokensOf } from "../text/codeTokens";
import { isBlank } from "../text/indentation";

/** A selection, with what stands before and after it on its lines. */
export interface PartOfLines {
  readonly lead: string;
  readonly part: string;
  readonly trail: string;
}

/** In doubt this says no, since replacing the selection alone deletes nothing that the user left out. */
export function restatesLines(code: string, { lead, part, trail }: PartOfLines): boolean {
  const lines = code.split("\n");
  if (isBlank(lead))
    return code.trimEnd().endsWith(trail.trim()) && bracketBalance(code) === bracketBalance(part + trail);
  if (!part.startsWith(lead.trim()) && lines.some((line) => line.trimStart().startsWith(lead.trim()))) return true;
  const target = assignedBy(lead);
  return target !== undefined && lines.some((line) => assignedBy(line) === target);
}

/** Drops the lines at either end of `code` that only repeat what stands before and after the replaced lines. */
export function withoutNeighbours(code: string, before: string, replaced: string, after: string): string {
  const lines = code.trimEnd().split("\n");
  const above = visibleLines(before.slice(-NEIGHBOURHOOD_CHARS));
  const below = visibleLines(after.slice(0, NEIGHBOURHOOD_CHARS));
  // The replaced lines may look like their neighbours themselves, as one closing brace before another does.
  const own = replaced.split("\n");
  const head = Math.max(0, overlap(above, lines) - overlap(above, own));
  const tail = Math.max(0, overlap(lines, below) - overlap(own, below));
  const rest = lines.slice(head, lines.length - tail).join("\n");
  return head + tail > 0 && !isBlank(rest) && bracketBalance(rest) === bracketBalance(replaced) ? rest : code;
}

/** How many lines end `first` and also begin `second`, whatever their indentation. */
function overlap(first: readonly string[], second: readonly string[]): number {
  for (let count = Math.min(first.length, second.length); count > 0; count--)
    if (first.slice(-count).every((line, i) => line.trim() === second[i]?.trim())) return count;
  return 0;
}

function visibleLines(text: string): string[] {
  return text.trim().split("\n");
}

/** The last name before an assignment that begins the line: `s` for `const s = …`, and for `s += …`. */
function assignedBy(line: string): string | undefined {
  const [, left] = /^([^=(]*)=(?![=>])/.exec(line) ?? [];
  return left && !/[!<>]$/.test(left) ? tokensOf(left.replace(/:.*/, "")).findLast(isWord) : undefined;
}

const NEIGHBOURHOOD_CHARS = 4000;
