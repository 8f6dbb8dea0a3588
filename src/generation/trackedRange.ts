// Follows a range through a document's edits.
export class TrackedRange {
  constructor(
    public start: number,
    public end: number,
  ) {}

  /** Typing just before or just after the range is outside it. */
  follow(offset: number, removedLength: number, insertedLength: number): void {
    const shift = insertedLength - removedLength;
    if (offset + removedLength <= this.start) {
      this.start += shift;
      this.end += shift;
    } else if (offset < this.end) {
      this.start = Math.min(this.start, offset);
      this.end = Math.max(this.end, offset + removedLength) + shift;
    }
  }
}
