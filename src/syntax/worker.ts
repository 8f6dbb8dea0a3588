// The thread that holds the grammars and the trees, so that parsing never holds up a key.
import { parentPort, workerData } from "node:worker_threads";
import { Answers } from "./answers";
import { Parsers } from "./parser";

type Answer = (...args: unknown[]) => Promise<unknown>;

const parsers = new Parsers(workerData as string);
const answers = new Answers(parsers);

// The next question comes only after this one's answer. A failure ends the thread, and the asker starts another.
parentPort?.on("message", ({ name, args }: { name: keyof Answers; args: unknown[] }) => {
  const answering = (answers as unknown as Record<typeof name, Answer>)[name](...args);
  void answering.then((answer) => {
    parentPort?.postMessage(answer);
    parsers.release();
  });
});
