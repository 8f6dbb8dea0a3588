// `draftline ask`, as built, on a scripted model that was trained on long texts.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, runCliInShell, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";

const scratch = scratchFolder();
const model = writeScriptedModel(scratch("model.gguf"), {
  chains: [["r", "\n\n", "It adds", "\u001b[2J them.", "<|endoftext|>"]],
  contextTokens: 16_384,
});
const fileOf = (name: string, text: string) => (writeFileSync(scratch(name), text), scratch(name));
const FLAGS = ["--model", model, "--gpu", "off"];
const ENV = { DRAFTLINE_HOME: scratch("store") };
const ask = (...args) => runCli(["ask", ...FLAGS, ...args], ENV);

test("it prints the answer without control characters, and the summary line", async () => {
  const { code, stdout, stderr } = await ask("What?", fileOf("my file.js", "\uFEFFa();\r\nb();"), "--lines", "2");
  expect([code, stdout]).toEqual([0, "It adds[2J them.\n"]);
  expect(stderr).toMatch(/^Generated: 2 tokens, finish=stop, .*\n.*--instruct-model/);
});

test("a file beyond 4,096 tokens is read whole, and one beyond the model's context is refused", async () => {
  const { stdout } = await ask("What?", fileOf("long.js", "0123456789\n".repeat(500)), "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    cutOff: false,
    prefilledTokens: { target: expect.toSatisfy((n) => n > 5500) },
  });
  const refused = await ask("What?", fileOf("longer.js", "0123456789\n".repeat(1200)));
  expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("the limit is 12288. Start") });
});

test.each([
  ["an empty question", [" "], "The question is empty."],
  ["an empty file", ["What?", fileOf("empty.js", "\n")], "There is no code in"],
  ["a secret", ["What?", fileOf(".env", "KEY=1")], "holds secrets"],
  ["lines with no file", ["What?", "--lines", "1"], "--lines needs a file."],
  ["a huge file", ["What?", fileOf("huge.js", "a();\n".repeat(50_000))], "the limit is 200000."],
])("%s is refused", async (_name, args, message) => {
  expect(await ask(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test.runIf(process.platform === "linux")("an answer that cannot be written is a failure", async () => {
  const { code, stderr } = await runCliInShell('"$@" >/dev/full', ["ask", "What?", ...FLAGS], ENV);
  expect([code, stderr]).toEqual([1, expect.stringContaining("the disk is full")]);
});
