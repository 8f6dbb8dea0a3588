// The stored statistics, as several windows, damage and other versions meet them.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sumOf, sumOfDays } from "../../src/metrics/figures";
import { formatExport } from "../../src/storage/statisticsFormat";
import { StatisticsStore } from "../../src/storage/statisticsStore";

let home, folder, file;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now: new Date(2026, 2, 10, 12) });
  home = mkdtempSync(join(tmpdir(), "draftline-statistics-"));
  folder = join(home, "statistics", "v1");
  file = join(folder, "totals.json");
  mkdirSync(folder, { recursive: true });
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(home, { recursive: true });
});

const openWindow = () => new StatisticsStore(home);
const count = (window) => window.recorder.silence("blank");
const countAndFlush = (window) => (count(window), window.flush());
const requestsIn = (days) => sumOf(sumOfDays(days).silences, ({ requests }) => requests);
const stored = async () => requestsIn(await openWindow().days());
const later = (ms = 1000) => vi.setSystemTime(Date.now() + ms);

const VERSION_1_DAY = {
  date: "2026-03-09",
  latency: { fromCache: [4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], fromModel: [0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 1] },
  prompts: { tokens: 900, cachedTokens: 850 },
  speculation: { rounds: 9, draftedRounds: 3, declinedRounds: 2, ms: 200.5, plainMs: 260 },
  models: [{ name: "tiny", decodeTokens: 12, decodeMs: 180 }],
  drafters: [{ name: "lookup", offeredRounds: 5, draftedRounds: 3, draftedTokens: 9, acceptedTokens: 6 }],
  languages: [
    { name: "go", shown: 4, accepted: 2, acceptedWhole: 1, insertedChars: 30, checkedChars: 20, keptChars: 9 },
  ],
  silences: [{ name: "unsure", requests: 3 }],
};
const withDays = (...days) => JSON.stringify({ version: 1, days });

test("version 1 is read, kept and exported field for field", async () => {
  writeFileSync(file, withDays(VERSION_1_DAY));
  await countAndFlush(openWindow());
  expect(JSON.parse(formatExport(await openWindow().days(), new Date(0)))).toEqual({
    version: 1,
    exportedAt: "1970-01-01T00:00:00.000Z",
    latencyBoundsMs: [10, 25, 50, 75, 100, 150, 200, 300, 500, 1000, 2000],
    days: [VERSION_1_DAY, expect.objectContaining({ date: "2026-03-10" })],
  });
});

test("counts reach the disk on the timer and on closing, and not before", async () => {
  const window = openWindow();
  count(window);
  expect(requestsIn((await window.view()).days)).toBe(1);
  expect(readdirSync(folder)).toEqual([]);
  vi.advanceTimersByTime(30_000);
  expect(requestsIn(await window.days())).toBe(1);
  expect(await stored()).toBe(1);
  count(window);
  await window.close();
  expect(await stored()).toBe(2);
});

test("windows that save at once lose nothing", async () => {
  const work = async (window) => {
    for (let i = 0; i < 5; i++) await countAndFlush(window);
  };
  await Promise.all(Array.from({ length: 4 }, () => work(openWindow())));
  expect(await stored()).toBe(20);
  expect(readdirSync(folder)).toEqual(["totals.json"]);
});

test("a reset holds against what another window had saved, and had yet to save", async () => {
  const one = openWindow();
  const other = openWindow();
  await countAndFlush(other);
  count(other);
  count(one);
  later();
  await one.reset();
  expect((await other.view()).days).toEqual([]);
  await Promise.all([one.flush(), other.flush()]);
  expect(await stored()).toBe(0);
  await countAndFlush(other);
  expect(await stored()).toBe(1);
});

test("what another window counts right after a reset is kept", async () => {
  const other = openWindow();
  count(other);
  later();
  await openWindow().reset();
  later(200);
  await countAndFlush(other);
  expect(await stored()).toBe(1);
});

test("counting goes on when the clock is put back to before a reset", async () => {
  await openWindow().reset();
  later(-3_600_000);
  await countAndFlush(openWindow());
  expect(await stored()).toBe(1);
});

test("only the latest 90 days are kept", async () => {
  const window = openWindow();
  for (let day = 0; day < 100; day++) {
    later(86_400_000);
    count(window);
    if (day % 40 === 0) await window.flush();
  }
  await window.close();
  const days = await openWindow().days();
  expect([days.length, days.at(-1).date]).toEqual([90, "2026-06-18"]);
});

test("odd names and impossible numbers survive a round trip", async () => {
  const window = openWindow();
  const names = ["__proto__", "constructor", "", "<b>"];
  for (const name of names) window.recorder.acceptance(name, { shown: 1, accepted: NaN, keptChars: -1 });
  for (let i = 0; i < 50; i++) window.recorder.silence("😀".repeat(i));
  await window.close();
  const { days, notice } = await openWindow().view();
  expect(notice).toBeUndefined();
  expect(days[0].languages).toMatchObject(names.map((name) => ({ name, shown: 1, accepted: 0, keptChars: 0 })));
  expect({}.shown).toBeUndefined();
});

test.each([
  ["empty", ""],
  ["cut short", withDays(VERSION_1_DAY).slice(0, 99)],
  ["not an object", "null"],
  ["without a version", '{"days":[]}'],
  ["with text for a count", withDays({ ...VERSION_1_DAY, prompts: { tokens: "9", cachedTokens: 0 } })],
  ["with a day twice", withDays(VERSION_1_DAY, VERSION_1_DAY)],
])("a file that is %s is set aside as it was, and the page is told", async (_name, text) => {
  writeFileSync(file, text);
  const window = openWindow();
  await countAndFlush(window);
  const aside = join(folder, readdirSync(folder).sort()[0]);
  expect(readFileSync(aside, "utf8")).toBe(text);
  expect(await stored()).toBe(1);
  expect((await window.view()).notice).toContain(aside);
  await window.reset();
  expect((await window.view()).notice).toBeUndefined();
});

test("only the last five damaged files are kept", async () => {
  for (let i = 0; i < 7; i++) {
    later();
    writeFileSync(file, `damage ${i}`);
    await openWindow().view();
  }
  const kept = readdirSync(folder).filter((name) => name !== "totals.json");
  expect(kept.sort().map((name) => readFileSync(join(folder, name), "utf8").at(-1))).toEqual([..."23456"]);
});

test("a newer version's file is left alone by saving, showing and resetting", async () => {
  const text = '{"version":2,"weeks":[]}';
  writeFileSync(file, text);
  const window = openWindow();
  await countAndFlush(window);
  await expect(window.reset()).rejects.toThrow(/newer version/);
  const { days, notice } = await window.view();
  expect([requestsIn(days), notice]).toEqual([1, expect.stringContaining("newer version")]);
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["totals.json"], text]);
});

test("counts that cannot be saved wait until they can", async () => {
  mkdirSync(file);
  const window = openWindow();
  await countAndFlush(window);
  expect((await window.view()).notice).toContain("EISDIR");
  rmSync(file, { recursive: true });
  await countAndFlush(window);
  expect([await stored(), (await window.view()).notice]).toEqual([2, undefined]);
});
