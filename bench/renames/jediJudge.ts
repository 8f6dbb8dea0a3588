// Runs jediJudge.py, with a pinned jedi from the cache.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { PROJECT_ROOT } from "../../scripts/vsix";
import { unpacked, type SourceFile } from "../corpus";
import { newNameFor, SHARE_AT_USE, type Trial } from "./trial";

export function jediTrials(root: string, files: readonly SourceFile[], count: number, seed: number): Trial[] {
  const texts = Object.fromEntries(
    files.filter((file) => file.languageId === "python").map((file) => [file.path, file.text]),
  );
  const request = {
    root,
    files: texts,
    count,
    seed,
    shareAtUse: SHARE_AT_USE,
    lowerName: newNameFor("a"),
    upperName: newNameFor("A"),
  };
  const env = { ...process.env, PYTHONPATH: ["jedi==0.19.2", "parso==0.8.4"].map(unpacked).join(path.delimiter) };
  const script = path.join(PROJECT_ROOT, "bench/renames/jediJudge.py");
  return JSON.parse(
    execFileSync("python3", [script], { input: JSON.stringify(request), env, encoding: "utf8", maxBuffer: 2 ** 29 }),
  );
}
