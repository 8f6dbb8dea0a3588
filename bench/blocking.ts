// The longest time for which our work holds up a key, in a real folder of ten times the usual sizes.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { framed, startLsp } from "../test/fixtures/lspClient";
import { Desk } from "../test/fixtures/sharing";
import type { SourceFile } from "./corpus";
import { sessionOn, type Engine } from "./draftlineSide";

const RULES = 4000;
const FOLDER_DEPTH = 40;
const OPEN_FILES = 80;
const FILE_CHARS = 190_000;
const CHANGES = 5000;

export async function longestBlocksMs(engine: Engine, corpus: readonly SourceFile[], tuning) {
  const code = corpus
    .filter(({ path }) => /\.[jt]s$/.test(path))
    .map(({ text }) => text)
    .join("\n");
  const repeated = code.repeat(Math.ceil((2 * FILE_CHARS) / code.length));
  const large = (i: number): string => repeated.slice(i * 1000, i * 1000 + FILE_CHARS);
  const small = (i: number): string => large(i).slice(0, 5000);
  const typing = (project: Project): Promise<number> => whileTyping(engine, tuning, project);
  // The first pass lets the compiler see this code, as it has after the first minute of real typing.
  await typing({ rules: 40, depth: 3, files: 8, textOf: small });
  return {
    "usual sizes": await typing({ rules: 400, depth: 4, files: 8, textOf: small }),
    "4,000 rules": await typing({ rules: RULES, depth: 4, files: 8, textOf: small }),
    "a folder 40 deep": await typing({ rules: 400, depth: FOLDER_DEPTH, files: 8, textOf: small }),
    "80 open files": await typing({ rules: 400, depth: 4, files: OPEN_FILES, textOf: large }),
    "all three": await typing({ rules: RULES, depth: FOLDER_DEPTH, files: OPEN_FILES, textOf: large }),
    "5,000 changes": await afterReplaceAll(large(0)),
  };
}

interface Project {
  readonly rules: number;
  readonly depth: number;
  readonly files: number;
  textOf(index: number): string;
}

/** Opens a file, rests, changes a name, rests again, and types on. */
async function whileTyping(engine: Engine, tuning, { rules, depth, files, textOf }: Project): Promise<number> {
  const desk = new Desk();
  const { host, session, moveTo, suggest } = await sessionOn(engine, { ...tuning, idleWork: true });
  host.workspace.whereabouts = (uri) => ({ path: join(desk.root, uri), folders: [desk.root], globsOf: () => [] });
  const folder = Array.from({ length: depth - 1 }, (_, level) => `level${level}`).join("/");
  execFileSync("git", ["init", desk.root], { stdio: "ignore" });
  // Each project has rules of its own, so that none is compiled already.
  const ruleOf = (i: number): string => [`*.x${i}`, `made${i}/`, `/out${i}/**/*.log`, `**/cache${i}`][i % 4];
  const ignoreText = Array.from({ length: rules }, (_, i) => ruleOf(i + rulesMade)).join("\n");
  rulesMade += rules;
  writeFileSync(join(desk.root, ".gitignore"), ignoreText);
  for (let i = 0; i < files; i++) {
    const { uri, text } = host.write(`${folder}/open${i}.js`, textOf(i));
    mkdirSync(dirname(join(desk.root, uri)), { recursive: true });
    writeFileSync(join(desk.root, uri), text);
    host.openUris.push(uri);
  }
  const path = `${folder}/typed.js`;
  const head = `${textOf(0).slice(0, 3000)}\nfunction value`;
  const tail = "(options) {\n  return options;\n}\n";
  const longestMs = await longestBlockDuring(async () => {
    moveTo(path, head + tail, head.length);
    await session.suggestions.rest();
    for (const typed of ["O", "Of", "OfI", "OfIt", "OfIte", "OfItem"]) {
      await suggest(path, head + typed + tail, head.length + typed.length);
      await session.nextEdits.settled;
    }
    await session.suggestions.rest();
  });
  await session.close();
  await desk.close();
  return longestMs;
}

let rulesMade = 0;

/** The longest gap between two turns of the event loop. Time in which the thread was idle does not count. */
async function longestBlockDuring(work: () => Promise<void>): Promise<number> {
  let longestMs = 0;
  let last = performance.eventLoopUtilization();
  const probe = setInterval(() => {
    longestMs = Math.max(longestMs, performance.eventLoopUtilization(last).active);
    last = performance.eventLoopUtilization();
  }, 1);
  await work();
  await sleep(5);
  clearInterval(probe);
  return longestMs;
}

/** How long a request waits in the language server behind one replace-all, from its first byte. */
async function afterReplaceAll(text: string): Promise<number> {
  const desk = new Desk();
  const client = await startLsp(desk.root, ["--model", join(desk.root, "none.gguf")]);
  const lines = text.split("\n").slice(0, CHANGES);
  const file = client.open("a.js", Array.from({ length: CHANGES }, (_, i) => `x${lines[i] ?? ""}`).join("\n"));
  await file.suggest(0);
  const rangeAt = (line: number) => ({ start: { line, character: 0 }, end: { line, character: 1 } });
  const contentChanges = Array.from({ length: CHANGES }, (_, i) => ({ range: rangeAt(CHANGES - 1 - i), text: "yz" }));
  const params = { textDocument: { uri: file.uri, version: 2 }, contentChanges };
  const bytes = framed(JSON.stringify({ jsonrpc: "2.0", method: "textDocument/didChange", params }));
  await sleep(500);
  const startedAt = performance.now();
  client.child.stdin.write(bytes);
  await client.connection.sendRequest("no/such").catch(() => undefined);
  const waitedMs = performance.now() - startedAt;
  await client.close();
  await desk.close();
  return waitedMs;
}
