// Where no suggestion is wanted, judged from the text alone.
import type { Snapshot } from "./anchor";
import { isSecret } from "./exclusions";
import type { Reason } from "./reasons";

export function refusalAt({ uri, before, after }: Snapshot): Reason | undefined {
  if (isSecret(uri)) return "secret";
  const isInIndentation = /^[ \t]*$/.test(before.slice(before.lastIndexOf("\n") + 1));
  return isInIndentation && /^[ \t]*[^\s]/.test(after) ? "indentation" : undefined;
}
