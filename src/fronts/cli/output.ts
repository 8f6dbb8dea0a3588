// Prints a command's result, so that exit code 0 means that all of it was written.
import { fstatSync, writeFileSync } from "node:fs";
import { isatty } from "node:tty";
import { describeProblem, messageOf, Problem, toProblemData } from "../../protocol/problem";

export function print(text: string): void {
  const target = fstatSync(STDOUT);
  if (isatty(STDOUT) || target.isFIFO() || target.isSocket()) return void process.stdout.write(text);
  try {
    // Node's own stream mistakes a short write to a file, as on a disk that fills up, for a whole write.
    writeFileSync(STDOUT, text);
  } catch (error) {
    throw writeFailure(error);
  }
}

/** A reader such as `head` may close its pipe early, which is no failure. */
export function watchOutput(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || fail(writeFailure(error)));
  process.stderr.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || (process.exitCode = 1));
  // The write reports a file-size limit by itself. Unless another listener exists, the lock library dies of this
  // signal.
  process.on("SIGXFSZ", () => undefined);
}

export function warn(text: string): void {
  process.stderr.write(`draftline: ${text}\n`);
}

export function fail(error: unknown): void {
  warn(describeProblem(toProblemData(error)));
  process.exitCode = 1;
}

function writeFailure(cause: unknown): Problem {
  const [why, remedy] = WRITE_ERRORS[(cause as NodeJS.ErrnoException).code ?? ""] ?? [messageOf(cause), ELSEWHERE];
  return new Problem(`Cannot write the output: ${why}.`, { code: "bad-input", remedy, cause });
}

const STDOUT = 1;
const ELSEWHERE = "Send it to another file.";
const WRITE_ERRORS: Partial<Record<string, [why: string, remedy: string]>> = {
  ENOSPC: ["the disk is full", "Free some space, or send it to another disk."],
  EFBIG: ["the file has reached its size limit", "Raise the limit (ulimit -f), or send it to another file."],
  EBADF: ["stdout is not open for writing", "Check the command's redirections."],
};
