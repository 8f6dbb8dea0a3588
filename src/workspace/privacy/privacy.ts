// Answers whether a model may see a file, as the subject of a request or as context for another file.
import { EventEmitter } from "node:events";
import QuickLRU from "quick-lru";
import { exclusionIn, EXCLUSIONS, mayBeContext, type Exclusion, type Workspace } from "./exclusions";
import { repositoriesAround } from "./repository";
import type { Files } from "../../protocol/files";
import { badInput, type Problem } from "../../protocol/problem";
import { diskFiles } from "../../storage/diskFiles";
import { inSlice } from "../../time/slices";
import type { Document } from "../document";
import type { HostWorkspace } from "../host";

/** Whether a file may be context, with a stamp of each of Git's files that the verdict rests on. */
interface ContextVerdict {
  readonly isAllowed: boolean;
  readonly files: Files;
  readonly stamps: Stamps;
}

/** By path. */
type Stamps = Map<string, string | undefined>;

export class Privacy extends EventEmitter<{ change: [] }> {
  /** Counts changes of the user's own rules, so that a check can tell whether the rules changed while it ran. */
  rulesVersion = 0;
  private readonly verdicts = new QuickLRU<string, ContextVerdict>({ maxSize: 256 });
  /**
   * Documents that were found secret. A link to a secret may be removed or pointed elsewhere, while the editor still
   * holds the secret's text.
   */
  private readonly heldSecrets = new Map<string, { readonly document: WeakRef<Document>; readonly version: number }>();

  constructor(private readonly workspace: HostWorkspace) {
    super();
    this.setMaxListeners(0);
  }

  /** The user's exclusions or the workspace's folders have changed. */
  rulesChanged(): void {
    this.rulesVersion++;
    this.verdicts.clear();
    this.emit("change");
  }

  /** Why no model may see the document, or undefined. */
  async exclusionOf(document: Document): Promise<Exclusion | undefined> {
    const { uri, version } = document;
    if (this.heldSecrets.get(uri)?.document.deref() !== document) this.heldSecrets.delete(uri);
    const exclusion = await this.exclusionByPath(uri);
    if (exclusion === "secret") this.heldSecrets.set(uri, { document: new WeakRef(document), version });
    return this.holdsSecret(uri) ? "secret" : exclusion;
  }

  async exclusionAt(uri: string): Promise<Exclusion | undefined> {
    return this.holdsSecret(uri) ? "secret" : this.exclusionByPath(uri);
  }

  /** For the moment when the document's text is read, since this follows the file's links anew. */
  async mayBeContext(document: Document): Promise<boolean> {
    const exclusion = await inSlice(() => this.exclusionOf(document));
    return !exclusion && this.judgeAsContext(document.uri);
  }

  /** Which of these files may no longer be context. While no rule has changed, this reads no file. */
  async barredAsContext(uris: Iterable<string>): Promise<Set<string>> {
    const barred = new Set<string>();
    const stampsNow: Stamps = new Map();
    for (const uri of uris) {
      const isAllowed = this.verdictOn(uri, stampsNow) ?? (await this.judgeAsContext(uri));
      if (!isAllowed || this.holdsSecret(uri)) barred.add(uri);
    }
    return barred;
  }

  /** For a caller that cannot wait: the files that were allowed as context, and whose rules have not changed since. */
  stillContext<File extends { readonly uri: string }>(files: readonly File[]): File[] {
    const stampsNow: Stamps = new Map();
    return files.filter(({ uri }) => this.verdictOn(uri, stampsNow) && !this.holdsSecret(uri));
  }

  /** Undefined if the file must be judged anew. Files share most of their rule files, so `stampsNow` remembers those. */
  private verdictOn(uri: string, stampsNow: Stamps): boolean | undefined {
    const verdict = this.verdicts.get(uri);
    if (!verdict) return undefined;
    for (const [path, stamp] of verdict.stamps) {
      if (!stampsNow.has(path)) stampsNow.set(path, verdict.files.stamp(path));
      if (stampsNow.get(path) !== stamp) return undefined;
    }
    return verdict.isAllowed;
  }

  private holdsSecret(uri: string): boolean {
    const held = this.heldSecrets.get(uri);
    const document = held?.document.deref();
    if (document && (document.isDirty || document.version === held?.version)) return true;
    this.heldSecrets.delete(uri);
    return false;
  }

  private async exclusionByPath(uri: string): Promise<Exclusion | undefined> {
    const { workspace, path } = await this.locate(uri);
    return exclusionIn(workspace, path);
  }

  private async judgeAsContext(uri: string): Promise<boolean> {
    const { rulesVersion } = this;
    const { workspace, path } = await inSlice(() => this.locate(uri));
    const { files } = workspace;
    const stamps: Stamps = new Map();
    const isAllowed = await mayBeContext({ ...workspace, files: notingStamps(files, stamps) }, path);
    if (rulesVersion === this.rulesVersion) this.verdicts.set(uri, { isAllowed, files, stamps });
    return isAllowed;
  }

  /** With no workspace, a file's project is the Git repository around it. */
  private async locate(uri: string): Promise<{ workspace: Workspace; path: string }> {
    const whereabouts = this.workspace.whereabouts(uri);
    const { path, files = diskFiles } = whereabouts;
    const rootOf = async (each: string): Promise<string[]> =>
      (await repositoriesAround(each, files)).slice(0, 1).map(({ root }) => root);
    const folders = whereabouts.folders ?? (await Promise.all(((await files.trail(path)) ?? []).map(rootOf))).flat();
    return { workspace: { ...whereabouts, files, folders }, path };
  }
}

export function refusalFor(exclusion: Exclusion): Problem {
  return badInput(EXCLUSIONS[exclusion], "Copy the part that you need into another file.");
}

/** Each stamp is taken before its file is read, so a change during the read shows as a change later. */
function notingStamps(files: Files, stamps: Stamps): Files {
  function stamp(path: string): string | undefined {
    if (!stamps.has(path)) stamps.set(path, files.stamp(path));
    return stamps.get(path);
  }
  return {
    env: files.env,
    trail: (path) => files.trail(path),
    stamp,
    read: async (path) => await inSlice(() => (stamp(path) === undefined ? undefined : files.read(path))),
  };
}
