// The commands that generate and edit. Each finds its code and its destination; a proposal does the rest.
import { setTimeout as sleep } from "node:timers/promises";
import { linesAround } from "./claim";
import { subjectsOf } from "./commitStyle";
import { digestDiff } from "./diffDigest";
import type { FunctionKind } from "./enclosingBlock";
import { placementOf, type Selection } from "./placement";
import { leavesMoreOpen, planCommand, refuseIfHuge } from "./plan";
import { forAttempt } from "./sampling";
import { functionAround, lineAt, withDecorators } from "./scope";
import { TASKS, type Task } from "./tasks";
import { EXPLANATIONS } from "../completion/reasons";
import type { Completion } from "../protocol/backend";
import { badInput } from "../protocol/problem";
import type { TextSource } from "../protocol/sources";
import {
  commitDestination,
  newFileDestination,
  selectionIn,
  sourcesOf,
  spanDestination,
  type Destination,
  type StagedChanges,
} from "./destinations";
import type { Document, Edit, Host, Span } from "../workspace/host";
import type { InstructModel } from "../models/instructModel";
import { refusalFor, type Privacy } from "../workspace/privacy/privacy";
import { Proposal, type Outcome, type RunAttempt } from "./proposal";

interface Order {
  readonly task: Task;
  readonly input: string;
  readonly selection: Selection;
  readonly sources: readonly TextSource[];
  readonly repeats: number;
}

type Written = Outcome & { readonly completion: Completion };

/** These overrule every setting of Git's that changes the format of a diff. */
export const STAGED_DIFF_ARGUMENTS = [
  ...["diff", "--cached", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames"],
  ...["--src-prefix=a/", "--dst-prefix=b/", "--submodule=short"],
];

export interface Repository {
  /** What Git prints for `STAGED_DIFF_ARGUMENTS`. */
  stagedDiff(): Promise<string>;
  /** The newest first. */
  recentMessages(): Promise<string[]>;
  /** The file of a path in the diff. */
  uriOf(path: string): string;
}

export class Commands {
  private readonly open = new Set<Proposal>();
  private lastCommit = { changes: "", repeats: 0 };

  constructor(
    private readonly host: Host,
    private readonly privacy: Privacy,
    private readonly model: InstructModel,
  ) {}

  async generate(document: Document, offset: number, instruction: string): Promise<Proposal> {
    await this.refuseIfBarred(document);
    return this.propose(TASKS.generate, instruction, spanDestination(document, { start: offset, end: offset }));
  }

  async edit(document: Document, selected: Span, instruction: string): Promise<Proposal> {
    return this.propose(TASKS.edit, instruction, spanDestination(document, await this.codeAt(document, selected)));
  }

  async fix(document: Document, problem: Span, message: string): Promise<Proposal> {
    await this.refuseIfBarred(document);
    const around = await this.functionAround(document, problem, "any");
    const text = document.slice(0);
    const lines = linesAround(text, problem);
    const isShort = around && lineAt(text, around.end) - lineAt(text, around.start) < MAX_FIX_LINES;
    const [line = ""] = text
      .slice(lines.start, lines.end)
      .trim()
      .split(/[\r\n]/);
    return this.propose(
      TASKS.fix,
      `${message} (at: ${line.slice(0, 200)})`,
      spanDestination(document, isShort ? around : lines),
    );
  }

  async document(document: Document, selected: Span): Promise<Proposal> {
    const code = await this.codeAt(document, selected, "named");
    return this.propose(TASKS.document, "", spanDestination(document, withDecorators(document.slice(0), code)));
  }

  async tests(document: Document, selected: Span): Promise<Proposal> {
    return this.propose(TASKS.tests, "", newFileDestination(document, await this.codeAt(document, selected, "named")));
  }

  /** Asked again about the same changes, it tries other words. */
  async commitMessage(repository: Repository): Promise<Proposal> {
    const destination = await commitDestination(() => this.stagedIn(repository));
    // A repository with no commit has no log.
    const recent = subjectsOf(await repository.recentMessages().catch(() => []));
    const changes = destination.selection.text;
    this.lastCommit = { changes, repeats: changes === this.lastCommit.changes ? this.lastCommit.repeats + 1 : 0 };
    const repeated = this.lastCommit.repeats;
    return this.start(
      TASKS.commit.title,
      destination,
      async ({ destination: { selection, sources }, repeats }, ...call) => {
        const order = { task: TASKS.commit, input: recent.join("\n"), selection, sources, repeats: repeats + repeated };
        const written = await this.run(order, ...call);
        const staged = written && (await this.stagedIn(repository)).text;
        // The user has committed meanwhile, and has no use for the message.
        if (!staged) return undefined;
        if (staged === selection.text) return written;
        throw badInput("What is staged changed while the message was being written.", "Run the command again.");
      },
    );
  }

  /** Code that is written already, for the same review. */
  offer(code: string, first: Destination): Proposal {
    return this.start("Apply Code", first, ({ destination }) =>
      Promise.resolve({ text: placementOf(destination.selection).fit(code) }),
    );
  }

  /** What `once` would refuse, before any model is loaded for it. */
  async check(document: Document, { start, end }: Span, instruction: string): Promise<void> {
    await this.refuseIfBarred(document);
    refuseIfHuge(document.slice(start, end), instruction);
  }

  /** One answer with no review: the span rewritten or, if it is blank, new code. */
  once(document: Document, span: Span, instruction: string, signal: AbortSignal): Promise<Written | undefined> {
    const selection = selectionIn(document, span);
    const task = selection.text.trim() === "" ? TASKS.generate : TASKS.edit;
    return this.run({ task, input: instruction, selection, sources: sourcesOf(document), repeats: 0 }, signal);
  }

  /** The selection, or else the function around it. Rejects if there is neither, or no model may read it. */
  async codeAt(document: Document, selected: Span, kind: FunctionKind = "any"): Promise<Span> {
    await this.refuseIfBarred(document);
    const span = await this.codeNear(document, selected, kind);
    if (span) return span;
    throw badInput(
      `Nothing is selected, and the cursor is in no ${kind === "named" ? "named " : ""}function.`,
      "Select the code first.",
    );
  }

  async codeNear(document: Document, selected: Span, kind: FunctionKind = "any"): Promise<Span | undefined> {
    const isEmpty = document.slice(selected.start, selected.end).trim() === "";
    return isEmpty ? this.functionAround(document, selected, kind) : selected;
  }

  /** Says early what the exit would say later, before the user has typed an instruction or agreed to a download. */
  async refuseIfBarred(document: Document): Promise<void> {
    if (document.uri === "") return;
    if (document.obstacle === "pane") throw badInput(EXPLANATIONS.pane, "Click into the file itself.");
    const exclusion = await this.privacy.exclusionOf(document);
    if (exclusion) throw refusalFor(exclusion);
  }

  noteEdits(document: Document, edits: readonly Edit[]): void {
    for (const proposal of this.open) proposal.noteEdits(document, edits);
  }

  private async stagedIn(repository: Repository): Promise<StagedChanges> {
    const isExcluded = async (path: string): Promise<boolean> =>
      (await this.privacy.exclusionAt(repository.uriOf(path))) !== undefined;
    const { text, quotedPaths } = await digestDiff(await repository.stagedDiff(), isExcluded);
    return { text, sources: quotedPaths.map((path) => ({ uri: repository.uriOf(path), use: "subject" })) };
  }

  private async functionAround(document: Document, span: Span, kind: FunctionKind): Promise<Span | undefined> {
    const asked = this.host.workspace.functionsIn?.(document).catch(() => []);
    const known = await Promise.race([asked, sleep(SYMBOLS_MS, [], { ref: false })]);
    return functionAround(document.slice(0), span, kind, known ?? []);
  }

  /** It has started, and has yet to say anything. */
  private propose(task: Task, input: string, first: Destination): Proposal {
    task.check?.(first.selection);
    return this.start(task.title, first, ({ destination: { selection, sources }, repeats }, ...call) =>
      this.run({ task, input, selection, sources, repeats }, ...call),
    );
  }

  private start(title: string, first: Destination, run: RunAttempt): Proposal {
    const runOrRefine: RunAttempt = (attempt, ...call) => {
      const { destination, repeats, refinement } = attempt;
      if (!refinement) return run(attempt, ...call);
      const selection = { ...destination.selection, text: refinement.text };
      const { sources } = destination;
      return this.run({ task: TASKS.edit, input: refinement.instruction, selection, sources, repeats }, ...call);
    };
    const proposal = new Proposal(title, first, runOrRefine, this.host);
    this.open.add(proposal.on("change", () => proposal.state.kind === "over" && this.open.delete(proposal)));
    void proposal.generate();
    return proposal;
  }

  private async run(
    { task, input, selection, sources, repeats }: Order,
    signal: AbortSignal,
    onText?: (text: string, tokS: number) => void,
  ): Promise<Written | undefined> {
    const options = await this.model.options();
    if (!options || signal.aborted) return undefined;
    const plan = planCommand(task, input, selection, { ...options, sampling: forAttempt(options.sampling, repeats) });
    const completion = await this.model.generate(
      { ...plan.request, sources },
      signal,
      onText && (({ text, tokS }) => onText(plan.textOf({ text }), tokS)),
    );
    const text = plan.textOf(completion);
    const isOpen = plan.request.isRewrite && leavesMoreOpen(text, selection);
    const cutOff =
      completion.summary.finishReason === "length"
        ? "by the length limit"
        : isOpen
          ? "inside a bracket or a string"
          : undefined;
    return { text, cutOff, completion };
  }
}

const MAX_FIX_LINES = 60;
/** A language server that is still starting is not waited for. */
const SYMBOLS_MS = 1000;
