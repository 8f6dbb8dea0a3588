// Every way for a server to fail gives a clear state, and the local draft answers meanwhile.
import { expect, test, vi } from "vitest";
import { realClock } from "../../src/time/clock";
import { Relay } from "../../src/models/relay";
import { NEVER, randomModel, requestFor, toyDecoder } from "../fixtures/toy";
import { backendFor, beginStream, chain, event, mockServer } from "./mockServer";

const KEY = "sk-very-secret";
const token = (text) => event({ choices: [{ text }] });
const status =
  (code, headers = {}) =>
  (response, body) =>
    response.writeHead(code, headers).end(`${KEY} ${body.prompt}`);
let typed = 0;
const keystroke = (options = {}) =>
  requestFor(
    { typed: `private${typed++} =` },
    { answerFrom: "auto", latencyBudgetMs: 20_000, maxTokens: 4, ...options },
  );

async function setUp(timings = {}) {
  const mock = await mockServer({ key: KEY, next: chain("=", " a", " b") });
  const server = backendFor(mock.url, { key: KEY }, timings);
  const { decoder } = toyDecoder(randomModel(1));
  const local = vi.fn(() => true);
  await server.connect();
  return { mock, server, local, relay: new Relay(server, decoder, realClock, local) };
}

test.each([
  ["401", status(401), "server-refused", /refused the key \(HTTP 401\)/],
  ["404", status(404), "server-refused", /has no \/v1\/completions, or no such model/],
  ["429", status(429), "server-unavailable", /is busy/],
  ["503", status(503), "server-unavailable", /still loading/],
  ["500", status(500), "server-unavailable", /failed \(HTTP 500\)/],
  ["silence", () => {}, "server-unavailable", /stopped answering/],
  [
    "a stalled stream",
    (response) => beginStream(response).write(token(" =")),
    "server-unavailable",
    /stopped answering/,
  ],
  [
    "a stream of nothing but pings",
    (response) => {
      const timer = setInterval(() => response.write(`: ping\n\n${token("")}`), 20);
      beginStream(response).on("close", () => clearInterval(timer));
    },
    "server-unavailable",
    /stopped answering/,
  ],
  [
    "progress reports without end",
    (response) => {
      let processed = 0;
      const timer = setInterval(
        () => response.write(event({ choices: [], prompt_progress: { processed: ++processed } })),
        20,
      );
      beginStream(response).on("close", () => clearInterval(timer));
    },
    "server-unavailable",
    /stopped answering/,
  ],
  [
    "a cut connection",
    (response) => beginStream(response).write(token(" ="), () => response.destroy()),
    "server-unavailable",
    /cut its reply short/,
  ],
  [
    "a stream that just ends",
    (response) => beginStream(response).end(token(" =")),
    "server-unavailable",
    /cut its reply short/,
  ],
  [
    "an abort on its side",
    (response) => beginStream(response).end(event({ choices: [{ text: "", finish_reason: "abort" }] })),
    "server-unavailable",
    /cut its reply short/,
  ],
  [
    "an endless line",
    (response) => beginStream(response).write(`data: ${"x".repeat(3e6)}`),
    "server-unavailable",
    /far more/,
  ],
  [
    "a huge token",
    (response) => beginStream(response).write(token("x".repeat(9000))),
    "server-unavailable",
    /far more/,
  ],
  ["a web page", status(200, { "content-type": "text/html" }), "server-unavailable", /did not answer with a stream/],
  [
    "an event that is not JSON",
    (response) => beginStream(response).write("data: <html>\n\n"),
    "server-unavailable",
    /not JSON/,
  ],
  [
    "an event of another shape",
    (response) => beginStream(response).write(event(null)),
    "server-unavailable",
    /not a completion/,
  ],
  [
    "an error event",
    (response) => beginStream(response).write(event({ error: { message: KEY } })),
    "server-unavailable",
    /in the middle/,
  ],
])("%s: the draft answers, the state says why, and the server is tried again", async (_name, fault, code, message) => {
  const { mock, server, relay } = await setUp({ firstMs: 1000, stallMs: 1000 });
  const states = [];
  server.on("state", (state) => states.push(state));
  mock.fault = fault;
  expect(await relay.complete(keystroke(), NEVER)).toMatchObject({ answeredBy: "draft", problem: undefined });
  expect(states.find(({ kind }) => kind === "failed").problem).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect(JSON.stringify(states)).not.toMatch(/secret|private/);
  await expect.poll(() => mock.completions[0].isOpen).toBe(false);

  mock.fault = undefined;
  await expect.poll(() => server.state.kind, { timeout: 10_000 }).toBe("ready");
  expect((await relay.complete(keystroke(), NEVER)).answeredBy).toBe("target");
});

test("a failed server gets no request until its back-off, or the time that it asked for, has passed", async () => {
  const { mock, relay } = await setUp({ retryDelaysMs: [0] });
  mock.fault = status(429, { "retry-after": "60" });
  await relay.complete(keystroke(), NEVER);
  const requests = mock.requests.length;
  for (let i = 0; i < 5; i++) {
    expect((await relay.complete(keystroke(), NEVER)).answeredBy).toBe("draft");
    await relay.warm(keystroke(), NEVER);
    await expect(relay.complete(keystroke({ purpose: "check" }), NEVER)).rejects.toThrow(/is busy/);
  }
  expect(mock.requests).toHaveLength(requests);
});

test("one request that the server turns down does not put it out of use, but three do", async () => {
  const { mock, server, relay } = await setUp();
  mock.fault = status(400);
  expect((await relay.complete(keystroke(), NEVER)).answeredBy).toBe("draft");
  expect(server.state.kind).toBe("ready");
  for (let i = 0; i < 2; i++) await relay.complete(keystroke(), NEVER);
  expect(server.state).toMatchObject({ kind: "failed", problem: { code: "server-refused" } });
});

test("a server whose completions still fail is not called ready, and gets none of the user's text", async () => {
  const { mock, server, relay } = await setUp();
  const kinds = new Set();
  server.on("state", ({ kind }) => kinds.add(kind));
  mock.fault = status(404);
  await relay.complete(keystroke(), NEVER);
  await expect.poll(() => mock.completions.length, { timeout: 10_000 }).toBeGreaterThan(3);
  expect([...kinds]).toEqual(["failed"]);
  expect(JSON.stringify(mock.completions.slice(1))).not.toContain("private");
});

test("once the server is taken out of the settings, a run that is under way sends nothing more", async () => {
  const { mock, server } = await setUp();
  mock.fault = (response) => {
    server.dispose();
    beginStream(response).end(token("unexpected"));
  };
  expect((await server.complete(keystroke(), NEVER)).summary.finishReason).toBe("cancel");
  expect((await server.complete(keystroke(), NEVER)).summary.finishReason).toBe("cancel");
  expect(mock.completions).toHaveLength(1);
});

test("a redirect is not followed, so the key and the text reach no other host", async () => {
  const { mock, server } = await setUp();
  const other = await mockServer();
  mock.fault = status(307, { location: `${other.url}/v1/completions` });
  expect((await server.complete(keystroke(), NEVER)).problem.message).toMatch(/redirects/);
  expect(other.requests).toEqual([]);
});

test.each([
  [{}, { key: KEY }, /wants a key/],
  [{ key: "sk-new\nline" }, {}, /^The server's key has characters that no key has\.$/],
  [{}, { models: ["a", "b"] }, /has 2 models/],
  [{ model: "c" }, { models: ["a", "b"] }, /has no model "c"/],
  [{}, { models: [] }, /has no models/],
])("connecting with %j to %j fails", async (settings, options, message) => {
  await expect(backendFor((await mockServer(options)).url, settings).connect()).rejects.toThrow(message);
});

test("a keystroke aborts the HTTP request, and keeps the text so far", async () => {
  const { mock, server, relay } = await setUp();
  const request = keystroke();
  await server.warm(request, NEVER);
  mock.fault = (response) => beginStream(response).write(token(" a"));
  const abort = new AbortController();
  const completion = await relay.complete(request, abort.signal, () => abort.abort());
  expect(completion).toMatchObject({ text: " a", answeredBy: "target", summary: { finishReason: "cancel" } });
  await expect.poll(() => mock.completions.at(-1).isOpen).toBe(false);
  expect(server.state.kind).toBe("ready");
});

test("a late server gives way, is not waited for again, and is back once a check finds it quick", async () => {
  const { mock, server, relay } = await setUp();
  await server.warm(keystroke(), NEVER);
  mock.fault = () => {};
  const hurried = () => relay.complete(keystroke({ latencyBudgetMs: 300 }), NEVER);
  expect((await hurried()).answeredBy).toBe("draft");
  const requests = mock.completions.length;
  expect((await hurried()).answeredBy).toBe("draft");
  expect(mock.completions).toHaveLength(requests);

  mock.fault = undefined;
  await relay.complete(keystroke({ purpose: "check", answerFrom: "target" }), NEVER);
  expect((await relay.complete(keystroke(), NEVER)).answeredBy).toBe("target");
});

test("a server that has begun by the budget gives what it has", async () => {
  const { mock, server, relay } = await setUp();
  const request = keystroke({ latencyBudgetMs: 1000 });
  await server.warm(request, NEVER);
  mock.fault = (response) => beginStream(response).write(token(" a"));
  expect(await relay.complete(request, NEVER)).toMatchObject({
    text: " a",
    answeredBy: "target",
    summary: { finishReason: "length" },
  });
});

test("with no draft the server is waited for, and with answerFrom draft it gets no text", async () => {
  const { mock, relay, local } = await setUp();
  await relay.warm(keystroke({ answerFrom: "draft" }), NEVER);
  await relay.complete(keystroke({ answerFrom: "draft" }), NEVER);
  expect(mock.completions).toEqual([]);
  local.mockReturnValue(false);
  expect(await relay.complete(keystroke({ latencyBudgetMs: 0 }), NEVER)).toMatchObject({
    text: " a b",
    answeredBy: "target",
    problem: undefined,
  });
});
