// What every feature gets for a key.
import type { Replacement } from "../protocol/edits";
import type { Caret } from "./document";

/** The cursor and the document as one key left them. Work for a keystroke is stale once its signal has fired. */
export interface Keystroke extends Caret {
  readonly version: number;
  /** "request" is an explicit request for a suggestion, and "nextEdit" a next edit's Tab. */
  readonly cause: "edit" | "move" | "escape" | "request" | "nextEdit";
  /** The item that is selected in the IntelliSense list, and what it would replace. */
  readonly listItem?: Replacement;
  readonly signal: AbortSignal;
}
