// The commands that generate and edit. Each finds its code and its destination; a proposal does the rest.
import { setTimeout as sleep } from "node:timers/promises";
import { linesAround } from "../features/commands/claim";
import { subjectsOf } from "../features/commands/commitStyle";
import { digestDiff } from "../features/commands/diffDigest";
import type { FunctionKind } from "../features/commands/enclosingBlock";
import { placementOf, type Selection } from "../features/commands/placement";
import { leavesMoreOpen, planCommand, refuseIfHuge } from "../features/commands/plan";
import { forAttempt } from "../features/commands/sampling";
import { functionAround, lineAt, withDecorators } from "../features/commands/scope";
import { TASKS, type Task } from "../features/commands/tasks";
import { EXPLANATIONS } from "../features/completion/reasons";
import type { Completion } from "../protocol/backend";
import { badInput } from "../protocol/problem";
import { commitDestination, newFileDestination, selectionIn, spanDestination, type Destination } from "./destinations";
import type { Gate } from "./gate";
import type { Document, Edit, Host, Span } from "./host";
import type { InstructModel } from "./instructModel";
import { Proposal, type Outcome, type Run } from "./proposal";

interface Order {
  readonly task: Task;
  readonly input: string;
  readonly selection: Selection;
  readonly repeats: number;
}

type Written = Outcome & { readonly completion: Completion };

export interface Repository {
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
    private readonly gate: Gate,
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
    const isExcluded = async (path: string): Promise<boolean> =>
      !!(await this.gate.exclusionAt(repository.uriOf(path)));
    const readChanges = async (): Promise<string> => {
      const digest = await digestDiff(await repository.stagedDiff(), isExcluded);
      if (digest !== "") return digest;
      throw badInput("Nothing is staged.", "Stage the changes that the message is for.");
    };
    const destination = await commitDestination(readChanges);
    // A repository with no commit has no log.
    const recent = subjectsOf(await repository.recentMessages().catch(() => []));
    const changes = destination.selection.text;
    this.lastCommit = { changes, repeats: changes === this.lastCommit.changes ? this.lastCommit.repeats + 1 : 0 };
    return this.propose(TASKS.commit, recent.join("\n"), destination, this.lastCommit.repeats);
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
    return this.run({ task, input: instruction, selection, repeats: 0 }, signal);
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

  /** A text with no URI is no file. */
  async refuseIfBarred(document: Document): Promise<void> {
    if (document.uri === "") return;
    if (document.obstacle === "pane") throw badInput(EXPLANATIONS.pane, "Click into the file itself.");
    const exclusion = await this.gate.exclusionOf(document);
    if (exclusion) throw badInput(EXPLANATIONS[exclusion], "Copy the part that you need into another file.");
  }

  noteEdits(document: Document, edits: readonly Edit[]): void {
    for (const proposal of this.open) proposal.noteEdits(document, edits);
  }

  private async functionAround(document: Document, span: Span, kind: FunctionKind): Promise<Span | undefined> {
    const asked = this.host.workspace.functionsIn?.(document).catch(() => []);
    const known = await Promise.race([asked, sleep(SYMBOLS_MS, [], { ref: false })]);
    return functionAround(document.slice(0), span, kind, known ?? []);
  }

  /** It has started, and has yet to say anything. */
  private propose(task: Task, input: string, first: Destination, repeated = 0): Proposal {
    task.check?.(first.selection);
    return this.start(task.title, first, ({ destination: { selection }, repeats }, ...call) =>
      this.run({ task, input, selection, repeats: repeats + repeated }, ...call),
    );
  }

  private start(title: string, first: Destination, run: Run): Proposal {
    const runOrRefine: Run = (attempt, ...call) => {
      const { destination, repeats, refinement } = attempt;
      if (!refinement) return run(attempt, ...call);
      const selection = { ...destination.selection, text: refinement.text };
      return this.run({ task: TASKS.edit, input: refinement.instruction, selection, repeats }, ...call);
    };
    const proposal = new Proposal(title, first, runOrRefine, this.host);
    this.open.add(proposal.on("change", () => proposal.state.kind === "over" && this.open.delete(proposal)));
    void proposal.generate();
    return proposal;
  }

  private async run(
    { task, input, selection, repeats }: Order,
    signal: AbortSignal,
    onText?: (text: string, tokS: number) => void,
  ): Promise<Written | undefined> {
    const options = await this.model.options();
    if (!options || signal.aborted) return undefined;
    const plan = planCommand(task, input, selection, { ...options, sampling: forAttempt(options.sampling, repeats) });
    const completion = await this.model.generate(
      plan.request,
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
