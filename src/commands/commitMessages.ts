// Write Commit Message: reads what is staged, and drops the answer if the user commits or stages more meanwhile.
import type { InstructModel } from "../models/instructModel";
import { badInput } from "../protocol/problem";
import type { Privacy } from "../workspace/privacy/privacy";
import { subjectsOf } from "./commitStyle";
import { commitDestination, type Destination, type StagedChanges } from "./destinations";
import { digestDiff } from "./diffDigest";
import type { Proposal, RunAttempt } from "./proposal";
import { TASKS } from "./tasks";
import { write } from "./writer";

/** These arguments overrule every Git setting that changes the format of a diff. */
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

export class CommitMessages {
  /** The latest proposal for each repository, by the URI of its root. */
  private readonly latest = new Map<string, Promise<Proposal | undefined>>();
  private last = { changes: "", repeats: 0 };

  constructor(
    private readonly privacy: Privacy,
    private readonly model: InstructModel,
    private readonly start: (title: string, destination: Destination, run: RunAttempt) => Proposal,
  ) {}

  /**
   * While a message is being written, gives the running proposal. A later call for the same changes tries other words.
   */
  propose(repository: Repository): Promise<Proposal> {
    const root = repository.uriOf("");
    const proposal = Promise.resolve(this.latest.get(root)).then((earlier) => {
      if (earlier?.state.kind === "running") return earlier;
      earlier?.discard();
      return this.begin(repository);
    });
    this.latest.set(
      root,
      proposal.catch(() => undefined),
    );
    return proposal;
  }

  private async begin(repository: Repository): Promise<Proposal> {
    const first = await commitDestination(() => this.stagedIn(repository));
    // A repository with no commit has no log.
    const input = subjectsOf(await repository.recentMessages().catch(() => [])).join("\n");
    const changes = first.selection.text;
    const earlierRepeats = changes === this.last.changes ? this.last.repeats + 1 : 0;
    this.last = { changes, repeats: earlierRepeats };
    return this.start(TASKS.commit.title, first, async ({ destination, repeats }, signal, onText) => {
      const { selection, sources } = destination;
      const order = { task: TASKS.commit, input, selection, sources, repeats: repeats + earlierRepeats };
      const written = await write(this.model, order, signal, onText);
      const staged = written && (await this.stagedIn(repository)).text;
      // The user has committed meanwhile, and has no use for the message.
      if (!staged) return undefined;
      if (staged === selection.text) return written;
      throw badInput("What is staged changed while the message was being written.", "Run the command again.");
    });
  }

  private async stagedIn(repository: Repository): Promise<StagedChanges> {
    const isExcluded = async (path: string): Promise<boolean> =>
      (await this.privacy.exclusionAt(repository.uriOf(path))) !== undefined;
    const { text, quotedPaths } = await digestDiff(await repository.stagedDiff(), isExcluded);
    return { text, sources: quotedPaths.map((path) => ({ uri: repository.uriOf(path), use: "subject" })) };
  }
}
