// Reads the "Draftline" output channel from the file that VS Code keeps it in.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Profile } from "./launcher";

export class ExtensionLog {
  private forgottenLength = 0;

  constructor(private readonly profile: Profile) {}

  /** What has been logged in this scenario. */
  text(): string {
    return this.wholeText().slice(this.forgottenLength);
  }

  forget(): void {
    this.forgottenLength = this.wholeText().length;
  }

  private wholeText(): string {
    const logs = path.join(this.profile.userData, "logs");
    return readdirSync(logs, { recursive: true, encoding: "utf8" })
      .filter((file) => path.basename(file) === "Draftline.log")
      .sort()
      .map((file) => readFileSync(path.join(logs, file), "utf8"))
      .join("");
  }
}
