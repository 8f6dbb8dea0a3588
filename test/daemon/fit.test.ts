// Which systems can run the engine, and which models are proposed for which computer.
import { expect, test } from "vitest";
import { proposeModel } from "../../src/models/hardware";
import { refuseUnusableSystem, thisSystem } from "../../src/models/system";

const GB = 2 ** 30;
const card = (size) => ({ name: "Vulkan: a card", memoryBytes: size * GB, freeBytes: size * GB, isShared: false });
const shared = (name, size) => ({ ...card(size), name, isShared: true });

test.each([
  ["4 GB and no GPU", 4, undefined, "0.5b"],
  ["8 GB and no GPU", 8, undefined, "1.5b"],
  ["128 GB and no GPU", 128, undefined, "1.5b"],
  ["a 2 GB card", 16, card(2), "1.5b"],
  ["a 4 GB card in a small machine", 4, card(4), "1.5b"],
  ["a 6 GB card", 16, card(6), "1.5b"],
  ["an 8 GB card", 16, card(8), "7b-q4"],
  ["a 12 GB card", 32, card(12), "7b"],
  ["integrated graphics", 64, shared("Vulkan: Iris Xe", 32), "1.5b"],
  ["a Mac with 16 GB", 16, shared("Metal: Apple M2", 11), "1.5b"],
  ["a Mac with 24 GB", 24, shared("Metal: Apple M3", 16), "7b-q4"],
  ["a Mac with 36 GB", 36, shared("Metal: Apple M3 Max", 27), "7b"],
])("%s", (_name, memory, gpu, size) => {
  expect(proposeModel({ memoryBytes: memory * GB, gpu })).toBe(`qwen2.5-coder-${size}`);
});

test.each([
  [{ glibc: "2.31", isSnap: true }, /this Snap package has 2\.31/, /\.deb/],
  [{ glibc: "2.9", isSnap: false }, /this system has 2\.9/, /Ubuntu 22\.04/],
  [{ platform: "darwin", release: "22.6.0" }, /needs macOS 14 or later, and this is macOS 13/, /Update macOS/],
  [{ isSnap: false }, /another C library/, /Ubuntu 22\.04/],
])("%o is refused, with a remedy", (system, message, remedy) => {
  expect(() => refuseUnusableSystem({ platform: "linux", ...system })).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), remedy: expect.stringMatching(remedy) }),
  );
});

test.each([
  thisSystem(),
  { platform: "linux", glibc: "2.34", isSnap: true },
  { platform: "win32", isSnap: false },
  { platform: "darwin", release: "23.0.0" },
])("%o will do", (system) => expect(() => refuseUnusableSystem(system)).not.toThrow());
