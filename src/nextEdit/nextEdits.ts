// The way into next edits. After each of the user's edits it searches for the next, and keeps the result on offer.
import { EventEmitter } from "node:events";
import QuickLRU from "quick-lru";
import type { Counts } from "../metrics/dailyTotals";
import { linesBetween } from "../text/lines";
import type { Document } from "../workspace/document";
import type { Keystroke } from "../workspace/keystroke";
import type { DocumentChange, Typing } from "../workspace/typing";
import type { CandidateEdit } from "./byExample";
import { EditSearch, type Origin, type SearchParts, type Silence } from "./editSearch";
import { EditWatch } from "./editWatch";
import { FreshProblems } from "./freshProblems";
import type { EditPlace, Example } from "./history";
import { offerOf, type NextEdit } from "./offer";
import { PendingSearch } from "./pendingSearch";
import type { Prediction } from "./predictor";
import { NEXT_EDIT_SILENCES } from "./silences";

export type { NextEdit };
export type NextEditParts = SearchParts & { readonly typing: Typing };

type Outcome = keyof Counts<"nextEdits">;

interface Offer {
  readonly prediction: Prediction;
  readonly edit: NextEdit;
  /** The user's latest edit when the prediction was made. */
  readonly cause: EditPlace | undefined;
}

export class NextEdits extends EventEmitter<{ change: []; count: [source: string, Outcome] }> {
  readonly counts: Counts<"nextEdits"> = { shown: 0, accepted: 0, dismissed: 0 };
  private readonly watch = new EditWatch();
  private readonly problems: FreshProblems;
  private readonly search: EditSearch;
  private readonly dismissed = new QuickLRU<string, true>({ maxSize: 200 });
  /** Edits whose prediction was turned down or passed over. They lead to no further prediction. */
  private readonly spent = new WeakSet<EditPlace>();
  private origin: Origin | undefined;
  private pending: PendingSearch | undefined;
  private offer: Offer | undefined;
  /** Every key withdraws `offer`, but leaves this, to tell whether the following offer is new. */
  private lastOffer: (Offer & { readonly isTaken?: boolean }) | undefined;
  private silence: Silence = "no-edit";
  private editedUri = "";
  private lastProblem = "";

  constructor(private readonly parts: NextEditParts) {
    super();
    this.problems = new FreshProblems(parts.host.workspace, parts.clock);
    this.search = new EditSearch(parts, this.watch, this.problems);
    parts.typing.on("edit", (change) => this.followEdit(change));
    parts.typing.on("keystroke", (current, previous) => this.followCursor(current, previous));
  }

  /** An edit that is not near the cursor is jumped to before it is taken. */
  get current(): (NextEdit & { readonly isNear: boolean }) | undefined {
    return this.offer && { ...this.offer.edit, isNear: this.isNear(this.offer) };
  }

  /** Resolves once a sure edit is on offer, or there is none. */
  get searched(): Promise<void> {
    return this.pending?.hasPaused ?? DONE;
  }

  /** Resolves once the models have had their say too. */
  get settled(): Promise<void> {
    return this.pending?.hasEnded ?? DONE;
  }

  /** The front is about to move the cursor to the result's start. */
  jump(): NextEdit | undefined {
    const edit = this.offer?.edit;
    if (edit) this.parts.typing.expectNextEdit(edit.uri, edit.start);
    return edit;
  }

  /** The front is about to apply the result. Undefined if the document is not the very text that it was made for. */
  take(document: Document): NextEdit | undefined {
    const { offer } = this;
    const isExact = offer?.edit.uri === document.uri && offer.prediction.file.text === document.slice(0);
    if (!isExact) return void this.withdraw("left");
    const { edit } = offer;
    this.parts.typing.expectNextEdit(edit.uri, edit.start + edit.text.length, edit);
    return edit;
  }

  dismiss(): void {
    const { offer } = this;
    if (offer) {
      this.turnDown(offer.prediction);
      this.count(offer, "dismissed");
    }
    this.withdraw("escaped");
    this.parts.typing.escaped();
  }

  /** Searches again if there is a fresh error, since a compiler says only later what an edit has broken. */
  problemsChanged(): void {
    const { origin } = this;
    const { current } = this.parts.typing;
    if (!origin || !current || this.offer) return;
    if (this.pending) return void this.pending.hasEnded.then(() => this.problemsChanged());
    const [problem] = this.problems.around(origin, this.watch.fileOf(origin.document)?.text ?? "");
    if (!problem || problem.message === this.lastProblem) return;
    this.lastProblem = problem.message;
    this.pending = new PendingSearch();
    this.runSearch(origin, this.pending, current);
  }

  /**
   * Withdraws the offer and ends the search. `rulesOut` also clears the history, which may hold text that is now
   * excluded.
   */
  forget(rulesOut = false): void {
    const wasSearching = this.pending !== undefined;
    if (rulesOut) this.watch.history.forget();
    this.withdraw("no-edit");
    if (wasSearching) this.parts.typing.renew();
  }

  /**
   * Says why there is a next edit or none. Undefined if the same reason stops suggestions, or the last edit was
   * elsewhere.
   */
  async explain(): Promise<string | undefined> {
    const document = this.parts.typing.current?.document;
    const own = document?.uri === this.editedUri ? this.silence : undefined;
    const silence = document && ((await this.search.refusal(document)) ?? own);
    if (this.offer) return `A next edit is on offer, in line ${this.offer.edit.line + 1}.`;
    const reason = Object.entries(NEXT_EDIT_SILENCES).find(([name]) => name === silence)?.[1];
    return reason && `No next edit: ${reason}`;
  }

  private followEdit(change: DocumentChange): void {
    const { document, edits, isNextEdit } = change;
    const { offer, lastOffer } = this;
    const { typing, clock } = this.parts;
    const author = this.watch.note(change);
    const { latestExamples, latestPlace } = this.watch.history;
    if (document === typing.current?.document) this.editedUri = document.uri;
    if (author === "undo" && lastOffer?.isTaken && lastOffer.edit.uri === document.uri)
      this.turnDown(lastOffer.prediction);
    if (author === "undo" || author === "other") {
      if (document === this.origin?.document || document.uri === offer?.edit.uri) this.withdraw("not-yours");
      return;
    }
    if (offer && isNextEdit) {
      this.lastOffer = { ...offer, isTaken: true };
      this.count(offer, "accepted");
    }
    if (offer && !isNextEdit && latestPlace !== offer.cause) this.spend(offer.prediction.supporters);
    if (lastOffer?.isTaken && !isNextEdit) this.lastOffer = undefined;
    this.withdraw("no-edit");
    this.problems.noteEdit(document);
    this.lastProblem = "";
    const [edit] = edits;
    if (!edit || latestExamples.length === 0 || document !== typing.current?.document) return;
    // Once a new line has led to an offer, the offer must keep up with further keys on that line, without a pause.
    const isNewText = lastOffer?.cause !== latestPlace && latestExamples.every(({ before }) => before.trim() === "");
    const isUnfinished = !isNextEdit && (edit.text === "" || isNewText);
    const offset = isNextEdit ? edit.offset + edit.text.length : (typing.current?.offset ?? 0);
    this.origin = { document, offset, editedAt: clock.now(), isNextEdit, isUnfinished };
    // The edit's keystroke is announced next, and starts the search.
    this.pending = new PendingSearch();
  }

  /** A search belongs to one keystroke. If the cursor stays near, the next keystroke starts the search again. */
  private followCursor(current: Keystroke | undefined, previous: Keystroke | undefined): void {
    const { origin, offer, pending, watch } = this;
    const left = previous?.document !== current?.document ? previous?.document : undefined;
    if (left && watch.history.examples.some(({ place }) => place.uri === left.uri)) void this.search.review(left);
    const file = current && watch.fileOf(current.document);
    // There is no active editor for a moment, on the way from one file to another.
    const isBetweenFiles = !current && offer !== undefined && offer.edit.uri !== origin?.document.uri;
    if (!origin || isBetweenFiles) return;
    if (!current || !this.staysNear(current, origin, file?.text ?? "")) return this.withdraw("left");
    if (pending) this.runSearch(origin, pending, current);
    else this.emit("change");
  }

  private staysNear(keystroke: Keystroke, origin: Origin, text: string): boolean {
    const { offer } = this;
    const { document, offset, cause } = keystroke;
    const isInOfferedText = offer?.edit.uri === document.uri && offer.prediction.file.text === text;
    if (document !== origin.document) return isInOfferedText;
    if (cause === "nextEdit") return true;
    if (cause === "move" && this.parts.typing.offers.wantsIndent) return false;
    return linesBetween(text, offset, origin.offset, 1) === 0 || (isInOfferedText && this.isNear(offer));
  }

  private runSearch(origin: Origin, pending: PendingSearch, { signal }: Keystroke): void {
    this.silence = "working";
    const isDismissed = (candidate: CandidateEdit & Partial<Prediction>): boolean =>
      this.dismissed.has(keyOf(candidate)) ||
      (candidate.supporters?.every(({ place }) => this.spent.has(place)) ?? false);
    const finish = (found: Prediction | Silence): void => {
      if (signal.aborted || pending !== this.pending) return;
      this.pending = undefined;
      if (typeof found === "string") this.silence = found;
      else this.show(found);
      pending.end();
    };
    this.search.run(origin, { signal, isDismissed, onPause: pending.pause }).then(finish, () => finish("failed"));
  }

  private show(prediction: Prediction): void {
    const { lastOffer } = this;
    const offer = { prediction, edit: offerOf(prediction), cause: this.watch.history.latestPlace };
    // An offer counts as shown only once while the user types on at the edit that causes it.
    const isSame = lastOffer && lastOffer.cause === offer.cause && lastOffer.prediction.before === prediction.before;
    this.offer = offer;
    this.lastOffer = offer;
    if (!isSame) this.count(offer, "shown");
    this.parts.typing.offers.offerNextEdit(true);
    this.emit("change");
  }

  private withdraw(silence: Silence): void {
    const { offer } = this;
    this.pending?.end();
    this.pending = undefined;
    this.offer = undefined;
    this.origin = undefined;
    this.silence = silence;
    if (!offer) return;
    this.parts.typing.offers.offerNextEdit(false);
    this.emit("change");
  }

  private turnDown(prediction: Prediction): void {
    this.dismissed.set(keyOf(prediction), true);
    this.spend(prediction.supporters);
  }

  private spend(examples: readonly Example[]): void {
    for (const { place } of examples) this.spent.add(place);
  }

  private count({ prediction }: Offer, outcome: Outcome): void {
    this.counts[outcome]++;
    this.emit("count", prediction.source, outcome);
  }

  private isNear({ prediction, edit }: Offer): boolean {
    const { current } = this.parts.typing;
    if (current?.document.uri !== edit.uri) return false;
    return linesBetween(prediction.file.text, current.offset, edit.start, NEAR_LINES + 1) <= NEAR_LINES;
  }
}

function keyOf({ file, before, after }: CandidateEdit): string {
  return JSON.stringify([file.uri, before, after]);
}

const NEAR_LINES = 8;
const DONE = Promise.resolve();
