// Typing in an editor that reports no cursor, cannot be made to ask again, and may insert a suggestion that is out of date.
import QuickLRU from "quick-lru";
import { afterAccepting, replacementBetween, type Offered } from "../features/completion/staleAccept";
import type { Suggestion } from "../protocol/suggestion";
import type { Document, Span } from "./host";
import type { Session } from "./session";

export { replacementBetween };
export type Replacement = Span & { readonly text: string };

export class CursorlessTyping {
  private readonly offers = new QuickLRU<number, Offered & { readonly uri: string }>({ maxSize: 8 });
  private lastId = 0;
  private asking: AbortController | undefined;

  constructor(private readonly session: Session) {}

  /** `apply` changes the document. A small change is taken to be made at the cursor, and a large one elsewhere by a tool. */
  change(document: Document, { start, end, text }: Replacement, apply: () => void): void {
    const { session } = this;
    const { caret } = session.suggestions;
    const isAtCaret = caret?.document === document && start <= caret.offset && caret.offset <= end;
    const isSmall = [text, document.slice(start, end)].every((each) => !each.trim().includes("\n"));
    this.asking?.abort();
    if (!isAtCaret && isSmall) session.caretMoved({ document, offset: end });
    apply();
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

  /** `typedOn` is the text before the editor's insertion. Gives what must be put right, if anything. */
  accepted(id: number, document: Document, typedOn: string): Replacement | undefined {
    const offer = this.offers.get(id);
    this.offers.delete(id);
    if (offer?.uri !== document.uri) return undefined;
    const [wanted, now] = [afterAccepting(offer, typedOn), document.slice(0)];
    if (wanted !== typedOn) this.session.suggestions.acceptedWhole();
    // An editor that knew the text may have reindented the suggestion, or have adjusted it itself.
    return typedOn === offer.document || wanted === now ? undefined : replacementBetween(now, wanted);
  }
}
