// Typing in an editor that reports no cursor, and cannot be made to ask again for a suggestion.
import QuickLRU from "quick-lru";
import type { Suggestion } from "../protocol/suggestion";
import type { Document, Span } from "../workspace/host";
import type { Session } from "../session/session";

export type Replacement = Span & { readonly text: string };

interface OfferedItem {
  readonly document: Document;
  readonly offset: number;
  readonly text: string;
}

export class CursorlessTyping {
  private readonly offers = new QuickLRU<number, OfferedItem>({ maxSize: 8 });
  private lastId = 0;
  private asking: AbortController | undefined;

  constructor(private readonly session: Session) {}

  /**
   * `apply` changes the document. A small change is taken to be made at the cursor, and a large one elsewhere by a
   * tool. `isOvertaken` says that the editor has sent more already, so that no model should start on this change.
   */
  change(document: Document, { start, end, text }: Replacement, apply: () => void, isOvertaken: boolean): void {
    const { session } = this;
    const { caret } = session.suggestions;
    const isAtCaret = caret?.document === document && start <= caret.offset && caret.offset <= end;
    const isSmall = [text, document.slice(start, end)].every((each) => !each.trim().includes("\n"));
    this.asking?.abort();
    if (!isAtCaret && isSmall) session.caretMoved({ document, offset: end });
    apply();
    session.edited(document, [{ offset: start, removedLength: end - start, text }]);
    if (!isAtCaret && !isSmall) return;
    const isByKey = /^.?$/u.test(text.trim());
    session.caretMoved({ document, offset: start + text.length }, isByKey, isOvertaken);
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
      this.offers.set(++this.lastId, { document, offset, text: suggestion.text });
      return { ...suggestion, id: this.lastId };
    });
  }

  /** Only counts. A client may batch its changes, so nothing proves which text it inserted, and none is ever removed. */
  accepted(id: number, document: Document): void {
    const offer = this.offers.get(id);
    this.offers.delete(id);
    if (offer?.document !== document) return;
    // Editors indent the later lines in their own ways.
    const [firstLine = ""] = offer.text.split(/\r?\n/);
    const isInserted = document.slice(offer.offset, offer.offset + firstLine.length) === firstLine;
    if (isInserted) this.session.suggestions.acceptedWhole();
  }
}
