// `draftline doctor`: checks the machine and the models, and times a generation.
import { Command } from "commander";
import { diagnose, formatFindings } from "../../session/diagnostics";
import { besideServer } from "../../backends/modelChoice";
import { ModelStore } from "../../storage/modelStore";
import { print } from "./output";
import { ENGINE_PATH, withEngine, withModelFlags, type ModelFlags } from "./privateEngine";
import { serverOf } from "./server";

export function doctorCommand(): Command {
  const command = new Command("doctor").description("check this machine and the models, in a report for a bug");
  return withModelFlags(command).action(doctor);
}

async function doctor(flags: ModelFlags): Promise<void> {
  const server = serverOf(flags);
  const choice = server ? besideServer(flags) : flags;
  const findings = await diagnose({
    choice,
    server: () => Promise.resolve(server),
    speculation: flags.speculation,
    store: new ModelStore(),
    enginePath: ENGINE_PATH,
    withEngine: (use) => withEngine(choice ?? flags, use),
  });
  print(formatFindings(findings, "command line"));
  if (findings.some(({ level }) => level === "FAIL")) process.exitCode = 1;
}
