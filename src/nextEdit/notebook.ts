// A notebook's cells share their names, so trees read them as one text. Any other document is such a text by itself.
import type { FileChanges, FileText, Replacement } from "../protocol/edits";
import { textOf, type Document } from "../workspace/document";

export class JoinedCells {
  readonly file: FileText;
  /** Where the document's own text begins in `file`. */
  readonly ownStart: number;
  private readonly cells: { readonly file: FileText; readonly start: number }[] = [];

  /** `ownText` stands for the document's text. */
  constructor(document: Document, ownText: string) {
    const { uri, path, languageId, neighbours } = document;
    const all = [...(neighbours?.before ?? []), document, ...(neighbours?.after ?? [])];
    let start = 0;
    for (const cell of all.filter((each) => each.languageId === languageId)) {
      const file = cell === document ? { uri, path, languageId, text: ownText } : textOf(cell);
      this.cells.push({ file, start });
      start += file.text.length + 1;
    }
    const text = this.cells.map(({ file }) => file.text).join("\n");
    // A notebook's own commands, such as `%time` and `!pip`, are no code. They become comments of the same length.
    this.file = { uri, path, languageId, text: neighbours ? text.replace(/^[%!]/gm, "#") : text };
    this.ownStart = this.cells.find(({ file }) => file.uri === uri)?.start ?? 0;
  }

  /** Hands changes of the joined text to their cells. */
  split(changes: readonly Replacement[]): FileChanges[] {
    return this.cells.map(({ file, start }) => ({
      file,
      changes: changes
        .filter((change) => start <= change.start && change.end <= start + file.text.length)
        .map((change) => ({ ...change, start: change.start - start, end: change.end - start })),
    }));
  }

  /** The reverse of `split`, for one cell. Undefined for a file that is none of the cells. */
  startOf(uri: string): number | undefined {
    return this.cells.find(({ file }) => file.uri === uri)?.start;
  }

  cell(uri: string): FileText | undefined {
    return this.cells.find(({ file }) => file.uri === uri)?.file;
  }
}
