// `draftline generate`, as built, on a scripted model.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";

const scratch = scratchFolder();
const model = writeScriptedModel(scratch("model.gguf"), {
  chains: [
    ["t", "\n", "if (a) {\n    b();\n}", "\n```\nDone!", "<|endoftext|>"],
    ["`", "\n"],
  ],
});
const CONTENT = "\uFEFFfunction f() {\r\n\tb();\r\n}\r\n";
const file = scratch("my file.js");
writeFileSync(file, CONTENT);
const generate = (...args) =>
  runCli(["generate", "--model", model, "--gpu", "off", ...args], { DRAFTLINE_HOME: scratch("store") });

test("lines are rewritten in the file's indentation and line ends, and the file stays as it is", async () => {
  const { code, stdout, stderr } = await generate("only if a", file, "--lines", "2-2");
  expect([code, stdout, readFileSync(file, "utf8")]).toEqual([0, "\tif (a) {\r\n\t\tb();\r\n\t}\r\n", CONTENT]);
  expect(stderr).toMatch(/^Generated: 2 tokens, finish=stop, /);
});

test.each([
  ["LF lines below a CRLF", "a();\r\nb();\nc();\n", "2", "if (a) {\n    b();\n}\n"],
  ["a CRLF line among LF", "a();\nb();\r\nc();\n", "2", "if (a) {\r\n    b();\r\n}\r\n"],
  ["one CRLF among the lines", "a();\r\nb();\nc();\n", "1-3", "if (a) {\n    b();\n}\n"],
  ["a last line with no end", "a();\nb();\r\nc();", "3", "if (a) {\r\n    b();\r\n}\r\n"],
  ["a blank line at the selection's end", "b();\n\nc();\n", "1-2", "if (a) {\n    b();\n}\n\n"],
])("line ends follow the selected lines: %s", async (_name, content, lines, expected) => {
  writeFileSync(scratch("mixed.js"), content);
  expect((await generate("only if a", scratch("mixed.js"), "--lines", lines)).stdout).toBe(expected);
});

test("with no file it writes new code", async () => {
  const { stdout } = await generate("call b if a", "--json", "--temperature", "0.5", "--seed", "1");
  expect(JSON.parse(stdout)).toMatchObject({
    text: "if (a) {\n    b();\n}",
    cutOff: false,
    summary: { finishReason: "stop" },
  });
});

test.each([
  [[" "], /instruction is empty/],
  [["x", "--lines", "1-2"], /needs a file/],
  [["x", file, "--lines", "3-2"], /in that order/],
  [["x", file, "--lines", "1-9"], /no line 9/],
  [["x", "--temperature", "hot"], /number from 0 up/],
  [["x", "--instruct-model", model], /chat template of model\.gguf cannot be used: the file has none/],
])("%j is an error", async (args, message) => {
  expect(await generate(...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
});
