// Where no suggestion is wanted, judged from the text alone.
import type { Snapshot } from "./anchor";
import type { Reason } from "./reasons";

export function refusalAt({ before, after }: Snapshot): Reason | undefined {
  const isInIndentation = /^[ \t]*$/.test(before.slice(before.lastIndexOf("\n") + 1));
  return isInIndentation && /^[ \t]*[^\s]/.test(after) ? "indentation" : undefined;
}
