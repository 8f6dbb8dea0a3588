// `draftline doctor`: checks the machine and the models, and times a generation.
import { Command } from "commander";
import { formatFindings } from "../../models/diagnostics";
import { print } from "./output";
import { withModelFlags, withSession, type ModelFlags } from "./session";

export function doctorCommand(): Command {
  const command = new Command("doctor").description("check this machine and the models, in a report for a bug");
  return withModelFlags(command).action(async (flags: ModelFlags) => {
    const findings = await withSession(flags, (session) => session.diagnose());
    print(formatFindings(findings, "command line"));
    if (findings.some(({ level }) => level === "FAIL")) process.exitCode = 1;
  });
}
