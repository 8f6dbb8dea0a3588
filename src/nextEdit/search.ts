// What the search for one rule in one file has found.
import type { FileText } from "../protocol/edits";
import type { Example } from "./history";
import type { Rule } from "./rule";

export interface Search {
  readonly rule: Rule;
  readonly file: FileText;
  /** The user's place, if they are in this file. */
  readonly offset: number | undefined;
  readonly examples: readonly Example[];
  /** The fits on either side of the user's place, the nearest first. */
  readonly below: readonly Fit[];
  readonly above: readonly Fit[];
  /** The newest first. */
  readonly supporters: readonly Supporter[];
  /** How often the rule fitted a line that the user edited in another way. */
  readonly objections: number;
}

/** Whole lines that the rule fits. */
export interface Fit {
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly after: string;
}

/** An edit that the rule would have made. */
export interface Supporter {
  readonly example: Example;
  readonly before: string;
  /** Whether the rule explains the whole edit. */
  readonly isWhole: boolean;
}
