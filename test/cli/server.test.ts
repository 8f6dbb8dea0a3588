// `--server`, against a loopback stand-in.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";
import { chain, mockServer } from "../remote/mockServer";

const scratch = scratchFolder();
const file = scratch("add.js");
writeFileSync(file, "function add(a, b) {\r\n  return\r\n}\r\n");
const KEY = "sk-very-secret";

async function setUp(options = {}) {
  const mock = await mockServer({ key: KEY, next: chain("{", "\n ", " return", " a", " +", " b", ";"), ...options });
  const env = { DRAFTLINE_HOME: scratch("store"), HF_ENDPOINT: mock.url };
  const cli = (args, key = KEY) => runCli([...args, "--server", mock.url], { ...env, DRAFTLINE_SERVER_KEY: key });
  return { mock, cli };
}

test("complete prints the server's suggestion and the summary line", async () => {
  const { cli } = await setUp();
  const { stdout, stderr } = await cli(["complete", file, "--at", "2:9", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ text: " a + b;", answeredBy: "target" });
  expect(stderr).toMatch(/^Generated: 4 tokens, finish=stop, \d+ms, [\d.]+ tok\/s\n$/);
});

test.each([
  ["acme/coder-instruct", /^<\|system\|>/],
  ["acme/coder", /^## Exercise 1/],
])("generate prompts %s as its name suggests", async (name, start) => {
  const { cli, mock } = await setUp({ models: [name], next: chain("```", "\n", "done()", "\n```\n") });
  expect((await cli(["generate", "Call done."])).stdout).toBe("done()\n");
  expect(mock.completions[0].body.prompt).toMatch(start);
});

test("a wrong key is an error with a remedy, and is not printed", async () => {
  const { code, stderr } = await (await setUp()).cli(["complete", file, "--at", "2:9"], "sk-wrong");
  expect(code).toBe(1);
  expect(stderr).toMatch(/refused the key \(HTTP 401\)\. .*DRAFTLINE_SERVER_KEY/);
  expect(stderr).not.toContain("sk-wrong");
});

test("doctor checks the server", async () => {
  const { code, stdout } = await (
    await setUp({ next: chain('"""', "\n", "pass") })
  ).cli(["doctor", "--draft-model", "none"]);
  expect(stdout).toMatch(/^ok +Server +coder on 127\.0\.0\.1:\d+ .*\nok +Generation/m);
  expect(code).toBe(0);
});

test("plain HTTP to what may be another computer needs --allow-http", async () => {
  const { mock } = await setUp();
  // The stand-in, by a spelling of the loopback address that Draftline does not take for one.
  const args = ["complete", file, "--at", "2:9", "--server", mock.url.replace("127.0.0.1", "0.0.0.0")];
  expect(await runCli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("--allow-http") });
  expect(mock.requests).toEqual([]);
  if (process.platform === "linux")
    expect((await runCli([...args, "--allow-http"], { DRAFTLINE_SERVER_KEY: KEY })).stdout).toBe(" a + b;");
});

test("a server that is not to answer may still be named in full", async () => {
  const { cli, mock } = await setUp();
  const model = writeScriptedModel(scratch("own.gguf"), { chains: [["a", "b"]] });
  const flags = ["--server-model", "m", "--model", model, "--draft-model", "none", "--answer-from", "draft"];
  expect((await cli(["complete", file, "--at", "2:9", ...flags])).code).toBe(0);
  expect(mock.requests).toEqual([]);
});
