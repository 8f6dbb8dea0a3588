// Finds the engines that run from this profile's installed VSIX, and no others. Needs `ps`.
import { execFileSync } from "node:child_process";
import type { Profile } from "./launcher";

export function enginePids({ extensions }: Profile): number[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(extensions) && line.includes("dist/engine/dist/main.mjs"))
    .map((line) => Number.parseInt(line));
}
