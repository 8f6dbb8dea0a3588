// Finds the code that a command works on. The selection is tracked, as the user may edit while a language server is
// asked.
import type { Span } from "../protocol/edits";
import { badInput } from "../protocol/problem";
import type { FunctionPlace } from "../protocol/outline";
import { syntaxLanguageOf, type Syntax } from "../syntax/syntax";
import { within, type Clock } from "../time/clock";
import { textOf, type Document } from "../workspace/document";
import { REFUSALS } from "../workspace/gate";
import type { Host } from "../workspace/host";
import { refusalFor, type Privacy } from "../workspace/privacy/privacy";
import type { Typing } from "../workspace/typing";
import { innermost, symbolsAround, type FunctionKind } from "./scope";

export interface FinderParts {
  readonly host: Host;
  readonly privacy: Privacy;
  readonly typing: Typing;
  readonly syntax: Syntax;
  readonly clock: Clock;
}

export interface FoundCode {
  /** The span that was given, as the document is now. */
  readonly selected: Span;
  /** The functions around it, the innermost first. */
  readonly functions: readonly FunctionPlace[];
}

export class CodeFinder {
  constructor(private readonly parts: FinderParts) {}

  /** Rejects if there is no code to work on, or if no model may see the document. */
  async codeAt(document: Document, span: Span, kind: FunctionKind = "any"): Promise<Span> {
    const { code } = await this.codeIfAny(document, span, kind);
    if (code) return code;
    const wanted = kind === "named" ? "named function" : "function";
    throw badInput(`Nothing is selected, and the cursor is in no ${wanted}.`, "Select the code first.");
  }

  /** The selection, or else the function around the cursor. A function's name, as a double click selects it, stands for the function. */
  async codeIfAny(
    document: Document,
    span: Span,
    kind: FunctionKind = "any",
  ): Promise<{ selected: Span; code?: Span }> {
    const word = document.slice(span.start, span.end).trim();
    const { selected, functions } = await this.find(document, span, !/\s/.test(word));
    const isSelected = (name: Span): boolean =>
      selected.start <= name.start && name.end <= selected.end && name.end - name.start === word.length;
    const meant = functions.filter(({ name }) => word === "" || (name && isSelected(name)));
    return { selected, code: innermost(document.slice(0), meant, kind) ?? (word === "" ? undefined : selected) };
  }

  /** Rejects if no model may see the document. */
  async find(document: Document, span: Span, withFunctions = false): Promise<FoundCode> {
    const range = this.parts.typing.ranges.track(document, span);
    await this.refuseIfBarred(document);
    for (;;) {
      const { version } = document;
      const functions = withFunctions ? await this.functionsAround(document, range.span) : [];
      // Offsets hold only for the text that was asked about.
      if (document.version === version) return { selected: range.span, functions };
    }
  }

  private async functionsAround(document: Document, span: Span): Promise<FunctionPlace[]> {
    const { host, syntax, clock } = this.parts;
    const file = textOf(document);
    const byTrees = syntaxLanguageOf(file.languageId) && (await syntax.ask("functionsAround", [file, span]));
    // A language service also copes with code that is too unfinished for a tree.
    if (byTrees?.length) return byTrees;
    const asked = host.workspace.functionsIn?.(document).catch(() => []);
    return symbolsAround(file.text, span, (asked && (await within(clock, SYMBOLS_MS, asked))) ?? []);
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
