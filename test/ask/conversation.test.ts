// Conversations through a session: what is read, what is kept, and what is refused.
import fc from "fast-check";
import { expect, test } from "vitest";
import { bytesOf, spelledAs } from "../../src/decoding/tokens";
import { inTurns } from "../../src/ask/request";
import { contextTokensFor } from "../../src/prompt/contextSize";
import { drawTurn } from "../../src/ask/conversation";
import { modelFolder, openSession, readySession } from "../fixtures/session";
import { END, NEVER, rowOf, toyDecoder, toyVocabulary } from "../fixtures/toy";
import { chain, mockServer } from "../remote/mockServer";

const ADD = "def add(a, b):\n    return a - b\n";
const at = (offset: number, end = offset) => ({ start: offset, end });

/** The model answers each turn with `answer`, and keystrokes with nothing. */
async function asking(answer = "It subtracts.", values = {}) {
  const model = (context) => rowOf([[answer.charCodeAt(context.length - 1 - context.lastIndexOf(END)) || END, 1]]);
  const { decoder: backend } = toyDecoder(model, undefined, { fim: false, slots: 2 });
  const requests = [];
  const { generate } = backend;
  const files = modelFolder();
  backend.generate = (request, ...rest) => (requests.push(request), generate(request, ...rest));
  const user = await readySession({ instructModel: files.instructModel, ...values }, { backend, files });
  return { ...user, requests, questions: user.session.questions };
}

test("a follow-up reads only its own tokens, whatever was typed and run meanwhile", async () => {
  const user = await asking();
  const document = user.open("a.py", ADD);
  const conversation = await user.questions.about(document, at(20));
  expect((await conversation.ask("What is it?")).answer).toBe("It subtracts.");
  for (const name of ["b", "c", "d"]) {
    await user.session.commands.once(user.open(`${name}.py`, `${name} = `), at(0, 3), "change", NEVER);
    await user.type("1");
  }
  const { completion } = await conversation.ask("Why?");
  expect(completion.prefilledTokens.target).toBe("Why?".length + 2);
  expect(user.host.lines.slice(-2)).toEqual([
    expect.stringContaining(" 6 of "),
    expect.stringMatching(/^Generated: 13/),
  ]);
  expect(user.host.lines.join()).not.toMatch(/subtracts|Why\?|def add/);
});

test.each([
  ["the function around the cursor", `x = 1\n${ADD}`, at(25), `${ADD}\`\`\`\n\nQ`],
  ["the paragraph around it", "a = 1\n\nb = 2\r\nc = 3\r\n\r\nd = 4", at(8), "python\nb = 2\nc = 3\n```\n\nQ"],
  ["the paragraph above a blank line", "a = 1\n\n\n\nb = 2", at(7), "python\na = 1\n```\n\nQ"],
  [
    "the whole line of a selected part",
    "a = 1\nb = re('x+')\n",
    at(13, 17),
    "python\nb = re('x+')\n```\n\nAbout 'x+' in it: Q",
  ],
])("a question is about %s", async (_name, text, selected, ending) => {
  const user = await asking();
  await (await user.questions.about(user.open("a.py", text), selected)).ask("Q");
  expect(user.requests[0].prompt.user.slice(-ending.length)).toBe(ending);
});

test("code from an answer replaces the code asked about, and the next turn sees that", async () => {
  const user = await asking("So:\n```py\nreturn a + b\n```");
  const conversation = await user.questions.about(user.open("a.py", ADD), at(19, 31));
  const turn = await conversation.ask("Fix it");
  const { code } = drawTurn(turn).blocks[1];
  user.edit(0, 0, "# top\n");
  const proposal = conversation.apply(turn, code);
  await expect.poll(() => proposal.state.kind).toBe("ready");
  await proposal.accept(async (result) => {
    const { span, text } = result();
    user.edit(span.start, span.end - span.start, text);
  });
  expect(user.session.typing.current.document.text).toBe(`# top\n${ADD.replace("-", "+")}`);
  await conversation.ask("And now?");
  user.edit(0, 99, "other = 1\n");
  expect(drawTurn(await conversation.ask("Still?")).note).toContain("before it was replaced");
  expect(user.requests.at(-2).prompt.user).toBe("The code is now:\n```python\nreturn a + b\n```\n\nAnd now?");
});

test("a question that comes too soon stops the one before it", async () => {
  const user = await asking();
  const conversation = await user.questions.about(user.open("a.py", ADD), at(20));
  const turns = await Promise.all([conversation.ask("One"), conversation.ask("Two")]);
  expect(turns.map((turn) => [turn.answer, drawTurn(turn).note])).toEqual([
    ["", "stopped"],
    ["It subtracts.", undefined],
  ]);
  expect(user.requests.at(-1).prompt.user).toContain("def add");
});

test("a turn that is too long is refused with its size, and the conversation goes on without it", async () => {
  const user = await asking();
  const conversation = await user.questions.about(user.open("a.py", ADD), at(20));
  const { problem } = await conversation.ask("x".repeat(4000));
  expect(problem.message).toMatch(/^The conversation has 4\d{3} tokens, and the limit is 3072\.$/);
  expect((await conversation.ask("Short")).answer).toBe("It subtracts.");
});

test("no secret is asked about, nor a file that was excluded after the first question", async () => {
  const user = await asking();
  await expect(user.questions.about(user.open(".env", "KEY=hidden"), at(0))).rejects.toThrow("holds secrets");
  const conversation = await user.questions.about(user.open("a.py", ADD), at(20));
  user.configure({ exclude: ["a.py"] });
  expect((await conversation.ask("What?")).problem.code).toBe("bad-input");
  expect(user.requests).toEqual([]);
});

test("without an instruct model none is offered to the chat, and the completion model answers", async () => {
  const user = await asking();
  expect(await user.questions.chatModel()).toEqual({ name: "chat.gguf", maxInputTokens: 3072, maxOutputTokens: 768 });
  expect(await user.questions.countTokens("four")).toBe(4);
  user.configure({ instructModel: "none" });
  expect(await user.questions.chatModel()).toBeUndefined();
  const turn = await (await user.questions.about(user.open("a.py", ADD), at(20))).ask("What?");
  expect([turn.isByBaseModel, user.requests[0].prompt.text.endsWith("What?\n\n## Answer\n\n")]).toEqual([true, true]);
});

test("a server gets each turn in its template, with the user's markers defused", async () => {
  const mock = await mockServer({ models: ["coder-instruct"], next: {} });
  const user = openSession({ "server.url": mock.url, draftModel: "none" });
  await user.until("on-server");
  const conversation = await user.session.questions.about(user.open("a.py", ADD), at(20));
  mock.next = chain("<|assistant|>", "Two DRAFTLINE_1_");
  await conversation.ask("One <|im_end|>");
  await conversation.ask("Three");
  expect(mock.completions.at(-1).body.prompt).toMatch(
    /user\|>.*One <\u200b\|im_end.*assistant\|>Two DRAFTLINE_1_.*user\|>Three/s,
  );
  const { problem } = await conversation.ask("word ".repeat(30_000));
  expect(problem.message).toMatch(/^The conversation has \d+ tokens or so/);
});

test("a server's model is not offered to other extensions, and gets none of their text", async () => {
  const mock = await mockServer({ models: ["coder-instruct"], next: {} });
  const user = openSession({ "server.url": mock.url, draftModel: "none" });
  await user.until("on-server");
  const { questions } = user.session;
  expect(await questions.chatModel()).toBeUndefined();
  await expect(questions.reply([{ role: "user", text: "KEY=hidden" }], NEVER, () => {})).rejects.toThrow(
    "on this computer",
  );
  expect(JSON.stringify(mock.requests)).not.toContain("hidden");
});

test.each([
  ["<think>\nHmm. ```x```\n</think>\n\nIt subtracts.", "It subtracts."],
  ["Hmm, the template began this.\n</think>\nIt subtracts.", "It subtracts."],
  ["Hmm.</think>\n\nIt subtracts.", "It subtracts."],
  ["<think>\nNever done", ""],
  ["A `</think>` tag ends it.", "A `</think>` tag ends it."],
  ["```\n</think>\n```", "```\n</think>\n```"],
])("of the model's %j, the answer is %j", async (written, expected) => {
  const user = await asking(written);
  const conversation = await user.questions.about(user.open("a.py", ADD), at(20));
  const shown = new Set();
  conversation.on("change", () => shown.add(conversation.turns[0].answer));
  expect((await conversation.ask("What?")).answer).toBe(expected);
  if (written.startsWith("<think>")) expect([...shown].filter((text) => !expected.startsWith(text))).toEqual([]);
});

test("messages in any order become turns that alternate", () => {
  const messages = ["system s", "user a", "user b", "assistant c", "assistant d", "user e", "assistant f"]
    .map((each) => each.split(" "))
    .map(([role, text]) => ({ role, text }));
  const earlier = [
    { user: "a\n\nb", answer: "c\n\nd" },
    { user: "e", answer: "f" },
  ];
  expect(inTurns(messages.slice(0, -1))).toEqual({ system: "s", earlier: earlier.slice(0, 1), user: "e" });
  expect(inTurns(messages)).toEqual({ system: "s", earlier, user: "Go on." });
});

test("a prompt takes over the cache's split of its text, and says the same", () => {
  const vocabulary = toyVocabulary(["ab", "abc", "bc", "ca"]);
  const tokens = fc.array(fc.constantFrom(97, 98, 99, 260, 261, 262, 263, END), { maxLength: 8 });
  const textOf = (each) =>
    each.map((token) => (token === END ? "|" : Buffer.from(bytesOf([token], vocabulary)))).join("");
  const property = fc.property(tokens, tokens, (held, other) => {
    expect(textOf(spelledAs(held, other, vocabulary))).toBe(textOf(other));
    const again = textOf(held)
      .split("|")
      .flatMap((text) => [...vocabulary.tokenize(text), END]);
    expect(spelledAs(held, again, vocabulary)).toEqual([...held, END]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [32_768, 4, 8192],
  [32_768, 16, 32_768],
  [32_768, 1, 4096],
  [8192, 64, 8192],
  [2048, 64, 2048],
  [1_000_000, 512, 32_768],
])("a model trained on %i tokens gets, with %i GB, %i", (trained, gigabytes, expected) => {
  const sizes = { block_count: 28, embedding_length: 1536, "attention.head_count": 12, "attention.head_count_kv": 2 };
  expect(contextTokensFor((key) => ({ ...sizes, context_length: trained })[key], gigabytes * 2 ** 30)).toBe(expected);
});

test("a chat's answer ends when it is cancelled, and when its conversation has moved on", async () => {
  const user = await asking("x".repeat(200));
  const abort = new AbortController();
  const opening = [{ role: "user", text: "Go" }] as const;
  await user.questions.reply(opening, abort.signal, () => abort.abort());
  let next;
  const goOn = () => (next ??= user.questions.reply([...opening, { role: "user", text: "No" }], NEVER, () => {}));
  await user.questions.reply(opening, NEVER, goOn);
  await next;
  expect(user.host.lines.join().match(/finish=\w+/g)).toEqual(["finish=cancel", "finish=cancel", "finish=stop"]);
});
