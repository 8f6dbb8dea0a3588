// Holds the one predicted edit that is on offer, until it is taken, dismissed or outdated.
import { EventEmitter } from "node:events";
import QuickLRU from "quick-lru";
import type { CandidateEdit } from "./byExample";
import type { Example, EditPlace } from "./history";
import { linesBetween, lineStart } from "../text/lines";
import { offerOf, type NextEdit } from "./offer";
import type { Prediction } from "./predictor";
import { NEXT_EDIT_SILENCES } from "./silences";
import type { Counts } from "../metrics/dailyTotals";
import { EditSearch, type Origin, type SearchParts, type Silence } from "./editSearch";
import { EditWatch } from "./editWatch";
import type { Caret, Document, Edit } from "../workspace/host";

export type { NextEdit };

type Outcome = keyof Counts<"nextEdits">;

interface Offer {
  readonly prediction: Prediction;
  readonly edit: NextEdit;
  /** The user's latest edit when it was made. */
  readonly cause: EditPlace | undefined;
}

export class NextEdits extends EventEmitter<{ change: []; count: [source: string, Outcome] }> {
  readonly counts: Counts<"nextEdits"> = { shown: 0, accepted: 0, dismissed: 0 };
  /** The first resolves once a sure edit is on offer or there is none, and the second when the models have had their say. */
  searched = Promise.resolve();
  settled = Promise.resolve();
  private readonly watch = new EditWatch();
  private readonly search: EditSearch;
  private readonly dismissed = new QuickLRU<string, true>({ maxSize: 200 });
  /** Edits whose prediction was turned down or passed over. They lead to no other. */
  private readonly spent = new WeakSet<EditPlace>();
  private origin: Origin | undefined;
  private offer: Offer | undefined;
  /** It outlasts the offer, which every key withdraws. */
  private last: (Offer & { isTaken?: boolean }) | undefined;
  private silence: Silence = "no-edit";
  private editedUri = "";
  private working = new AbortController();
  private problemsSeen = "";

  constructor(parts: SearchParts) {
    super();
    this.search = new EditSearch(parts, this.watch);
  }

  /** One that is not near is jumped to before it is taken. */
  get current(): (NextEdit & { readonly isNear: boolean }) | undefined {
    return this.offer && { ...this.offer.edit, isNear: this.isNear(this.offer) };
  }

  /** The front is about to apply the result. Undefined if the document is not the very text that it was made for. */
  take(document: Document): NextEdit | undefined {
    const { offer } = this;
    const isExact = offer?.edit.uri === document.uri && offer.prediction.file.text === document.slice(0);
    if (!isExact) return void this.withdraw("left");
    this.last = { ...offer, isTaken: true };
    return offer.edit;
  }

  dismiss(): void {
    const { offer } = this;
    if (offer) {
      this.turnDown(offer.prediction);
      this.count(offer, "dismissed");
    }
    this.withdraw("escaped");
  }

  edited(document: Document, edits: readonly Edit[]): void {
    const { offer, last, watch } = this;
    const isTaken = last?.isTaken === true && last.edit === offer?.edit && document.uri === offer.edit.uri;
    const author = watch.note(document, edits, isTaken);
    if (document === watch.caret?.document) this.editedUri = document.uri;
    if (isTaken) this.count(offer, "accepted");
    if (author === "undo" && last?.isTaken && last.edit.uri === document.uri) this.turnDown(last.prediction);
    if (author === "undo" || author === "other") {
      if (document === this.origin?.document || document.uri === offer?.edit.uri) this.withdraw("not-yours");
      return;
    }
    if (offer && !isTaken && watch.history.latestPlace !== offer.cause) this.spend(offer.prediction.supporters);
    if (last?.isTaken && !isTaken) this.last = undefined;
    this.withdraw("no-edit");
    const edit = edits[0] as Edit;
    const offset = isTaken ? edit.offset + edit.text.length : (watch.caret?.offset ?? 0);
    this.search.noteEdit(document);
    this.problemsSeen = "";
    const { latestExamples, latestPlace } = watch.history;
    // What a new line has led to already must keep up with its further keys.
    const isNewText = last?.cause !== latestPlace && latestExamples.every(({ before }) => before.trim() === "");
    const isUnfinished = !isTaken && (edit.text === "" || isNewText);
    if (latestExamples.length > 0) this.predict({ document, offset, isTaken, isUnfinished });
  }

  moved(caret: Caret | undefined): void {
    const { origin, offer, watch } = this;
    const left = watch.caret?.document;
    watch.moved(caret);
    if (left && left !== caret?.document && watch.history.examples.some(({ place }) => place.uri === left.uri))
      void this.search.review(left);
    // There is no active editor for a moment, on the way from one to another.
    if (!origin || (!caret && offer && offer.edit.uri !== origin.document.uri)) return;
    const text = (caret && watch.fileOf(caret.document)?.text) ?? "";
    const isAtOrigin = caret?.document === origin.document && linesBetween(text, caret.offset, origin.offset, 1) === 0;
    const isAtOffer = offer && this.isNear(offer) && offer.prediction.file.text === text;
    const wantsIndent =
      caret &&
      ![origin.offset, offer?.edit.start, offer?.edit.end].includes(caret.offset) &&
      text.slice(lineStart(text, caret.offset), caret.offset).trim() === "";
    const isOnTheWay = caret && offer?.edit.uri === caret.document.uri && caret.document !== origin.document;
    if (isOnTheWay ? offer.prediction.file.text === text : (isAtOrigin || isAtOffer) && !wantsIndent)
      this.emit("change");
    else this.withdraw("left");
  }

  /** A compiler says what an edit has broken only some time after it. */
  problemsChanged(): void {
    const { origin } = this;
    const file = origin && !this.offer && this.watch.fileOf(origin.document);
    const [problem] = file ? this.search.freshProblems(origin, file.text) : [];
    if (!origin || !problem || problem.message === this.problemsSeen) return;
    this.problemsSeen = problem.message;
    this.predict(origin);
  }

  /** With `rulesOut`, the history may hold text that is now excluded. */
  forget(rulesOut = false): void {
    if (rulesOut) this.watch.history.forget();
    this.withdraw("no-edit");
  }

  /** Undefined where the reason is the one that keeps suggestions away too, or the last edit was in another file. */
  async explain(): Promise<string | undefined> {
    const { caret } = this.watch;
    const own = caret?.document.uri === this.editedUri ? this.silence : undefined;
    const silence = caret && ((await this.search.refusal(caret.document)) ?? own);
    if (this.offer) return `A next edit is on offer, in line ${this.offer.edit.line + 1}.`;
    const reason = Object.entries(NEXT_EDIT_SILENCES).find(([name]) => name === silence)?.[1];
    return reason && `No next edit: ${reason}`;
  }

  private predict(origin: Origin): void {
    this.working.abort();
    const { signal } = (this.working = new AbortController());
    this.origin = origin;
    this.silence = "working";
    let onPause = (): void => undefined;
    this.searched = new Promise((resolve) => (onPause = resolve));
    const isDismissed = (candidate: CandidateEdit & Partial<Prediction>): boolean =>
      this.dismissed.has(keyOf(candidate)) ||
      (candidate.supporters?.every(({ place }) => this.spent.has(place)) ?? false);
    this.settled = this.search
      .run(origin, { signal, isDismissed, onPause })
      .then((found) => {
        if (signal.aborted) return;
        if (typeof found === "string") this.silence = found;
        else this.show(found);
      })
      .catch(() => undefined)
      .finally(onPause);
  }

  private show(prediction: Prediction): void {
    const { last } = this;
    const offer = { prediction, edit: offerOf(prediction), cause: this.watch.history.latestPlace };
    // It is the same one for as long as the user types on at the edit that causes it.
    const isSame = last && last.cause === offer.cause && last.prediction.before === prediction.before;
    this.offer = this.last = offer;
    if (!isSame) this.count(offer, "shown");
    this.emit("change");
  }

  private withdraw(silence: Silence): void {
    const { offer } = this;
    this.working.abort();
    this.offer = undefined;
    this.origin = undefined;
    this.silence = silence;
    if (offer) this.emit("change");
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
    const { caret } = this.watch;
    return (
      caret?.document.uri === edit.uri &&
      linesBetween(prediction.file.text, caret.offset, edit.start, NEAR_LINES + 1) <= NEAR_LINES
    );
  }
}

function keyOf({ file, before, after }: CandidateEdit): string {
  return JSON.stringify([file.uri, before, after]);
}

const NEAR_LINES = 8;
