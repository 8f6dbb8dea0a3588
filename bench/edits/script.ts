// Turns two versions of a project into the edits that lead from one to the other, and keeps track of those still to come.
import { diffArrays } from "diff";
import { linesOf, tidy } from "../../src/text/lines";
import { likeness } from "../../src/text/codeTokens";
import type { SourceFile } from "../corpus";

/** One line that became another, or else a run of lines that were added, removed or replaced. */
export interface Step {
  readonly before: string;
  readonly after: string;
  isDone: boolean;
}

export class Script {
  readonly steps: Step[];
  text: string;
  private readonly pieces: (string | Step)[];

  constructor(
    readonly path: string,
    readonly before: string,
    readonly after: string,
  ) {
    this.pieces = piecesOf(linesOf(tidy(before)), linesOf(tidy(after)));
    this.steps = this.pieces.filter((piece) => typeof piece !== "string");
    this.text = this.joined();
  }

  finish(step: Step): void {
    step.isDone = true;
    this.text = this.joined();
  }

  /** The step as one edit of the present text, which leaves alone what its two sides begin and end with. */
  editFor(step: Step): { offset: number; removedLength: number; text: string } {
    const { before, after } = step;
    const most = Math.min(before.length, after.length);
    let head = 0;
    let tail = 0;
    while (head < most && before[head] === after[head]) head++;
    while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const removedLength = before.length - head - tail;
    return { offset: this.offsetOf(step) + head, removedLength, text: after.slice(head, after.length - tail) };
  }

  /** The steps still to come that together give exactly this text. */
  stepsGiving(text: string): Step[] | undefined {
    // Each way through the pieces so far, by where in the text it has got to.
    let ways = new Map<number, Step[]>([[0, []]]);
    for (const piece of this.pieces) {
      const next = new Map<number, Step[]>();
      for (const [at, steps] of ways) {
        if (typeof piece !== "string" && !piece.isDone && text.startsWith(piece.after, at))
          next.set(at + piece.after.length, [...steps, piece]);
        if (text.startsWith(textOf(piece), at)) next.set(at + textOf(piece).length, steps);
      }
      ways = next;
    }
    return ways.get(text.length)?.length > 0 ? ways.get(text.length) : undefined;
  }

  offsetOf(step: Step): number {
    return this.pieces.slice(0, this.pieces.indexOf(step)).reduce((sum, piece) => sum + textOf(piece).length, 0);
  }

  private joined(): string {
    return this.pieces.map(textOf).join("");
  }
}

/** One for each file that both versions have, changed or not. */
export function scriptsBetween(before: readonly SourceFile[], after: readonly SourceFile[]): Script[] {
  const later = new Map(after.map(({ path, text }) => [path, text]));
  return before.flatMap(({ path, text }) => (later.has(path) ? new Script(path, text, later.get(path)) : []));
}

/** The tabs beside a file: its two neighbours on either side in the listing, whether they change or not. */
export function tabsBeside(script: Script, all: readonly Script[]): Script[] {
  const index = all.indexOf(script);
  return all.slice(Math.max(0, index - 2), index + 3).filter((other) => other !== script);
}

const textOf = (piece: string | Step): string =>
  typeof piece === "string" ? piece : piece.isDone ? piece.after : piece.before;

function piecesOf(before: string[], after: string[]): (string | Step)[] {
  const parts = diffArrays(before, after);
  return parts.flatMap(({ added, removed, value }, i): (string | Step)[] => {
    if (removed) return stepsOf(value, parts[i + 1]?.added ? parts[i + 1].value : []);
    return !added ? [value.join("")] : parts[i - 1]?.removed ? [] : stepsOf([], value);
  });
}

/** Within a hunk, lines that are at least half alike are paired. So are two runs of one length between such pairs. */
function stepsOf(before: string[], after: string[]): Step[] {
  const stepOf = (old: string[], fresh: string[]): Step[] =>
    old.join("") === fresh.join("") ? [] : [{ before: old.join(""), after: fresh.join(""), isDone: false }];
  const paired = (old: string[], fresh: string[]): Step[] =>
    old.length === fresh.length
      ? old.map((line, i) => ({ before: line, after: fresh[i], isDone: line === fresh[i] }))
      : stepOf(old, fresh);
  if (before.length === after.length) return paired(before, after);
  const steps: Step[] = [];
  let from = 0;
  let newFrom = 0;
  let to = 0;
  let newTo = 0;
  for (const { added, removed, count } of diffArrays(before, after, { comparator: (a, b) => likeness(a, b) >= 0.5 })) {
    if (!added && !removed) {
      steps.push(...paired(before.slice(from, to), after.slice(newFrom, newTo)));
      steps.push(...paired(before.slice(to, to + count), after.slice(newTo, newTo + count)));
      from = to + count;
      newFrom = newTo + count;
    }
    to = to + (added ? 0 : count);
    newTo = newTo + (removed ? 0 : count);
  }
  return [...steps, ...paired(before.slice(from), after.slice(newFrom))];
}
