// After a function has gained a parameter, leads through its calls, one at a time.
import type { FileText, Replacement } from "../protocol/edits";
import type { AddedParameter, Argument, ProjectText, Syntax } from "../syntax/syntax";
import { lineEnd, lineStart } from "../text/lines";
import { textOf, type Document } from "../workspace/document";
import type { TrackedRange, TrackedRanges } from "../workspace/trackedRange";
import { offerAt, type Prediction } from "./offer";
import type { ProjectFiles } from "./projectFiles";
import { changesIn, type ServiceRenames } from "./serviceRenames";

interface Run extends Pick<AddedParameter, "name" | "callee"> {
  readonly functionName: TrackedRange;
  readonly calleeName: TrackedRange;
  /** The files as they were when the run began. */
  readonly project: ProjectText;
  example?: Argument;
  unchanged?: readonly string[];
}

/** Where the user last edited. */
interface Place {
  readonly here: FileText;
  readonly offset: number;
}

export class NewArguments {
  private run: Run | undefined;

  constructor(
    private readonly syntax: Syntax,
    private readonly project: ProjectFiles,
    private readonly service: ServiceRenames,
    private readonly ranges: TrackedRanges,
  ) {}

  /** Whether a parameter has been added whose calls are not all done. */
  get isUnderWay(): boolean {
    return this.run !== undefined;
  }

  /** Starts a run if the edit that turned `textBefore` into the present text added a parameter. */
  async notice(document: Document, { here, offset }: Place, textBefore: string, signal: AbortSignal): Promise<void> {
    const added = await this.syntax.ask("addedParameter", [here, textBefore, offset], signal);
    if (!added) return;
    const project = added.isPublic
      ? await this.project.mentioning(document, added.callee, signal)
      : { files: [], uris: [] };
    signal.throwIfAborted();
    const track = (start: number): TrackedRange => this.ranges.track(document, { start, end: start + 1 });
    this.run = {
      ...added,
      functionName: track(added.functionAt),
      calleeName: track(added.calleeAt),
      project,
    };
  }

  /** The calls that lack the argument, the next one first. Undefined if the last edit had nothing to do with them. */
  async offersAfter({ here, offset }: Place, signal: AbortSignal): Promise<Prediction[] | undefined> {
    const { run } = this;
    if (!run) return undefined;
    const { document } = run.functionName;
    const home = textOf(document);
    const functionAt = run.functionName.span.start;
    const edits = await this.service.usesOf(document, run.calleeName.span.start);
    const maySearch = await this.project.maySearchFrom(document);
    const uris = new Set(
      [...run.project.files, ...edits].map(({ uri }) => uri).filter((uri) => maySearch && uri !== home.uri),
    );
    const files = await this.project.readAll([...uris]);
    const alsoAt = [home, ...files].flatMap((file) =>
      (changesIn(file, edits, run.callee) ?? []).map(({ start }) => ({ uri: file.uri, offset: start })),
    );
    const { name, example, unchanged } = run;
    const question = { name, functionAt, edited: { uri: here.uri, offset }, example, unchanged, alsoAt };
    const calls = await this.syntax.ask("callsOf", [home, question, { files, uris: run.project.uris }], signal);
    signal.throwIfAborted();
    run.example = calls?.example;
    run.unchanged = calls?.unchanged;
    if (!calls?.lacking.length) this.run = undefined;
    if (!calls?.followsEdit) return undefined;
    const turnOf = ({ file, change }: { file: FileText; change: Replacement }): number =>
      file.uri !== here.uri ? 2 : Number(change.start < offset);
    return calls.lacking
      .sort((a, b) => turnOf(a) - turnOf(b) || a.file.uri.localeCompare(b.file.uri) || a.change.start - b.change.start)
      .map(({ file, change }) => predictionOf(file, change, run));
  }

  forget(): void {
    this.run = undefined;
  }
}

function predictionOf(file: FileText, change: Replacement, run: Run): Prediction {
  const start = lineStart(file.text, change.start);
  const before = file.text.slice(start, change.start);
  const after = file.text.slice(change.start, lineEnd(file.text, start));
  const summary = change.text === "" ? `give ${run.callee} its ${run.name}` : before + change.text + after;
  return {
    source: "parameter",
    edit: offerAt(file, change, summary),
    key: JSON.stringify([file.uri, before, after, run.name]),
    causes: [run],
  };
}
