// A keystroke's way through the session: the gate, the completer, and the record of what came of it.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Router } from "../models/router";
import type { AcceptanceTracker } from "./acceptance";
import type { Snapshot } from "./anchor";
import { REST_MS, type Answer, type CompleterOptions } from "./answer";
import { Completer } from "./completer";
import { ContextGatherer, type ContextSource } from "./context/gatherer";
import { restOfKnownLine } from "./knownLine";
import type { Recorder } from "../metrics/recorder";
import type { CompletionExit, SourcedPassage } from "../protocol/sources";
import type { Suggestion } from "../protocol/suggestion";
import { insertionOf } from "../text/offer";
import type { Gate } from "./gate";
import type { Caret, Document, Edit, Host } from "../workspace/host";
import { LateAnswers, stateOf, type Asked } from "./lateAnswers";
import type { Privacy } from "../workspace/privacy/privacy";
import { otherLines, projectAround } from "./context/project";
import type { Settings } from "../workspace/settings";
import { takeSnapshot, type ListItem } from "./snapshot";

export type { Answer };

export interface SuggestionRequest extends Caret {
  readonly isExplicit?: boolean;
  /** A suggestion then goes on from it, and replaces nothing. */
  readonly listItem?: ListItem;
}

export interface SuggestionParts {
  readonly host: Host;
  readonly settings: Settings;
  readonly gate: Gate;
  readonly privacy: Privacy;
  readonly router: Pick<Router, "availability" | "local">;
  readonly exit: CompletionExit;
  readonly acceptance: AcceptanceTracker;
  readonly recorder: Recorder;
  /** Overrules the settings, for the command line and the benchmarks. */
  readonly tuning?: Partial<CompleterOptions> & { readonly contextSources?: readonly ContextSource[] };
}

export class Suggestions extends EventEmitter<{ awaiting: [boolean]; askAgain: [] }> {
  /** Where the user is. */
  caret: Caret | undefined;
  private readonly gatherer: ContextGatherer;
  private readonly completer: Completer;
  private readonly late = new LateAnswers({
    caret: () => this.caret,
    onAwaiting: (isAwaiting) => this.emit("awaiting", isAwaiting),
    askAgain: () => this.emit("askAgain"),
  });
  private last: { readonly asked: Asked; readonly snapshot: Snapshot } | undefined;
  private settleWaitingKey: ((canAnswer: boolean) => void) | undefined;
  private resting: NodeJS.Timeout | undefined;
  private gathering: NodeJS.Timeout | undefined;
  private editedState: string | undefined;
  private anticipatedState: string | undefined;
  private hasMore = false;
  private edited: string[] = [];
  /** Read while the cursor rests, so that no key waits for a file. */
  private openFiles: { readonly beside: Document; readonly files: readonly SourcedPassage[] } | undefined;

  constructor(private readonly parts: SuggestionParts) {
    super();
    this.gatherer = new ContextGatherer(parts.tuning?.contextSources);
    this.completer = new Completer(parts.exit, {
      contextFor: (snapshot) => this.gatherer.passagesFor(snapshot),
      knownLine: (snapshot) => this.knownLine(snapshot),
      onPendingAnswer: (snapshot, comes) => this.awaitLateAnswer(snapshot, comes),
      onIdleProblem: ({ message }) => parts.host.log("debug", `Idle work ended: ${message}`),
    });
  }

  /** Never rejects. An automatic request gives one answer at most. `signal` says that the editor no longer waits. */
  async at(request: SuggestionRequest, signal?: AbortSignal): Promise<Answer[]> {
    const { acceptance, gate, recorder } = this.parts;
    const { document, offset, listItem } = request;
    const asked = this.late.begin(request, request.isExplicit ?? false);
    const rests = asked.isExplicit || listItem ? [] : acceptance.beingTaken(document.uri, offset);
    if (rests.length > 0) return rests.map((suggestion) => ({ suggestion }));

    const snapshot = takeSnapshot(document, offset, listItem);
    let hasWaited = asked.isRepeat || asked.state === this.anticipatedState;
    // Only the cache can answer before the event loop turns.
    const turn = setImmediate(() => (hasWaited = true));
    const found = await this.late.during(this.ask(request, snapshot, asked, signal));
    clearImmediate(turn);
    if (signal?.aborted) {
      recorder.silence("superseded");
      return [{ reason: "superseded" }];
    }

    const answers: Answer[] = this.late.isDismissed(asked)
      ? [{ reason: "dismissed" }]
      : found.map((answer) => (listItem ? asInsertion(answer, snapshot) : answer));
    const offered = answers.flatMap(({ suggestion }) => suggestion ?? []);
    const [first] = answers;
    const reason = offered.length === 0 && first && !first.suggestion ? first.reason : undefined;
    gate.record(document, reason);
    if (reason) recorder.silence(reason);
    // An explicit request searches for alternatives with no deadline, so its time says nothing about typing.
    else if (!asked.isExplicit) recorder.suggestion(performance.now() - asked.at, !hasWaited && !first?.completion);
    if (reason) acceptance.hide();
    else acceptance.show(document.uri, snapshot.offset, offered, document.languageId, listItem !== undefined);
    this.hasMore = offered.some(({ hasMore }) => hasMore);
    return answers;
  }

  /** For an editor that cannot be made to ask again: an answer that comes late is waited for. */
  async eventually(request: SuggestionRequest, signal: AbortSignal): Promise<Answer[]> {
    const answers = await this.at(request, signal);
    if (answers.some(({ suggestion }) => suggestion) || !(await this.late.hasCome()) || signal.aborted) return answers;
    return this.eventually(request, signal);
  }

  /** The editor asks for the next suggestion after Tab, but not after the last of the words. */
  acceptedWhole(): void {
    const { caret } = this;
    if (caret) this.parts.acceptance.acceptWhole(caret.document.languageId);
    if (caret && this.hasMore) void this.late.askAgainWhen(Promise.resolve(true), this.late.begin(caret, false));
  }

  /** The user has pressed Escape while more might yet have come. */
  dismiss(): void {
    this.late.dismiss();
    this.completer.dismiss();
    if (this.caret) this.parts.gate.record(this.caret.document, "dismissed");
  }

  moved(caret: Caret | undefined): void {
    const isElsewhere = caret?.document !== this.caret?.document;
    this.caret = caret;
    clearTimeout(this.resting);
    if (this.parts.tuning?.idleWork === false) return;
    this.resting = setTimeout(() => void this.rest(), isElsewhere ? OPENED_MS : REST_MS);
    // Someone who fills a new file may not rest for a long time.
    this.gathering ??= setTimeout(() => void this.gather(), GATHER_EVERY_MS).unref();
  }

  /** The editor waits 50 ms after a key before it asks, which is time enough for most answers. */
  async anticipate(): Promise<void> {
    const { caret, last, editedState } = this;
    this.editedState = undefined;
    if (!caret || editedState !== `${caret.document.uri} ${caret.document.version}`) return;
    if ((await this.parts.gate.refusal(caret, false)) || caret !== this.caret || last !== this.last) return;
    const snapshot = takeSnapshot(caret.document, caret.offset);
    const hasBegun = !inIndentation(snapshot) && this.completer.anticipate(snapshot, this.optionsFor(caret));
    this.anticipatedState = hasBegun ? stateOf(caret) : undefined;
  }

  noteEdits({ uri, version }: Document, edits: readonly Edit[]): void {
    for (const edit of edits) this.parts.acceptance.edit(uri, edit);
    // The editor asks only some time after a key, and Escape may come sooner.
    if (uri === this.caret?.document.uri) void this.late.during(sleep(REST_MS, undefined, { ref: false }));
    this.editedState = `${uri} ${version}`;
    this.gatherer.noteEdit(uri);
    this.edited = [uri, ...this.edited.filter((other) => other !== uri)].slice(0, RECENTLY_EDITED);
  }

  /** Answers the key that came before the models were there, or gives it up. */
  followAvailability(): void {
    const { kind, canAnswer } = this.parts.router.availability;
    if (canAnswer || !ON_THE_WAY.includes(kind)) this.settleWaitingKey?.(canAnswer);
    this.moved(this.caret);
  }

  /** For when the models or the settings change. A key whose run this ends is asked for again. */
  forget(): void {
    const { caret, last } = this;
    if (caret && last && this.completer.isAnswering) {
      const isStillWanted = this.parts.gate.userRefusal(caret, false).then((refusal) => !refusal);
      void this.late.askAgainWhen(isStillWanted, last.asked);
    }
    this.completer.forget();
    this.gatherer.forget();
    this.openFiles = undefined;
    this.moved(this.caret);
  }

  /** The cursor has come to rest: gathers context, and resolves when the models have read it. */
  async rest(): Promise<void> {
    const { caret, resting } = this;
    const { host, gate } = this.parts;
    if (!caret || !host.hasFocus() || (await gate.refusal(caret, true))) {
      this.completer.stop();
      return this.gather();
    }
    const warm = async (): Promise<void> => {
      if (!(await gate.refusal(caret, false)) && resting === this.resting)
        await this.completer.rest(this.snapshotAt(caret), this.optionsFor(caret));
    };
    // A language server takes its time, and the first prompt has no room for context anyway.
    const impatience = setTimeout(() => void warm(), OPENED_MS);
    await this.gather();
    clearTimeout(impatience);
    await warm();
  }

  /** Ends all work, until the caret next moves. */
  stop(): void {
    clearTimeout(this.resting);
    clearTimeout(this.gathering);
    this.resting = this.gathering = undefined;
    this.completer.stop();
  }

  private async ask(request: Caret, snapshot: Snapshot, asked: Asked, signal = NEVER): Promise<Answer[]> {
    const { gate, router } = this.parts;
    const refusal = this.late.isDismissed(asked)
      ? "dismissed"
      : ((await gate.refusal(request, asked.isExplicit)) ?? inIndentation(snapshot));
    if (refusal !== "manual") this.settleWaitingKey?.(false);
    if (refusal === "loading" || refusal === "unloaded") {
      const comes = new Promise<boolean>((settle) => (this.settleWaitingKey = settle));
      router.local.wake();
      const suggestion = asked.isExplicit ? undefined : this.knownLine(snapshot);
      if (suggestion) return [{ suggestion }];
      // The editor waits for an explicit request, and would not repeat it.
      if (!asked.isExplicit) void this.late.askAgainWhen(comes, asked);
      else if (await comes) return this.ask(request, snapshot, asked, signal);
    }
    if (refusal || signal.aborted) return [{ reason: refusal ?? "superseded" }];
    this.last = { asked, snapshot };
    const options = this.optionsFor(request);
    // The editor cancels on every key. The completer knows better which automatic runs are still of use.
    return asked.isExplicit
      ? this.completer.suggestDeeply(snapshot, options, signal)
      : [await this.completer.suggest(snapshot, options)];
  }

  private async gather(): Promise<void> {
    const { caret } = this;
    const { host, gate, privacy, settings } = this.parts;
    clearTimeout(this.gathering);
    this.gathering = undefined;
    if (!caret || !settings.of(caret.document).projectContext || !host.hasFocus()) return;
    if (await gate.userRefusal(caret, true)) return;
    const { rulesVersion } = privacy;
    const project = projectAround(caret, this.edited, host.workspace, privacy);
    const files = await project.recentFiles().catch(() => []);
    if (rulesVersion !== privacy.rulesVersion) return;
    this.openFiles = { beside: caret.document, files };
    if (await gate.refusal(caret, true)) return;
    if (this.caret?.document !== caret.document) return;
    await this.gatherer.refresh(this.snapshotAt(this.caret), { ...project, recentFiles: () => Promise.resolve(files) });
  }

  /** The last request's includes any item that is selected in the IntelliSense list. */
  private snapshotAt(caret: Caret): Snapshot {
    const { last } = this;
    return last?.asked.state === stateOf(caret) ? last.snapshot : takeSnapshot(caret.document, caret.offset);
  }

  private knownLine(snapshot: Snapshot): Suggestion | undefined {
    const { caret, openFiles } = this;
    if (caret?.document.uri !== snapshot.uri || caret.selects) return undefined;
    const others = openFiles?.beside === caret.document ? openFiles.files : [];
    return restOfKnownLine(snapshot, [...otherLines(caret), ...others.map(({ text }) => text)]);
  }

  private awaitLateAnswer(snapshot: Snapshot, comes: Promise<boolean>): void {
    const { last } = this;
    if (last?.snapshot === snapshot)
      void this.late.askAgainWhen(
        comes.then((has) => has && last === this.last),
        last.asked,
      );
  }

  private optionsFor({ document }: Caret): CompleterOptions {
    return { ...this.parts.settings.completerOptions(document), ...this.parts.tuning };
  }
}

function inIndentation({ before, after }: Snapshot): "indentation" | undefined {
  return /^[ \t]*$/.test(before.slice(before.lastIndexOf("\n") + 1)) && /^[ \t]*\S/.test(after)
    ? "indentation"
    : undefined;
}

function asInsertion(answer: Answer, snapshot: Snapshot): Answer {
  if (!answer.suggestion?.replaceAfter) return answer;
  const text = insertionOf(answer.suggestion, snapshot);
  return text.trim() === ""
    ? { reason: "already-there" }
    : { ...answer, suggestion: { text, replaceAfter: 0, hasMore: true } };
}

const ON_THE_WAY = ["loading", "connecting", "unloaded"];
/** Long enough to pass through a file on the way to another. */
const OPENED_MS = 40;
const GATHER_EVERY_MS = 1000;
const RECENTLY_EDITED = 6;
const NEVER = new AbortController().signal;
