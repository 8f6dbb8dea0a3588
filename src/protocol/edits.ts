// Parts of a text, and changes to it. All offsets count UTF-16 units.

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A change that is yet to be made: `text` is to stand in place of the span. */
export interface Replacement extends Span {
  readonly text: string;
}

/** A change that the editor has made. In a list of edits, each offset refers to the text after the previous edit. */
export interface Edit {
  readonly offset: number;
  readonly removedLength: number;
  readonly text: string;
  readonly isUndoOrRedo?: boolean;
}
