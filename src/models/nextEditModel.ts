// The model that the user has named for next edits. Until it is downloaded and works, the completion models stand in.
import { fileOf } from "../backends/modelChoice";
import type { ModelFile } from "../protocol/engine";
import { describeProblem, toProblemData } from "../protocol/problem";
import { termsOf, type Downloads } from "./downloads";
import type { Host } from "../workspace/host";

export class NextEditModel {
  private name = "";
  private file: ModelFile | undefined;

  constructor(
    private readonly host: Host,
    private readonly downloads: Downloads,
  ) {}

  /**
   * The model's file, once it is stored. The first call with a new name asks, in a corner, whether to download the
   * model.
   */
  fileFor(name: string): ModelFile | undefined {
    if (name !== this.name) {
      this.name = name;
      this.file = undefined;
      if (name !== "") this.find(name).catch((error: unknown) => this.setAside(error));
    }
    return this.file;
  }

  /**
   * Stops using the model, and tells the user why. The model gets another chance after a restart, or under another
   * name.
   */
  setAside(error: unknown): void {
    this.file = undefined;
    const text = `Next edits come from the completion model. ${describeProblem(toProblemData(error))}`;
    this.host.tell({ level: "warn", text, remedies: ["openSettings"] });
  }

  forget(): void {
    this.fileFor("");
  }

  private async find(name: string): Promise<void> {
    const question = {
      text: `Download ${name} for next edits? ${termsOf([name])}`,
      choices: ["Download"],
      canWait: true,
    };
    const mayFetch = (await this.downloads.notStored([name])).length === 0 || (await this.host.ask(question));
    const path = mayFetch ? await this.downloads.fetch(name) : undefined;
    if (path && name === this.name) this.file = fileOf(name, path);
  }
}
