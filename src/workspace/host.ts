// All that a session needs from the program around it. A front implements this, and decides nothing.
import type { Span } from "../commands/claim";
import type { Files } from "../protocol/files";
import type { Progress } from "../storage/modelStore";
import { languageOfPath } from "../text/languages";

export type { Edit } from "../completion/pieces";
export type { Progress, Span };

export interface Host {
  /** Where the built supervisor and engine are. */
  readonly distFolder: string;
  readonly settings: HostSettings;
  readonly workspace: HostWorkspace;
  /** These two outlast the session. */
  readonly memory: KeyValues<string[]>;
  readonly secrets: KeyValues<string>;
  hasFocus(): boolean;
  /** It may be kept on disk, so none of the user's text goes into it. */
  log(level: "debug" | "info" | "warn" | "error", line: string): void;
  /** Gives one of the choices, or undefined. */
  ask(question: Question): PromiseLike<string | undefined>;
  /** With `until`, the notice is about a state, and goes when that has passed. */
  tell(notice: Notice, until?: AbortSignal): void;
  /** The signal is the user's way to cancel. */
  showDownload<T>(
    name: string,
    work: (report: (progress: Progress) => void, signal?: AbortSignal) => Promise<T>,
  ): PromiseLike<T>;
}

export interface HostSettings {
  /** Gives the value in force by its name, unchecked. */
  reader(scope?: Scope): (name: string) => unknown;
  isSetByUser(name: string): boolean;
  /** Those for which the setting has a value of its own. */
  languagesOverriding(name: string): readonly string[];
  /** Writes where the value in force was set, or the change would have no effect. */
  write(name: string, value: unknown, scope?: Scope): PromiseLike<void>;
}

export type Scope = Pick<Document, "languageId"> & Partial<Pick<Document, "uri">>;

/** Only `whereabouts` is required. Without the others there is no context from other files. */
export interface HostWorkspace {
  whereabouts(uri: string): Whereabouts;
  /** What is in the editor, saved or not, or else on disk. Undefined for a file that is missing or too large. */
  document?(uri: string, maxChars: number): Promise<Document | undefined>;
  openUris?(): string[];
  /** The file at this path in the document's project. */
  uriOf?(path: string, beside: Document): string | undefined;
  definitionOf?(document: Document, offset: number): Promise<{ uri: string; line: number } | undefined>;
  /** What compilers and linters say is wrong. */
  errorsIn?(document: Document): { offset: number; message: string }[];
  functionsIn?(document: Document): Promise<(Span & { name: string })[]>;
}

export interface Whereabouts {
  readonly path: string;
  /** The workspace's folders on the same file system. Absent where there is no workspace. */
  readonly folders?: readonly string[];
  /** Absent for this computer's own disk. */
  readonly files?: Files;
  /** The user's exclusions, of every level, for one of `folders` or for a file that lies in none. */
  globsOf(folder?: string): readonly string[];
}

/** A live view: the same object for as long as the document is open. */
export interface Document {
  readonly uri: string;
  /** Relative to the project's root. */
  readonly path: string;
  readonly languageId: string;
  readonly eol: string;
  readonly version: number;
  readonly isDirty: boolean;
  /** Why the editor shows no suggestion here, if it shows none. */
  readonly obstacle?: "pane" | "editor-off";
  /** Of a notebook's cell: those on either side. */
  readonly neighbours?: { readonly before: readonly Document[]; readonly after: readonly Document[] };
  slice(start: number, end?: number): string;
}

export interface Caret {
  readonly document: Document;
  readonly offset: number;
  readonly selects?: "selection" | "several-cursors";
}

export interface KeyValues<T> {
  get(key: string): PromiseLike<T | undefined> | T | undefined;
  set(key: string, value: T | undefined): PromiseLike<void> | void;
}

export interface Question {
  /** Set where more is at stake than a download or a deletion that the user has asked for. */
  readonly consentTo?: "plain-http";
  readonly text: string;
  readonly detail?: string;
  readonly choices: readonly string[];
  readonly level?: Notice["level"];
  /** Whether it may wait in a corner, while the user works on. */
  readonly canWait?: boolean;
}

export interface Notice {
  readonly level: "info" | "warn" | "error";
  readonly text: string;
  readonly remedies?: readonly Remedy[];
}

export type Remedy = "openSettings" | "restartEngine" | "runDiagnostics" | "setServerKey" | "manageModels" | "reload";

/** A text that does not change, as a file on disk. */
export function documentOf(uri: string, path: string, text: string, eol = "\n"): Document {
  const languageId = path && languageOfPath(path);
  return { uri, path, languageId, eol, version: 0, isDirty: false, slice: (start, end) => text.slice(start, end) };
}
