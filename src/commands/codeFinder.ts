// Finds the code that a command works on. The selection is tracked, as the user may edit while a language server is
// asked.
import type { Span } from "../protocol/edits";
import { badInput } from "../protocol/problem";
import { isBlank } from "../text/indentation";
import { within, type Clock } from "../time/clock";
import type { Document } from "../workspace/document";
import { REFUSALS } from "../workspace/gate";
import type { Host } from "../workspace/host";
import { refusalFor, type Privacy } from "../workspace/privacy/privacy";
import type { Typing } from "../workspace/typing";
import type { FunctionKind } from "./enclosingBlock";
import { functionAround } from "./scope";

export interface FinderParts {
  readonly host: Host;
  readonly privacy: Privacy;
  readonly typing: Typing;
  readonly clock: Clock;
}

export interface FoundCode {
  /** The span that was given, as the document is now. */
  readonly selected: Span;
  readonly function?: Span;
}

export class CodeFinder {
  constructor(private readonly parts: FinderParts) {}

  /**
   * The selection, or else the function around the cursor. Rejects if there is neither, or if no model may see the
   * document.
   */
  async codeAt(document: Document, span: Span, kind: FunctionKind = "any"): Promise<Span> {
    const isEmpty = isBlank(document.slice(span.start, span.end));
    const found = await this.find(document, span, isEmpty ? kind : undefined);
    const code = isEmpty ? found.function : found.selected;
    if (code) return code;
    const wanted = kind === "named" ? "named function" : "function";
    throw badInput(`Nothing is selected, and the cursor is in no ${wanted}.`, "Select the code first.");
  }

  /** With a `kind`, also looks for the function around the span. Rejects if no model may see the document. */
  async find(document: Document, span: Span, kind?: FunctionKind): Promise<FoundCode> {
    const { host, typing, clock } = this.parts;
    const range = typing.ranges.track(document, span);
    await this.refuseIfBarred(document);
    if (!kind) return { selected: range.span };
    const { version } = document;
    const asked = host.workspace.functionsIn?.(document).catch(() => []);
    const symbols = asked && (await within(clock, SYMBOLS_MS, asked));
    // A language server's offsets hold only for the text that it was asked about.
    const known = document.version === version ? symbols : undefined;
    return { selected: range.span, function: functionAround(document.slice(0), range.span, kind, known ?? []) };
  }

  /**
   * Refuses a document that the exit would refuse later, before the user has typed an instruction or agreed to a
   * download.
   */
  async refuseIfBarred(document: Document): Promise<void> {
    const isFile = document.uri !== "";
    if (document.obstacle === "pane") throw badInput(REFUSALS.pane, "Click into the file itself.");
    const exclusion = isFile && (await this.parts.privacy.exclusionOf(document));
    if (exclusion) throw refusalFor(exclusion);
  }
}

/** A language server that is still starting is not waited for. */
const SYMBOLS_MS = 1000;
