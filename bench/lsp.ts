// `npm run bench:lsp`: what the language server adds to a key, beside a session in this process. See docs/performance.md.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runScript } from "../scripts/runScript";
import { Session } from "../src/session/session";
import { writeScriptedModel } from "../test/fixtures/gguf";
import { startLsp } from "../test/fixtures/lspClient";
import { MemoryHost } from "../test/fixtures/memoryHost";
import { Desk } from "../test/fixtures/sharing";
import { percentile } from "./setup";

const TYPED = " first + second * third - fourth / fifth";

// The keys type through a cached suggestion, so no model's time is in them, and the difference is the front's.
runScript(async () => {
  const desk = new Desk();
  const chains = [[";", " return", ...TYPED.split(/(?= )/), "<|endoftext|>"]];
  const values = {
    model: writeScriptedModel(join(desk.root, "m.gguf"), { chains }),
    gpu: "off",
    latencyBudgetMs: 30_000,
  };
  const client = await startLsp(desk.root, [], { settings: values });
  const host = new MemoryHost(values);
  host.workspace.whereabouts = (path) => ({ path: join(desk.root, path), folders: [desk.root], globsOf: () => [] });
  const session = new Session(host, { dataDirectory: desk.root, engine: { folder: desk.folder } });
  const rows = [];
  for (const lines of [100, 100, 5000, 100_000]) {
    const times = { session: [], server: [] };
    for (let round = 0; round < 5; round++) {
      const half = "value = next(value);\n".repeat(lines / 2);
      const name = `${rows.length}-${round}.js`;
      const head = `${half}go(${round}); return`;
      const file = client.open(name, `${head}\n${half}`);
      const document = host.write(name, `${head}\n${half}`);
      session.typing.moved({ document, offset: head.length });
      await session.suggestions.eventually({ document, offset: head.length }, new AbortController().signal);
      await file.suggest(head.length);
      for (const [i, key] of [...TYPED.slice(0, -2)].entries()) {
        const offset = head.length + i;
        // Each editor's own copy of the text is not our cost.
        const bytes = file.bytesOfKey(offset, key, `${name} ${i}`);
        host.write(name, file.text()).text.indexOf("\0");
        await time(times.server, () => replyTo(bytes, client.child));
        await time(times.session, async () => {
          session.typing.edited(document, [{ offset, removedLength: 0, text: key }]);
          session.typing.moved({ document, offset: offset + 1 }, true);
          return (await session.suggestions.at({ document, offset: offset + 1 })).filter(
            ({ suggestion }) => suggestion,
          );
        });
      }
    }
    const sessionMs = percentile(times.session, 0.5);
    const serverMs = percentile(times.server, 0.5);
    rows.push({ lines, keys: times.server.length, sessionMs, serverMs, addedMs: serverMs - sessionMs });
  }
  // The first row only warms the compiler up.
  console.table(rows.slice(1));
  await Promise.all([client.close(), session.close()]);
  await desk.close();
});

/** The answer, once its bytes have arrived. To encode and parse messages is the editor's work, as with any server. */
function replyTo(bytes: string, { stdin, stdout }): Promise<string[]> {
  return new Promise((resolve) => {
    const listen = (chunk: Buffer): void => {
      if (!chunk.includes('"items"')) return;
      stdout.off("data", listen);
      resolve(chunk.toString().match(/insertText/g) ?? []);
    };
    stdout.prependListener("data", listen);
    stdin.write(bytes);
  });
}

async function time(times: number[], ask: () => Promise<unknown[]>): Promise<void> {
  await sleep(20);
  const startedAt = performance.now();
  if ((await ask()).length === 0) throw new Error("A key got no suggestion.");
  times.push(performance.now() - startedAt);
}
