// The commands that generate and edit. Each finds its code and its destination; a proposal does the rest.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileOf } from "../backends/modelChoice";
import type { Router } from "../backends/router";
import { linesAround } from "../features/commands/claim";
import { digestDiff } from "../features/commands/diffDigest";
import type { FunctionKind } from "../features/commands/enclosingBlock";
import type { Selection } from "../features/commands/placement";
import { leavesMoreOpen, planCommand, refuseIfHuge } from "../features/commands/plan";
import { forAttempt } from "../features/commands/sampling";
import { functionAround, lineAt, withDecorators } from "../features/commands/scope";
import { TASKS, type Task } from "../features/commands/tasks";
import { EXPLANATIONS } from "../features/completion/reasons";
import { serverModel } from "../protocol/backend";
import type { ModelFile } from "../protocol/engine";
import { badInput } from "../protocol/problem";
import { commitDestination, newFileDestination, selectionIn, spanDestination, type Destination } from "./destinations";
import type { Downloads } from "./downloads";
import type { Gate } from "./gate";
import type { Document, Edit, Host, Span } from "./host";
import { Proposal, type Outcome } from "./proposal";
import type { Settings } from "./settings";

interface Order {
  readonly task: Task;
  readonly input: string;
  readonly selection: Selection;
  readonly attempt: number;
}

export class Commands {
  private readonly open = new Set<Proposal>();

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly gate: Gate,
    private readonly router: Router,
    private readonly downloads: Downloads,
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

  /** `uriOf` gives the file of a path in the diff. */
  async commitMessage(stagedDiff: () => Promise<string>, uriOf: (path: string) => string): Promise<Proposal> {
    const readChanges = async (): Promise<string> => {
      const digest = await digestDiff(await stagedDiff(), async (path) => !!(await this.gate.exclusionAt(uriOf(path))));
      if (digest !== "") return digest;
      throw badInput("Nothing is staged.", "Stage the changes that the message is for.");
    };
    return this.propose(TASKS.commit, "", await commitDestination(readChanges));
  }

  /** What `once` would refuse, before any model is loaded for it. */
  async check(document: Document, { start, end }: Span, instruction: string): Promise<void> {
    if (document.uri !== "") await this.refuseIfBarred(document);
    refuseIfHuge(document.slice(start, end), instruction);
  }

  /** One answer with no review: the span rewritten or, if it is blank, new code. */
  once(document: Document, span: Span, instruction: string, signal: AbortSignal): Promise<Outcome | undefined> {
    const selection = selectionIn(document, span);
    const task = selection.text.trim() === "" ? TASKS.generate : TASKS.edit;
    return this.run({ task, input: instruction, selection, attempt: 0 }, signal);
  }

  /** The selection, or else the function around it. Rejects if there is neither, or no model may read it. */
  async codeAt(document: Document, selected: Span, kind: FunctionKind = "any"): Promise<Span> {
    await this.refuseIfBarred(document);
    const isEmpty = document.slice(selected.start, selected.end).trim() === "";
    const span = isEmpty ? await this.functionAround(document, selected, kind) : selected;
    if (span) return span;
    throw badInput(
      `Nothing is selected, and the cursor is in no ${kind === "named" ? "named " : ""}function.`,
      "Select the code first.",
    );
  }

  async refuseIfBarred(document: Document): Promise<void> {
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
  private propose(task: Task, input: string, first: Destination): Proposal {
    task.check?.(first.selection);
    const proposal = new Proposal(
      task.title,
      first,
      ({ selection }, attempt, signal, onText) => this.run({ task, input, selection, attempt }, signal, onText),
      this.host,
    );
    this.open.add(proposal.on("change", () => proposal.state.kind === "over" && this.open.delete(proposal)));
    void proposal.generate();
    return proposal;
  }

  private async run(
    order: Order,
    signal: AbortSignal,
    onText?: (text: string, tokS: number) => void,
  ): Promise<Outcome | undefined> {
    const { instructModel, speculation } = this.settings.of();
    const name = this.settings.instructName;
    const path = name && (await this.downloads.fetchWithConsent(name));
    const model = name ? fileOf(name, path ?? "") : await this.servedModel(instructModel === "auto");
    if (signal.aborted || (name && !path)) return undefined;
    const sampling = forAttempt(this.settings.sampling, order.attempt);
    const plan = planCommand(order.task, order.input, order.selection, { model, speculation, sampling });
    const completion = await this.router.generate(
      plan.request,
      signal,
      onText && (({ text, tokS }) => onText(plan.textOf({ text }), tokS)),
    );
    if (completion.summary.finishReason === "cancel" && !signal.aborted)
      throw badInput("The answer was broken off, since the server or its settings changed.", "Try again.");
    const text = plan.textOf(completion);
    const isOpen = plan.request.isRewrite && leavesMoreOpen(text, order.selection);
    const cutOff =
      completion.summary.finishReason === "length"
        ? "by the length limit"
        : isOpen
          ? "inside a bracket or a string"
          : undefined;
    return { text, cutOff, completion };
  }

  /** Undefined if the target is to be prompted as a base model. */
  private async servedModel(mayBeInstruct: boolean): Promise<ModelFile | undefined> {
    const server = await this.router.whenServerSet();
    const info = server && mayBeInstruct ? await server.connect() : undefined;
    return info?.isInstruct ? serverModel(basename(info.model)) : undefined;
  }
}

const MAX_FIX_LINES = 60;
/** A language server that is still starting is not waited for. */
const SYMBOLS_MS = 1000;
