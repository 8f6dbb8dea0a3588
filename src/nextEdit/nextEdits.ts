// The way into next edits. After each of the user's edits it searches for the next, and keeps the result on offer.
import { EventEmitter } from "node:events";
import QuickLRU from "quick-lru";
import type { Counts } from "../metrics/dailyTotals";
import { textWith, type Edit } from "../protocol/edits";
import { linesBetween } from "../text/lines";
import type { Document } from "../workspace/document";
import type { Keystroke } from "../workspace/keystroke";
import type { DocumentChange } from "../workspace/typing";
import { EditSearch, type Origin, type SearchParts, type Silence } from "./editSearch";
import { EditWatch } from "./editWatch";
import { FreshProblems } from "./freshProblems";
import type { EditPlace } from "./history";
import type { NextEdit, Prediction } from "./offer";
import { PendingSearch } from "./pendingSearch";
import { NEXT_EDIT_SILENCES } from "./silences";

export type { NextEdit };
export type NextEditParts = SearchParts;

type Outcome = keyof Counts<"nextEdits">;

interface Offer extends Prediction {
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
  private readonly spent = new WeakSet<object>();
  /** The repeated edits that the user has skipped since they last typed. */
  private skipped: NextEdit[] = [];
  private origin: Origin | undefined;
  private pending: PendingSearch | undefined;
  private offer: Offer | undefined;
  /** Every key withdraws `offer`, but leaves this, to tell whether the following offer is new. */
  private lastOffer: (Offer & { readonly isTaken?: boolean }) | undefined;
  /** An offer that was taken as a whole. The editor may report its changes one by one, and they are none of the user's. */
  private landing: Offer | undefined;
  private silence: Silence = "no-edit";
  private editedUri = "";
  private problemsSeen = "";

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
    const { offer } = this;
    if (!offer) return undefined;
    this.parts.typing.expectNextEdit(offer.edit.uri, offer.edit.start);
    if (offer.edit.manner === "jump") {
      this.count(offer, "accepted");
      this.withdraw("no-edit");
    }
    return offer.edit;
  }

  /**
   * The front is about to apply the result. `documents` are those of its files. Undefined if one of them is not the very
   * text that the edit was made for.
   */
  take(documents: readonly Document[]): NextEdit | undefined {
    const edit = this.offer?.edit;
    const textAt = (uri: string): string | undefined => documents.find((each) => each.uri === uri)?.slice(0);
    if (!edit?.files.every(({ file }) => file.text === textAt(file.uri))) {
      this.search.forget();
      return void this.withdraw("changed");
    }
    if (edit.manner === "atOnce") this.landing = this.offer;
    const change = edit.manner === "inPlace" ? edit.files[0]?.changes[0] : undefined;
    if (change) this.parts.typing.expectNextEdit(edit.uri, change.start + change.text.length, change);
    return edit;
  }

  dismiss(): void {
    const { offer } = this;
    if (offer) {
      this.turnDown(offer);
      this.count(offer, "dismissed");
    }
    this.withdraw("escaped");
    this.parts.typing.escaped();
  }

  /** Passes over this one place, and goes on to the next. */
  skip(): void {
    const { offer, origin } = this;
    if (!offer || !origin) return;
    if (offer.source === "example") this.skipped.push(offer.edit);
    else this.dismissed.set(offer.key, true);
    this.count(offer, "dismissed");
    this.withdraw("no-match");
    const { document, offset } = this.parts.typing.current ?? origin;
    // A jump may have led to another file, where the search then has to go on.
    this.searchFrom(document === origin.document ? origin : { ...origin, document, offset });
  }

  /** Searches again, since a compiler says only later what an edit has broken. */
  problemsChanged(): void {
    const { origin, offer, pending } = this;
    // A rename that began at a use may turn out to be a name that lacks its import.
    if (!origin || (offer && offer.source !== "rename")) return;
    if (pending) return void pending.hasEnded.then(() => this.problemsChanged());
    const problems = this.problems.stateOf(origin.document);
    if (problems === this.problemsSeen) return;
    this.problemsSeen = problems;
    this.searchFrom(origin);
  }

  /**
   * Withdraws the offer and ends the search. `rulesOut` also clears the history, which may hold text that is now
   * excluded.
   */
  forget(rulesOut = false): void {
    const wasSearching = this.pending !== undefined;
    if (rulesOut) this.watch.forget();
    this.search.forget();
    this.landing = undefined;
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
    if (this.landing && !isPartOf(this.landing.edit, change)) this.landing = undefined;
    const author = this.watch.note(change, this.landing !== undefined);
    const { latestExamples, latestPlace } = this.watch.history;
    if (document === typing.current?.document) this.editedUri = document.uri;
    if (this.landing) return this.finishAtOnce(this.landing);
    const concerns = (some: Offer | undefined): boolean =>
      some?.edit.files.some(({ file }) => file.uri === document.uri) ?? false;
    if (author === "undo" && lastOffer?.isTaken && concerns(lastOffer)) this.turnDown(lastOffer);
    if (author === "undo" || author === "other") {
      if (document === this.origin?.document || concerns(offer)) this.withdraw("not-yours");
      return;
    }
    if (offer && isNextEdit) {
      this.lastOffer = { ...offer, isTaken: true };
      this.count(offer, "accepted");
    }
    if (offer && !isNextEdit && latestPlace !== offer.cause) this.passOver(offer);
    if (lastOffer?.isTaken && !isNextEdit) this.lastOffer = undefined;
    if (!isNextEdit) this.skipped = [];
    this.withdraw("no-edit");
    this.problems.noteEdit(document);
    this.problemsSeen = "";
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

  /** The cursor stays where it is, and what the user wrote there may need a further fix. */
  private finishAtOnce(offer: Offer): void {
    const { origin, lastOffer } = this;
    if (lastOffer?.isTaken && lastOffer.edit === offer.edit) return;
    this.lastOffer = { ...offer, isTaken: true };
    this.count(offer, "accepted");
    if (offer.source === "rename" && offer.cause) this.spent.add(offer.cause);
    this.watch.retypings.forget();
    this.withdraw("no-edit");
    const { current } = this.parts.typing;
    if (origin && current?.document === origin.document)
      this.origin = { ...origin, offset: current.offset, isNextEdit: true };
  }

  /** A search belongs to one keystroke. If the cursor stays near, the next keystroke starts the search again. */
  private followCursor(current: Keystroke | undefined, previous: Keystroke | undefined): void {
    const { origin, offer, pending, watch } = this;
    const left = previous?.document !== current?.document ? previous?.document : undefined;
    if (left && watch.history.examples.some(({ place }) => place.uri === left.uri)) void this.search.review(left);
    const file = current && watch.fileOf(current.document);
    if (current) this.search.lookAhead(current);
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
    const isInOfferedText = offer?.edit.uri === document.uri && offer.edit.files[0]?.file.text === text;
    if (document !== origin.document) return isInOfferedText;
    if (cause === "nextEdit") return true;
    if (cause === "move" && this.parts.typing.offers.wantsIndent) return false;
    return linesBetween(text, offset, origin.offset, 1) === 0 || (isInOfferedText && this.isNear(offer));
  }

  private searchFrom(origin: Origin): void {
    const { current } = this.parts.typing;
    if (!current) return;
    this.origin = origin;
    this.pending = new PendingSearch();
    this.runSearch(origin, this.pending, current);
  }

  private runSearch(origin: Origin, pending: PendingSearch, { signal }: Keystroke): void {
    this.silence = "working";
    const isDismissed = ({ key, causes }: Pick<Prediction, "key" | "causes">): boolean =>
      this.dismissed.has(key) || (causes.length > 0 && causes.every((cause) => this.spent.has(cause)));
    const finish = (found: Prediction | Silence): void => {
      if (signal.aborted || pending !== this.pending) return;
      this.pending = undefined;
      if (typeof found === "string") this.silence = found;
      else this.show(found);
      pending.end();
    };
    this.search
      .run(origin, { signal, isDismissed, skipped: this.skipped, onPause: pending.pause })
      .then(finish, () => finish("failed"));
  }

  private show(prediction: Prediction): void {
    const { lastOffer } = this;
    const offer = { ...prediction, cause: this.watch.history.latestPlace };
    // An offer counts as shown only once while the user types on at the edit that causes it.
    const isSame =
      lastOffer && !lastOffer.isTaken && lastOffer.cause === offer.cause && lastOffer.edit.line === offer.edit.line;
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

  private turnDown(offer: Offer): void {
    this.dismissed.set(offer.key, true);
    for (const cause of offer.causes) this.spent.add(cause);
  }

  /** The calls of a function still lack their argument after the user has edited something else, or one of them by hand. */
  private passOver(offer: Offer): void {
    if (offer.source !== "parameter") for (const cause of offer.causes) this.spent.add(cause);
  }

  private count({ source }: Offer, outcome: Outcome): void {
    this.counts[outcome]++;
    this.emit("count", source, outcome);
  }

  private isNear({ edit }: Offer): boolean {
    const { current } = this.parts.typing;
    if (current?.document.uri !== edit.uri) return false;
    return linesBetween(edit.files[0]?.file.text ?? "", current.offset, edit.start, NEAR_LINES + 1) <= NEAR_LINES;
  }
}

function isPartOf({ files }: NextEdit, { document, edits }: DocumentChange): boolean {
  const own = files.find(({ file }) => file.uri === document.uri);
  if (!own || edits[0]?.isUndoOrRedo) return false;
  const isOffered = ({ text, removedLength }: Edit): boolean =>
    own.changes.some((change) => change.text === text && change.end - change.start === removedLength);
  // An editor may also trim or join the changes.
  return edits.every(isOffered) || textWith(own.file.text, own.changes) === document.slice(0);
}

const NEAR_LINES = 8;
const DONE = Promise.resolve();
