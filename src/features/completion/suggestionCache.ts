// Recent answers, each of which keeps serving for as long as the user types what it says.
import type { Role } from "../../protocol/backend";
import type { ModelText } from "../../protocol/suggestion";
import type { Anchor } from "./anchor";

/** A state of the document: an anchor, and what has been typed since. */
export interface Position {
  readonly anchor: Anchor;
  readonly typed: string;
}

export interface Entry extends Position, ModelText {
  readonly answeredBy: Role;
  readonly implausible?: boolean;
}

export class SuggestionCache {
  private entries: Entry[] = [];

  /** Replaces any answer for the same position. */
  add(entry: Entry): void {
    this.entries = this.entries.filter((other) => typedSince(other, entry) !== "");
    this.addBeside(entry);
  }

  addBeside(entry: Entry): void {
    this.entries = [entry, ...this.entries].slice(0, MAX_ENTRIES);
  }

  /** The entries that the position lies on, newest first. */
  matching(position: Position): Entry[] {
    return this.entries.filter((entry) => restOf(entry, position) !== undefined);
  }

  clear(): void {
    this.entries = [];
  }
}

/** What is left of a text that began at `start`; undefined if the user has typed something else. */
export function restOf(start: Position & { readonly text: string }, position: Position): string | undefined {
  const since = typedSince(start, position);
  return since !== undefined && start.text.startsWith(since) ? start.text.slice(since.length) : undefined;
}

export function typedSince(start: Position, { anchor, typed }: Position): string | undefined {
  const isSamePlace =
    anchor === start.anchor ||
    (anchor.uri === start.anchor.uri && anchor.before === start.anchor.before && anchor.suffix === start.anchor.suffix);
  return isSamePlace && typed.startsWith(start.typed) ? typed.slice(start.typed.length) : undefined;
}

const MAX_ENTRIES = 64;
