// Each family's prompt, as its makers describe it, from the engine's and a server's way of telling the family.
import { getLlama, LlamaLogLevel } from "node-llama-cpp";
import { expect, onTestFinished, test } from "vitest";
import { PromptEncoder } from "../../src/decoding/promptEncoder";
import { layoutOf, markersOf } from "../../src/engine/markers";
import { vocabularyOf } from "../../src/engine/vocabulary";
import { ALL_MARKERS, layoutFor } from "../../src/prompt/families";
import { newFrame } from "../../src/prompt/frame";
import { SERVER_SIZE } from "../../src/prompt/size";
import { MARKER } from "../../src/text/markers";
import { runCli, scratchFolder } from "../fixtures/engine";
import { writeScriptedModel } from "../fixtures/gguf";
import { NEVER, requestFor } from "../fixtures/toy";
import { backendFor, mockServer, QWEN_MARKERS } from "../remote/mockServer";

const scratch = scratchFolder();
const llama = await getLlama({ gpu: false, build: "never", logLevel: LlamaLogLevel.disabled });
const STARCODER = ["<fim_prefix>", "<fim_suffix>", "<fim_middle>", "<filename>"];
const MISTRAL = ["[PREFIX]", "[SUFFIX]", "[MIDDLE]"];
const COMMENTS = "// File: b.js\n// other\n\n// File: a.js\n";
const request = requestFor({
  context: [{ path: "b.js", text: "other" }],
  before: "above\n",
  typed: "go",
  suffix: "\nbelow",
});

/** The last column is for a server, where that differs. */
const CASES: [name: string, markers: string[], prompt: string, onServer?: string][] = [
  [
    "qwen2.5-coder",
    QWEN_MARKERS,
    "<|repo_name|>project\n<|file_sep|>b.js\nother\n<|file_sep|>a.js\n<|fim_prefix|>above\n<|fim_suffix|>\nbelow<|fim_middle|>",
  ],
  ["codegemma", QWEN_MARKERS.slice(0, 3), `<|fim_prefix|>${COMMENTS}above\n<|fim_suffix|>\nbelow<|fim_middle|>`],
  [
    "starcoder2",
    [...STARCODER, "<repo_name>", "<file_sep>"],
    "<repo_name>project<file_sep>b.js\nother\n<file_sep><fim_prefix>a.js\nabove\n<fim_suffix>\nbelow<fim_middle>",
  ],
  ["granite", STARCODER, `<fim_prefix>${COMMENTS}above\n<fim_suffix>\nbelow<fim_middle>`],
  [
    "Mellum-4b-base",
    STARCODER,
    "<filename>b.js\nother\n<filename>a.js\n<fim_suffix>\nbelow<fim_prefix>above\n<fim_middle>",
  ],
  [
    "deepseek",
    ["<｜fim▁begin｜>", "<｜fim▁hole｜>", "<｜fim▁end｜>"],
    `<｜fim▁begin｜>${COMMENTS}above\n<｜fim▁hole｜>\nbelow<｜fim▁end｜>`,
  ],
  [
    "codellama-7b",
    ["▁<PRE>", "▁<SUF>", "▁<MID>"],
    `▁<PRE>${COMMENTS}above\n▁<SUF>\nbelow▁<MID>`,
    `▁<PRE>${COMMENTS}above▁<SUF>\nbelow▁<MID>\n`,
  ],
  ["mistralai_Codestral-22B", MISTRAL, `[SUFFIX]\nbelow[PREFIX]${COMMENTS}above\n`],
  ["mistral-community_Codestral-22B", MISTRAL, `[SUFFIX]\nbelow[PREFIX]${COMMENTS}above\n`],
  ["Mistral-Nemo", MISTRAL, `${COMMENTS}above\n`],
  [
    "unnamed",
    ["<[fim-prefix]>", "<[fim-suffix]>", "<[fim-middle]>"],
    `<[fim-suffix]>\nbelow<[fim-prefix]>${COMMENTS}above\n<[fim-middle]>`,
  ],
];

const modelWith = (name, markers) =>
  writeScriptedModel(scratch(`${name}.gguf`), { chains: [], fim: false, extraTokens: markers });

test.each(CASES)("%s in the engine", async (name, markers, expected) => {
  const model = await llama.loadModel({ modelPath: modelWith(name, markers), vocabOnly: true });
  onTestFinished(() => model.dispose());
  const vocabulary = vocabularyOf(model);
  const layout = layoutOf(model, name);
  const encoder = new PromptEncoder(vocabulary, markersOf(model, layout), () => [], layout);
  const { tokens } = encoder.encodeFrame(newFrame(request.prompt, SERVER_SIZE, encoder), request.prompt);
  const pieces = model.fileInfo.metadata.tokenizer.ggml.tokens;
  const spell = (token) => (vocabulary.endsText(token) ? pieces[token] : Buffer.from(vocabulary.bytesOf(token)));
  expect(tokens.map(spell).join("")).toBe(expected);
});

test.each(CASES)("%s on a server", async (name, markers, local, expected = local) => {
  const mock = await mockServer({ models: [name], markers });
  await backendFor(mock.url).complete(request, NEVER);
  expect(mock.completions[0].body.prompt).toBe(expected);
});

test("with no vocabulary to go by, the name tells the family", () => {
  const names = ["Qwen2.5-Coder-7B", "starcoder2-3b", "CodeLlama-7b-Python", "Seed-Coder-8B-Base", "llama3"];
  expect(names.map((name) => layoutFor("auto", name)?.name)).toEqual(["qwen", "starcoder", "plain", "seed", undefined]);
});

test("every family's markers are known for what they are when a model spells them out", () => {
  expect(ALL_MARKERS.filter((marker) => marker.search(MARKER) < 0)).toEqual([]);
});

test("the user can name the layout, and is told if the model lacks its markers", async () => {
  const doctor = async (layout) =>
    (await runCli(["doctor", "--model", modelWith("renamed", STARCODER), "--gpu", "off", "--layout", layout])).stdout;
  expect(await doctor("mellum")).toContain("mellum layout");
  expect(await doctor("seed")).toContain("lacks the markers of the seed layout, so it gets the starcoder one");
});
