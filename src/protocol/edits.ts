// Parts of a text, and changes to it. All offsets count UTF-16 units.

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A change that is yet to be made: `text` is to stand in place of the span. */
export interface Replacement extends Span {
  readonly text: string;
}

/** A change that the editor has made. Of several that come together, each counts from the text that the one before left. */
export interface Edit {
  readonly offset: number;
  readonly removedLength: number;
  readonly text: string;
  readonly isUndoOrRedo?: boolean;
}
