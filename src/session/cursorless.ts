// Typing in an editor that reports no cursor, cannot be made to ask again, and may insert a suggestion that is out of date.
import QuickLRU from "quick-lru";
import { afterAccepting, movedBy, replacementBetween, type Offered } from "../features/completion/staleAccept";
import type { Suggestion } from "../protocol/suggestion";
import type { Document, Span } from "./host";
import type { Session } from "./session";

export { replacementBetween };
export type Replacement = Span & { readonly text: string };

export class CursorlessTyping {
  private readonly offers = new QuickLRU<number, Offered & { readonly uri: string }>({ maxSize: 8 });
  /** An editor drops an edit that a key has overtaken, so it stands until it is seen to be made. */
  private repair: { readonly document: Document; readonly change: Replacement } | undefined;
  private lastId = 0;
  private asking: AbortController | undefined;

  constructor(private readonly session: Session) {}

  /** `apply` changes the document. A small change is taken to be made at the cursor, and a large one elsewhere by a tool. */
  change(document: Document, change: Replacement, apply: () => void): void {
    const { session } = this;
    const { start, end, text } = change;
    const { caret } = session.suggestions;
    const isAtCaret = caret?.document === document && start <= caret.offset && caret.offset <= end;
    const isSmall = [text, document.slice(start, end)].every((each) => !each.trim().includes("\n"));
    this.asking?.abort();
    if (!isAtCaret && isSmall) session.caretMoved({ document, offset: end });
    const [repair, before] = [this.repairFor(document), document.slice(0)];
    apply();
    const isMade =
      repair && document.slice(0) === before.slice(0, repair.start) + repair.text + before.slice(repair.end);
    const moved = repair && !isMade && movedBy(change, repair, before, document.slice(0));
    this.repair = moved ? { document, change: moved } : undefined;
    session.edited(document, [{ offset: start, removedLength: end - start, text }]);
    if (isAtCaret || isSmall)
      session.caretMoved({ document, offset: start + text.length }, [...text.trim()].length <= 1);
  }

  /** It ends with nothing as soon as the user changes anything or asks anew, so answers keep their order. */
  async suggest(
    document: Document,
    offset: number,
    isExplicit: boolean,
    abort: AbortController,
  ): Promise<(Suggestion & { id: number })[]> {
    const { session } = this;
    this.asking?.abort();
    const { signal } = (this.asking = abort);
    const { caret } = session.suggestions;
    if (caret?.document !== document || caret.offset !== offset) session.caretMoved({ document, offset });
    const answers = await new Promise<{ suggestion?: Suggestion }[]>((resolve) => {
      signal.addEventListener("abort", () => resolve([]));
      void session.suggestions.eventually({ document, offset, isExplicit }, signal).then(resolve);
    });
    if (this.asking === abort) this.asking = undefined;
    return (signal.aborted ? [] : answers.flatMap(({ suggestion }) => suggestion ?? [])).map((suggestion) => {
      this.offers.set(++this.lastId, { ...suggestion, uri: document.uri, document: document.slice(0), offset });
      return { ...suggestion, id: this.lastId };
    });
  }

  /** `typedOn` is the text before the editor's insertion. */
  accepted(id: number, document: Document, typedOn: string): void {
    const offer = this.offers.get(id);
    this.offers.delete(id);
    if (offer?.uri !== document.uri) return;
    const [wanted, now] = [afterAccepting(offer, typedOn), document.slice(0)];
    if (wanted !== typedOn) this.session.suggestions.acceptedWhole();
    // An editor that knew the text may have reindented the suggestion, or have adjusted it itself.
    if (typedOn === offer.document || wanted === now) return;
    // Replacing what the user has typed as well leaves the cursor behind it.
    this.repair = { document, change: replacementBetween(now, wanted, offer.document.length - offer.offset) };
  }

  /** What a stale suggestion has left to be put right. */
  repairFor(document: Document): Replacement | undefined {
    return this.repair?.document === document ? this.repair.change : undefined;
  }
}
