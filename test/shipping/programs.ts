// Runs npm, git and a shipped `draftline` as a user's shell would.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import { expect } from "vitest";
import { writeScriptedModel } from "../fixtures/gguf";

export async function run(program: string, args: string[], { cwd = ".", env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, DRAFTLINE_CUDA: "", ...env } });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/** Returns stdout. */
export async function succeed(...command: Parameters<typeof run>): Promise<string> {
  const { code, stdout, stderr } = await run(...command);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** What `draftline complete` writes after "sum", run in `folder`. A working copy gives `COMPLETION`. */
export function completeWith([program, ...args]: string[], folder: string): Promise<string> {
  writeScriptedModel(path.join(folder, "model.gguf"), {
    chains: [["<|fim_middle|>", "sum", COMPLETION, "<|endoftext|>"]],
  });
  writeFileSync(path.join(folder, "sum.js"), "sum");
  const flags = ["complete", "sum.js", "--at", "1:4", "--model", "./model.gguf", "--gpu", "off"];
  return succeed(program, [...args, ...flags], { cwd: folder, env: { DRAFTLINE_HOME: path.join(folder, "store") } });
}

export const COMPLETION = "(left, right);";

/** Returns the installed command. */
export async function install(source: string, prefix: string): Promise<string> {
  await succeed("npm", ["install", "--global", "--prefix", prefix, "--prefer-offline", source], {
    cwd: path.dirname(prefix),
  });
  return path.join(prefix, process.platform === "win32" ? "draftline.cmd" : "bin/draftline");
}
