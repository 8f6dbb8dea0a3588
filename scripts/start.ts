// `npm start`: gets the models, then shows a completion in VS Code or, failing that, in the terminal.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";
import { showProgress } from "../src/fronts/cli/progress";
import { honourProxyVariables } from "../src/fronts/cli/proxy";
import { Problem } from "../src/protocol/problem";
import { DEFAULT_MODEL, pairOf, STARTER_MODEL } from "../src/storage/catalogue";
import { ModelStore } from "../src/storage/modelStore";
import { openInVsCode } from "./openInVsCode";
import { runScript } from "./runScript";
import { SAMPLE_END, SAMPLE_PATH, SAMPLE_TEXT } from "./sample";
import { PROJECT_ROOT } from "./vsix";

runScript(async () => {
  const { values } = parseArgs({ options: { starter: { type: "boolean" } } });
  await honourProxyVariables();
  const model = values.starter ? await obtainPair(STARTER_MODEL) : await obtainDefaultOrStarter();
  if (await openInVsCode(model)) console.error(`Opened VS Code with ${model}. Type at the cursor; Tab accepts.`);
  else completeInTerminal(model);
});

async function obtainDefaultOrStarter(): Promise<string> {
  try {
    return await obtainPair(DEFAULT_MODEL);
  } catch (error) {
    if (!(error instanceof Problem) || !["download-refused", "download-failed"].includes(error.code)) throw error;
    console.error(
      `${error.message}\nUsing the starter pair (${STARTER_MODEL}) instead, which is smaller and sees only the code before the cursor.`,
    );
    return obtainPair(STARTER_MODEL);
  }
}

async function obtainPair(target: string): Promise<string> {
  const store = new ModelStore();
  for (const name of pairOf(target)) await store.obtain(name, { onProgress: showProgress() });
  return target;
}

function completeInTerminal(model: string): void {
  console.error(`There is no VS Code to open, so ${model} completes this sample here:\n\n${SAMPLE_TEXT}▮\n`);
  const command = [path.join(PROJECT_ROOT, "dist", "cli.mjs"), "complete", SAMPLE_PATH, "--at", SAMPLE_END];
  process.exitCode = spawnSync(process.execPath, [...command, "--model", model], { stdio: "inherit" }).status ?? 1;
}
