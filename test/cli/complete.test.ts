// `draftline complete`, as built, on a scripted model.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";

const scratch = scratchFolder();
const model = writeScriptedModel(scratch("model.gguf"), {
  chains: [["<|fim_middle|>", "sum", "(", "left", ",", " right", ");", "\n", "done", "<|endoftext|>"]],
});

function complete(content, at, ...flags) {
  writeFileSync(scratch("my file.js"), content);
  const args = ["complete", scratch("my file.js"), "--at", at, "--model", model, "--gpu", "off", ...flags];
  return runCli(args, { DRAFTLINE_HOME: scratch("store") });
}

test("the suggestion goes to stdout and the summary line to stderr", async () => {
  const { code, stdout, stderr } = await complete(
    "// adds\nsu\n",
    "2:3",
    "--stop",
    "nothing",
    "--stop",
    " ri",
    "--speculation",
    "off",
  );
  expect([code, stdout]).toEqual([0, "m(left,"]);
  expect(stderr).toMatch(/^Generated: 5 tokens, finish=stop, \d+ms, \d+\.\d tok\/s\n$/);
});

test("--json has the documented fields", async () => {
  const { stdout } = await complete("sum()", "1:5", "--draft-model", model, "--speculation", "model", "--json");
  const number = expect.any(Number);
  expect(JSON.parse(stdout)).toEqual({
    text: "left, right);\ndone",
    replaceAfter: 1,
    answeredBy: "target",
    reason: null,
    summary: {
      tokenCount: 6,
      finishReason: "stop",
      generationTimeMs: number,
      throughputTokS: number,
      draftedTokens: number,
      acceptedDraftTokens: number,
    },
    prefilledTokens: { target: number, draft: number },
  });
});

test("a BOM and CRLF change only the line ends of the text", async () => {
  expect((await complete("\uFEFF// 🚀\r\nsum\r\n", "2:4")).stdout).toBe("(left, right);\r\ndone");
});

test("an empty suggestion has a reason", async () => {
  const { code, stdout } = await complete("zebra", "1:6", "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { text: "", reason: "implausible" }]);
});

writeFileSync(scratch("cut.gguf"), readFileSync(model).subarray(0, -5000));
writeFileSync(scratch("page.gguf"), "<html>Sign in</html>");

test.each([
  ["a line past the end", "a\nb", ["3:1"], /no line 3\. Its last line is 2/],
  ["a column past the end", "ab\r\n", ["1:4"], /no column 4\. Its end is at 1:3/],
  ["a column inside an emoji", "🚀", ["1:2"], /Use column 1 or 3/],
  ["a position from 0", "a", ["0:1"], /counted from 1/],
  ["UTF-16", Buffer.from("\uFEFFa", "utf16le"), ["1:1"], /not UTF-8 text\. Save it as UTF-8/],
  ["an unknown mode", "a", ["1:1", "--speculation", "fast"], /auto, off, model, lookup/],
  ["a missing model", "a", ["1:1", "--model", scratch("none.gguf")], /none\.gguf/],
  ["a truncated model", "a", ["1:1", "--model", scratch("cut.gguf")], /truncated|cut short|incomplete/],
  ["a model that is no GGUF", "a", ["1:1", "--model", scratch("page.gguf")], /not a GGUF/],
])("%s is an error with no stack trace", async (_name, content, [at, ...flags], message) => {
  const { code, stdout, stderr } = await complete(content, at, ...flags);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^ +at /m);
});
