// A progress bar on standard error, or a line for each tenth where that is not a terminal.
import { percentOf, PHASES } from "../../models/downloads";
import type { Progress } from "../../workspace/host";

export function showProgress(): (progress: Progress) => void {
  const { stderr } = process;
  let lastStep = "";
  return (progress) => {
    const { name, phase, totalBytes } = progress;
    const percent = percentOf(progress);
    const label = `${PHASES[phase]} ${name}`;
    const step = `${label} ${stderr.isTTY ? percent : Math.floor(percent / 10)}`;
    if (step === lastStep) return;
    lastStep = step;
    const bar = "#".repeat(Math.floor(percent / 5)).padEnd(20, "-");
    const line = `${label} [${bar}] ${percent}% of ${Math.round(totalBytes / 1e6)} MB`;
    stderr.write(stderr.isTTY && percent < 100 ? `${line}\r` : `${line}\n`);
  };
}
