// Follows inserted text through later edits, to tell how much of it is still there.

export interface Edit {
  readonly offset: number;
  readonly removedLength: number;
  readonly text: string;
  readonly isUndoOrRedo?: boolean;
}

export interface Piece {
  readonly offset: number;
  readonly text: string;
}

export interface Insertion {
  readonly text: string;
  pieces: readonly Piece[];
}

export function piecesAfter({ text, pieces }: Insertion, edit: Edit): Piece[] {
  const restoredAt = edit.isUndoOrRedo && pieces.length === 0 ? edit.text.indexOf(text) : -1;
  return restoredAt < 0
    ? pieces.flatMap((piece) => surviving(piece, edit))
    : [{ offset: edit.offset + restoredAt, text }];
}

function surviving(piece: Piece, { offset, removedLength, text }: Edit): Piece[] {
  const cutFrom = offset - piece.offset;
  const cutTo = offset + removedLength - piece.offset;
  const shift = text.length - removedLength;
  if (cutTo <= 0) return [{ ...piece, offset: piece.offset + shift }];
  if (cutFrom >= piece.text.length) return [piece];
  // A formatter replaces a stretch with much the same text, and so does the editor when it inserts the last word.
  const foundAt = cutFrom <= 0 && cutTo >= piece.text.length ? text.indexOf(piece.text) : -1;
  if (foundAt >= 0) return [{ ...piece, offset: offset + foundAt }];
  const head = { offset: piece.offset, text: piece.text.slice(0, Math.max(0, cutFrom)) };
  const tail = { offset: offset + text.length, text: piece.text.slice(cutTo) };
  return [head, tail].filter((part) => part.text !== "");
}
