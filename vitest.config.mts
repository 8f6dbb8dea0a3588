// The four test suites, from the one that needs nothing to the one that needs an editor.
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const MINUTE_MS = 60_000;

// The editor suite ends with the whole product, in a window that every other scenario has used before.
class WholeProductLast extends BaseSequencer {
  async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLast = ({ moduleId }: TestSpecification): number => Number(moduleId.endsWith("inHand.test.ts"));
    return (await super.sort(files)).sort((a, b) => isLast(a) - isLast(b));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: WholeProductLast },
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/models/**", "test/editor/**", "test/shipping/**"],
          // The default leaves a core free, which on two cores doubles the time.
          maxWorkers: Math.max(2, availableParallelism() - 1),
          // Only a test that fails waits this long, and a busy machine can take seconds to start a process.
          testTimeout: 2 * MINUTE_MS,
          hookTimeout: 2 * MINUTE_MS,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      {
        test: {
          name: "shipping",
          include: ["test/shipping/**/*.test.ts"],
          // `npm pack` rebuilds dist/, which the other files read.
          fileParallelism: false,
          testTimeout: 10 * MINUTE_MS,
          hookTimeout: 10 * MINUTE_MS,
        },
      },
      {
        test: {
          name: "models",
          include: ["test/models/**/*.test.ts"],
          fileParallelism: false,
          // The first run downloads and converts the starter pair.
          testTimeout: 15 * MINUTE_MS,
          hookTimeout: 15 * MINUTE_MS,
        },
      },
      {
        test: {
          name: "editor",
          include: ["test/editor/**/*.test.ts"],
          // One worker for all the files, so that the editor starts once.
          fileParallelism: false,
          isolate: false,
          testTimeout: 5 * MINUTE_MS,
          hookTimeout: 15 * MINUTE_MS,
          expect: { poll: { timeout: 45_000, interval: 100 } },
        },
      },
    ],
  },
});
