// Three windows on one engine, through cancels, model switches and kills. The models are scripted, so each request has
// one right answer, which no other window's request has.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../src/decoding/random";
import { canAnswer } from "../../src/protocol/supervisor";
import type { LocalEngine } from "../../src/backends/daemon/localEngine";
import { writeScriptedModel } from "../../test/fixtures/gguf";
import { Desk } from "../../test/fixtures/sharing";
import { requestFor } from "../../test/fixtures/toy";

export interface SoakOptions {
  readonly requests: number;
  readonly engineKills: number;
  readonly supervisorKills: number;
  readonly switches: number;
  readonly seed: number;
}

const WINDOWS = ["a", "b", "c"];
const CUES = ["x", "y", "z", "w"];
const answerTo = (window: string, cue: string): string[] => ["p", "q", "r", "s"].map((end) => ` ${window}${cue}${end}`);
/** Far longer than a restart takes, so that only a request that is lost for good runs into it. */
const LOST_AFTER_MS = 60_000;

export async function soak(options: SoakOptions) {
  const desk = new Desk({ retryDelaysMs: Array(100).fill(20) });
  const chains = WINDOWS.flatMap((window) =>
    CUES.map((cue) => [` ${window}${cue}`, ...answerTo(window, cue), "<|endoftext|>"]),
  );
  const plans = ["first", "second"].map((name) => {
    const model = writeScriptedModel(join(desk.root, `${name}.gguf`), { chains });
    return { target: model, draft: model, gpu: "off", threads: 1 } as const;
  });
  const windows = WINDOWS.map(() => desk.openWindow());
  const random = seededRandom(options.seed);
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const counts = { sent: 0, answered: 0, cancelled: 0, interrupted: 0, failed: 0, unsettled: 0, wrongClient: 0 };
  const done = { engineKills: 0, supervisorKills: 0, switches: 0 };

  async function send(window: LocalEngine, name: string): Promise<void> {
    const cue = pick(CUES);
    const expected = answerTo(name, cue).join("");
    // All windows have the same file open, and only the first has a passage of another one.
    const context = name === WINDOWS[0] ? [{ path: "private.js", text: "const onlyMine = 1;" }] : [];
    const prompt = { before: "let v = 1;\n".repeat(1 + Math.floor(random() * 6)), typed: ` ${name}${cue} `, context };
    const request = requestFor(prompt, {
      answerFrom: pick(["auto", "draft", "target"]),
      speculation: pick(["auto", "off", "model"]),
    });
    const abort = new AbortController();
    if (random() < 0.2) setTimeout(() => abort.abort(), random() * 8);
    const check = (text: string): void => void (expected.startsWith(` ${text}`) || counts.wrongClient++);
    const outcome = window
      .complete(request, abort.signal, ({ text }) => check(text))
      .then(
        ({ text, passages, summary, problem }) => {
          check(text);
          if (passages > context.length) counts.wrongClient++;
          if (summary.finishReason === "cancel") return "cancelled";
          return !problem && ` ${text}` === expected ? "answered" : "failed";
        },
        ({ code }) => (code === "engine-stopped" ? "interrupted" : "failed"),
      );
    const patience = new AbortController();
    counts[await Promise.race([outcome, sleep(LOST_AFTER_MS, "unsettled", patience)])]++;
    patience.abort();
  }

  /** Sends this share of the requests, with the disturbances spread over them. */
  async function phase(share: number, disturbances: (() => unknown)[] = []): Promise<void> {
    const start = counts.sent;
    const length = Math.round(options.requests * share);
    const due = disturbances.map((act) => ({ act, at: start + random() * length })).sort((a, b) => a.at - b.at);
    let isDisturbing = false;
    const work = async (window: LocalEngine, i: number): Promise<void> => {
      while (counts.sent < start + length || due.length > 0) {
        await untilAnswering(window);
        if (due[0]?.at <= counts.sent && !isDisturbing) {
          isDisturbing = true;
          const noticed = new Promise((resolve) => window.once("state", resolve));
          await Promise.all([due.shift().act(), noticed]);
          isDisturbing = false;
        } else if (counts.sent < start + length) {
          counts.sent++;
          await send(window, WINDOWS[i]);
        } else await sleep(5);
      }
    };
    await Promise.all(windows.map(work));
  }

  const memory = () => {
    const of = (kind: "engine" | "supervisor"): number => desk.processes(kind)[0]?.residentMb ?? NaN;
    const parts = { windows: process.memoryUsage.rss() / 1e6, supervisor: of("supervisor"), engine: of("engine") };
    return { ...parts, total: parts.windows + parts.supervisor + parts.engine };
  };
  const times = (count: number, act: () => unknown) => Array<() => unknown>(count).fill(act);
  const switchModels = () => {
    const plan = plans[++done.switches % 2];
    return Promise.all(windows.map((window) => window.start(plan, "change")));
  };

  try {
    await Promise.all(windows.map((window) => window.start(plans[0], "join")));
    // The supervisor dies early and the engine has a long last life, since a restart would hide a leak.
    await phase(
      0.05,
      times(options.supervisorKills, () => (done.supervisorKills += desk.signal("supervisor"))),
    );
    await phase(0.2);
    const afterWarmUp = memory();
    await phase(0.35, [
      ...times(options.engineKills, () => (done.engineKills += desk.signal("engine"))),
      ...times(options.switches, switchModels),
    ]);
    await phase(0.4);
    const atEnd = memory();
    const residentMb = { afterWarmUp, atEnd };
    return {
      ...counts,
      ...done,
      processesLeft: await desk.close(),
      memoryGrowth: atEnd.total / afterWarmUp.total - 1,
      residentMb,
    };
  } finally {
    await desk.close();
  }
}

async function untilAnswering(window: LocalEngine): Promise<void> {
  for (let waitedMs = 0; !canAnswer(window.state); waitedMs += 5) {
    if (waitedMs > LOST_AFTER_MS) throw new Error(`The engine did not come back: ${JSON.stringify(window.state)}`);
    await sleep(5);
  }
}
