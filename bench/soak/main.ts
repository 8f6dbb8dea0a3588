// `npm run soak`: a working day's worth of requests and accidents. See docs/performance.md.
import { Command } from "commander";
import { runScript } from "../../scripts/runScript";
import { formatReport } from "../report";
import { soak } from "./soak";

runScript(async () => {
  const flags = new Command("npm run soak --")
    .option("--requests <number>", "over all three windows", Number, 10_000)
    .option("--seed <number>", "picks the requests and the moments", Number, 1)
    .parse()
    .opts<{ requests: number; seed: number }>();
  const result = await soak({ ...flags, engineKills: 20, supervisorKills: 3, switches: 10 });
  console.log(formatReport({ soak: result }));
  const { failed, unsettled, wrongClient, processesLeft, memoryGrowth } = result;
  if (failed + unsettled + wrongClient + processesLeft > 0 || !(memoryGrowth < 0.1)) process.exitCode = 1;
});
