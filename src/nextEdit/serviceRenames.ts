// Asks the editor's language service for the uses of a name while the name is still the old one.
import { NEW_NAME, type FileText, type Replacement } from "../protocol/edits";
import { syntaxLanguageOf, type Syntax } from "../syntax/syntax";
import { isWord } from "../text/codeTokens";
import { lineEnd } from "../text/lines";
import { sleep, within, type Clock } from "../time/clock";
import type { Document } from "../workspace/document";
import type { HostWorkspace, ServiceEdit } from "../workspace/host";
import type { Keystroke } from "../workspace/keystroke";

interface Question {
  readonly uri: string;
  readonly text: string;
  readonly start: number;
  readonly askedAt: number;
  readonly edits: Promise<ServiceEdit[]>;
}

export class ServiceRenames {
  private last: Question | undefined;

  constructor(
    private readonly workspace: HostWorkspace,
    private readonly syntax: Syntax,
    private readonly clock: Clock,
  ) {}

  /** Asks only at the definition of a name that trees may not be able to follow, since a search costs the service much. */
  async lookAhead(
    { document, offset, selects, signal }: Keystroke,
    mayRead: () => Promise<FileText | undefined>,
  ): Promise<void> {
    const isAtWord = [...document.slice(Math.max(0, offset - 1), offset + 1)].some(isWord);
    if (!this.workspace.renameAt || !syntaxLanguageOf(document.languageId) || !isAtWord) return;
    if (!selects) await sleep(this.clock, REST_MS, signal);
    const { version } = document;
    const file = await mayRead();
    if (!file) return;
    const start = isWord(file.text[offset]) ? offset : offset - 1;
    const name = await this.syntax.ask("renamableAt", [file, { start, end: start + 1 }], signal);
    if (!name?.isAtDefinition || name.kind === "local" || document.version !== version) return;
    const { uri, text } = file;
    const askedAt = this.clock.now();
    // Other files may have changed since an older answer, or the service may have finished loading.
    if (askedAt - (this.questionAbout(uri, text, name.start)?.askedAt ?? -Infinity) < FRESH_MS) return;
    this.last = { uri, text, start: name.start, askedAt, edits: this.ask(document, name.start) };
  }

  /** What the service said of the name at `start`, when the document had this very text. */
  async earlierAnswer(uri: string, text: string, start: number): Promise<ServiceEdit[]> {
    const question = this.questionAbout(uri, text, start);
    return (question && (await within(this.clock, ANSWER_MS, question.edits))) ?? [];
  }

  /**
   * A service that is still loading, or has no project file, sees only the open files and does not say so. An answer
   * that names no closed file is therefore doubted if one of those `mentioning` the name also spells a `homeName`.
   */
  mayHaveMissed(edits: readonly ServiceEdit[], mentioning: readonly FileText[], homeNames: readonly string[]): boolean {
    const open = new Set(this.workspace.openUris?.());
    const isSuspect = ({ uri, text }: FileText): boolean =>
      !open.has(uri) && homeNames.some((name) => text.includes(name));
    return edits.every(({ uri }) => open.has(uri)) && mentioning.some(isSuspect);
  }

  /** For a name that has not changed. */
  async usesOf(document: Document, offset: number): Promise<ServiceEdit[]> {
    return (await within(this.clock, ANSWER_MS, this.ask(document, offset))) ?? [];
  }

  forget(): void {
    this.last = undefined;
  }

  private questionAbout(uri: string, text: string, start: number): Question | undefined {
    const { last } = this;
    return last?.uri === uri && last.start === start && last.text === text ? last : undefined;
  }

  private async ask(document: Document, offset: number): Promise<ServiceEdit[]> {
    return (await this.workspace.renameAt?.(document, offset, NEW_NAME).catch(() => undefined)) ?? [];
  }
}

/** The service's edits of this file. Undefined unless each replaces exactly `name`, as it would if the file were unchanged. */
export function changesIn(
  { uri, text }: FileText,
  edits: readonly ServiceEdit[],
  name: string,
): Replacement[] | undefined {
  // TypeScript's service lists some places several times.
  const byPlace = new Map(
    edits.filter((edit) => edit.uri === uri).map((edit) => [`${edit.line}:${edit.column}`, edit]),
  );
  const own = [...byPlace.values()].sort((a, b) => a.line - b.line || a.column - b.column);
  let lineStart = 0;
  const changes = own.map(({ line, column, length, text: written }, i) => {
    lineStart = lineEnd(text, lineStart, line - (own[i - 1]?.line ?? 0));
    return { start: lineStart + column, end: lineStart + column + length, text: written };
  });
  return changes.every(({ start, end }) => text.slice(start, end) === name) ? changes : undefined;
}

const REST_MS = 120;
const FRESH_MS = 500;
const ANSWER_MS = 3000;
