// What a syntax tree says about the place that a command works on.
import type { Span } from "./edits";

/** The span takes in decorators, and words such as `export`. */
export interface FunctionPlace extends Span {
  /** Absent for a callback. */
  readonly name?: Span;
}

export interface Outline {
  /** The first lines of the classes and functions around the place, the outermost first. */
  readonly headers: readonly string[];
  /** The outermost definition that the place is in, or else the first one in it. */
  readonly topLevel?: { readonly name: string; readonly isDefault: boolean };
  /** In Python, the trimmed lines from the place's start to where a docstring would go. */
  readonly headerLines?: readonly string[];
  /** The indentation of a class's members, if the place follows one of them. */
  readonly memberIndent?: string;
}
