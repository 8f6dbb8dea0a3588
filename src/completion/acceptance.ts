// Counts what the user does with suggestions. The editor reports only a whole accept, so the rest is read from edits.
import type { Counts } from "../metrics/dailyTotals";
import type { AcceptanceCounts } from "../metrics/sessionSummary";
import type { Suggestion } from "../protocol/suggestion";
import { piecesAfter, type Edit, type Insertion, type Piece } from "./pieces";

/** One appearance of a suggestion. Typing through it shows its rest again, and that is still the same suggestion. */
interface Showing {
  readonly uri: string;
  readonly languageId: string;
  /** Beside the IntelliSense list Tab is usually meant for its item, so there a suggestion counts only once it is taken. */
  outcome: "uncounted" | "none" | "part" | "whole";
  offset: number;
  /** What is left of each alternative that the user has followed so far. */
  rests: readonly Suggestion[];
  isBeingTaken: boolean;
}

/** What an edit added. Whether it was typed or taken is known only when the cursor follows it. */
interface Addition extends Piece {
  readonly uri: string;
  /** How much of the text the document had already, as a closer that was stepped over. */
  readonly replacedLength: number;
  readonly showing?: Showing;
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
  private latest: { readonly addition: Addition; isCounted: boolean } | undefined;
  private readonly watched = new Map<Insertion & { readonly uri: string }, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly onChange: () => void = () => undefined,
    private readonly onCount: OnCount = () => undefined,
  ) {}

  show(uri: string, offset: number, offered: readonly Suggestion[], languageId: string, isBesideList = false): void {
    // A closer that the editor inserted meanwhile may have changed the end of the text.
    const isAlike = ({ text: rest }: Suggestion): boolean =>
      rest !== "" && offered.some(({ text }) => text.startsWith(rest) || rest.startsWith(text));
    const here = this.showingAt(uri, offset);
    this.current = here?.rests.some(isAlike) ? here : newShowing(uri, offset, languageId);
    this.current.rests = offered;
    if (!isBesideList) this.countAsShown(this.current);
  }

  /** The editor showed nothing, so the next edit cannot be an accept. */
  hide(): void {
    this.current = undefined;
  }

  /** The rest of a suggestion that is being taken by words or lines. Asking anew could give another text. */
  beingTaken(uri: string, offset: number): Suggestion[] {
    const showing = this.showingAt(uri, offset);
    return showing?.isBeingTaken ? showing.rests.filter(({ text }) => text !== "") : [];
  }

  edit(uri: string, edit: Edit): void {
    for (const insertion of this.watched.keys()) {
      if (insertion.uri === uri) insertion.pieces = piecesAfter(insertion, edit);
    }
    const current = this.current?.uri === uri ? this.current : undefined;
    // The editor writes again what was typed or taken since the suggestion appeared.
    const rewritten = current ? current.offset - edit.offset : -1;
    const showing = rewritten >= 0 && rewritten <= edit.removedLength && !edit.isUndoOrRedo ? current : undefined;
    const skipped = showing ? rewritten : 0;
    const offset = edit.offset + skipped;
    const text = edit.text.slice(skipped);
    const addition = { uri, offset, text, replacedLength: edit.removedLength - skipped, showing };
    this.latest = { addition, isCounted: false };
    // Taking the list's item brings the cursor to where the suggestion starts.
    if (current && !showing && edit.offset + edit.text.length !== current.offset) this.hide();
  }

  /** A key and a word of the suggestion can be the same edit. Only the cursor's event says which it was. */
  cursorMoved(uri: string, offset: number, isByKey: boolean): void {
    const { latest, current } = this;
    if (current?.uri !== uri || offset === current.offset) return;
    if (latest?.addition.showing !== current || latest.addition.offset !== current.offset) return this.hide();
    const { text, replacedLength } = latest.addition;
    // A typed bracket comes with its closer, which stays ahead of the cursor.
    const passed = isByKey ? text.slice(0, Math.max(0, offset - current.offset)) : text;
    const followed = current.rests.filter((rest) => passed !== "" && rest.text.startsWith(passed));
    if (followed.length === 0) return this.hide();
    current.offset += passed.length;
    current.rests = followed.map((rest) => ({
      text: rest.text.slice(passed.length),
      replaceAfter: Math.max(0, rest.replaceAfter - replacedLength),
    }));
    current.isBeingTaken = !isByKey;
    if (!isByKey) this.accept(current, "part");
  }

  /** Called after the edit that it made. */
  acceptWhole(languageId: string): void {
    const addition = this.latest?.addition;
    if (addition) this.accept(addition.showing ?? newShowing(addition.uri, addition.offset, languageId), "whole");
    this.latest = this.current = undefined;
  }

  dispose(): void {
    for (const timer of this.watched.values()) clearTimeout(timer);
  }

  private showingAt(uri: string, offset: number): Showing | undefined {
    return this.current?.uri === uri && this.current.offset === offset ? this.current : undefined;
  }

  private countAsShown(showing: Showing): void {
    if (showing.outcome !== "uncounted") return;
    showing.outcome = "none";
    this.counts.shown++;
    this.onCount(showing.languageId, { shown: 1 });
    this.onChange();
  }

  private accept(showing: Showing, outcome: "part" | "whole"): void {
    const { languageId } = showing;
    this.countAsShown(showing);
    this.onCount(languageId, {
      accepted: Number(showing.outcome === "none"),
      acceptedWhole: Number(outcome === "whole"),
    });
    if (showing.outcome === "part") this.counts.acceptedInPart--;
    this.counts[outcome === "whole" ? "acceptedWhole" : "acceptedInPart"]++;
    showing.outcome = outcome;
    if (this.latest && !this.latest.isCounted) {
      this.latest.isCounted = true;
      this.countInserted(this.latest.addition, languageId);
    }
    this.onChange();
  }

  private countInserted({ uri, offset, text, replacedLength }: Addition, languageId: string): void {
    const chars = Math.max(0, text.length - replacedLength);
    this.counts.insertedChars += chars;
    this.onCount(languageId, { insertedChars: chars });
    const insertion = { uri, text, pieces: [{ offset, text }] };
    const insertedAt = Date.now();
    const check = (): void => {
      this.watched.delete(insertion);
      const left = insertion.pieces.reduce((sum, piece) => sum + piece.text.length, 0);
      const keptChars = Math.max(0, left - replacedLength);
      this.counts.checkedChars += chars;
      this.counts.keptChars += keptChars;
      this.onCount(languageId, { checkedChars: chars, keptChars }, insertedAt);
      this.onChange();
    };
    this.watched.set(insertion, setTimeout(check, KEPT_AFTER_MS));
  }
}

function newShowing(uri: string, offset: number, languageId: string): Showing {
  return { uri, languageId, offset, outcome: "uncounted", rests: [], isBeingTaken: false };
}

const KEPT_AFTER_MS = 30_000;
