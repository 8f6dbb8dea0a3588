// Reads the "Draftline" output channel from the file that VS Code keeps it in.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Profile } from "./launcher";

export class ExtensionLog {
  /** By file, since each window has its own. */
  private forgottenLengths = new Map<string, number>();

  constructor(private readonly profile: Profile) {}

  /** What has been logged in this scenario. */
  text(): string {
    return this.files()
      .map(([file, text]) => text.slice(this.forgottenLengths.get(file)))
      .join("");
  }

  forget(): void {
    this.forgottenLengths = new Map(this.files().map(([file, text]) => [file, text.length]));
  }

  private files(): [file: string, text: string][] {
    const logs = path.join(this.profile.userData, "logs");
    return readdirSync(logs, { recursive: true, encoding: "utf8" })
      .filter((file) => path.basename(file) === "Draftline.log")
      .sort()
      .map((file) => [file, readFileSync(path.join(logs, file), "utf8")]);
  }
}
