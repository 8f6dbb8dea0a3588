// Counts what the user does with suggestions. The editor reports only a whole accept, so the rest is read from edits.
import type { Counts } from "../metrics/dailyTotals";
import type { AcceptanceCounts } from "../metrics/sessionSummary";

export interface Edit {
  readonly offset: number;
  readonly removedLength: number;
  readonly text: string;
}

/** One appearance of a suggestion. Typing through it shows its rest again, and that is still the same suggestion. */
export interface Showing {
  readonly uri: string;
  readonly languageId: string;
  readonly suggestion: { outcome: "none" | "part" | "whole" };
  offset: number;
  rest: string;
  /** The last edit, if it was taken for a key. */
  lastTyped: string;
}

interface Insertion {
  readonly uri: string;
  pieces: { offset: number; text: string }[];
}

/** Gets only increments, since the day that an earlier count went to may already be stored. */
type OnCount = (languageId: string, counts: Partial<Counts<"languages">>, insertedAt?: number) => void;

export class AcceptanceTracker {
  readonly counts: AcceptanceCounts = {
    shown: 0,
    acceptedWhole: 0,
    acceptedInPart: 0,
    insertedChars: 0,
    checkedChars: 0,
    keptChars: 0,
  };
  private current: Showing | undefined;
  private readonly watched = new Map<Insertion, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly onChange: () => void = () => undefined,
    private readonly onCount: OnCount = () => undefined,
  ) {}

  show(uri: string, offset: number, text: string, languageId = "plaintext"): Showing {
    const { current } = this;
    // A closer that the editor inserted meanwhile may have changed the end of the text.
    const goesOn =
      current?.uri === uri &&
      current.offset === offset &&
      current.rest !== "" &&
      (current.rest.startsWith(text) || text.startsWith(current.rest));
    // The same object goes on, since the editor may keep the earlier item and run its command on Tab.
    this.current = goesOn
      ? Object.assign(current, { rest: text, lastTyped: "" })
      : { uri, languageId, offset, rest: text, lastTyped: "", suggestion: { outcome: "none" } };
    if (!goesOn) {
      this.counts.shown++;
      this.onCount(languageId, { shown: 1 });
    }
    this.onChange();
    return this.current;
  }

  /** The editor showed nothing, so the next edit cannot be an accept. */
  hide(): void {
    this.current = undefined;
  }

  edit(uri: string, edit: Edit): void {
    for (const insertion of this.watched.keys()) {
      if (insertion.uri === uri) insertion.pieces = insertion.pieces.flatMap((piece) => surviving(piece, edit));
    }
    const { current } = this;
    if (current?.uri !== uri) return;
    current.lastTyped = "";
    const typed = AUTO_CLOSED.includes(edit.text) ? edit.text.charAt(0) : edit.text;
    if (typed === "" || edit.offset !== current.offset || !current.rest.startsWith(typed)) return this.hide();
    // One key gives one character, or a line break with its indentation; any more came from the suggestion.
    current.lastTyped = /^(?:.|\s+)$/su.test(typed) ? typed : "";
    if (current.lastTyped === "") this.accept(current, typed, "part");
    current.offset += typed.length;
    current.rest = current.rest.slice(typed.length);
  }

  /** Called after the edit that it made, which may have looked like typing. */
  acceptWhole(showing: Showing): void {
    const uncounted = showing.lastTyped + showing.rest;
    this.accept({ ...showing, offset: showing.offset - showing.lastTyped.length }, uncounted, "whole");
    showing.rest = showing.lastTyped = "";
  }

  dispose(): void {
    for (const timer of this.watched.values()) clearTimeout(timer);
  }

  private accept({ uri, languageId, offset, suggestion }: Showing, text: string, outcome: "part" | "whole"): void {
    this.onCount(languageId, {
      accepted: Number(suggestion.outcome === "none"),
      acceptedWhole: Number(outcome === "whole" && suggestion.outcome !== "whole"),
      insertedChars: text.length,
    });
    if (suggestion.outcome === "part") this.counts.acceptedInPart--;
    if (suggestion.outcome === "whole") this.counts.acceptedWhole--;
    this.counts[outcome === "whole" ? "acceptedWhole" : "acceptedInPart"]++;
    suggestion.outcome = outcome;
    this.counts.insertedChars += text.length;
    const insertion = { uri, pieces: [{ offset, text }] };
    const insertedAt = Date.now();
    const check = (): void => {
      this.watched.delete(insertion);
      this.counts.checkedChars += text.length;
      const keptChars = insertion.pieces.reduce((sum, piece) => sum + piece.text.length, 0);
      this.counts.keptChars += keptChars;
      this.onCount(languageId, { checkedChars: text.length, keptChars }, insertedAt);
      this.onChange();
    };
    this.watched.set(insertion, setTimeout(check, KEPT_AFTER_MS));
    this.onChange();
  }
}

function surviving(piece: Insertion["pieces"][number], { offset, removedLength, text }: Edit): Insertion["pieces"] {
  const [cutFrom, cutTo] = [offset - piece.offset, offset + removedLength - piece.offset];
  const shift = text.length - removedLength;
  if (cutTo <= 0) return [{ ...piece, offset: piece.offset + shift }];
  if (cutFrom >= piece.text.length) return [piece];
  // A formatter replaces a stretch with much the same text.
  const foundAt = cutFrom <= 0 && cutTo >= piece.text.length ? text.indexOf(piece.text) : -1;
  if (foundAt >= 0) return [{ ...piece, offset: offset + foundAt }];
  const head = { offset: piece.offset, text: piece.text.slice(0, Math.max(0, cutFrom)) };
  const tail = { offset: offset + text.length, text: piece.text.slice(cutTo) };
  return [head, tail].filter((part) => part.text !== "");
}

const KEPT_AFTER_MS = 30_000;
const AUTO_CLOSED = ["()", "[]", "{}", '""', "''", "``"];
