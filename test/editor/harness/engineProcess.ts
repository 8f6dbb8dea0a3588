// Finds the processes that run from this profile's installed VSIX, and no others. Needs `ps`.
import { execFileSync } from "node:child_process";
import type { Profile } from "./launcher";

export function enginePids({ extensions }: Profile): number[] {
  return processesWith(extensions, "dist/engine/dist/main.mjs")
    .filter(({ line }) => !line.includes("supervisor.mjs"))
    .map(({ pid }) => pid);
}

export function processesWith(...words: string[]) {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => words.every((word) => line.includes(word)))
    .map((line) => {
      const [pid, parent, kilobytes] = line.trim().split(/\s+/).map(Number);
      return { line, pid, parent, residentMb: kilobytes / 1024 };
    });
}
