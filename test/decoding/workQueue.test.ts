// The order in which jobs get the models.
import { expect, test } from "vitest";
import { WorkQueue } from "../../src/decoding/workQueue";
import { NEVER } from "../fixtures/toy";
import { VirtualClock } from "../fixtures/virtualClock";

test("a job gives way at its next pause, the most urgent first, and then goes on", async () => {
  const queue = new WorkQueue();
  const steps = [];
  const job = (purpose) =>
    queue.run(purpose, NEVER, async (turn) => {
      steps.push(`${purpose} 1`);
      await turn.pause();
      steps.push(`${purpose} 2`);
    });
  await Promise.all(["warming", "lookAhead", "check", "keystroke", "palette"].map(job));
  expect(steps.join(", ")).toBe(
    "warming 1, keystroke 1, keystroke 2, palette 1, palette 2, lookAhead 1, lookAhead 2, warming 2, check 1, check 2",
  );
});

test("slow idle work waits until the typing stops, and lets quick idle work pass", async () => {
  const clock = new VirtualClock();
  const queue = new WorkQueue(clock);
  const done = [];
  const key = () => queue.run("keystroke", NEVER, async () => {});
  await key();
  void queue.run("warming", NEVER, (turn) => turn.betweenBursts.pause()).then(() => done.push("slow"));
  void queue.run("lookAhead", NEVER, (turn) => turn.pause()).then(() => done.push("quick"));
  for (let keys = 0; keys < 5; keys++) await clock.advance(150).then(key);
  expect(done).toEqual(["quick"]);
  await clock.advance(310);
  expect(done).toEqual(["quick", "slow"]);
});
