// A short run of `npm run soak`. Its memory figures need the long one.
import { expect, test } from "vitest";
import { soak } from "../../bench/soak/soak";

test("every request settles with its own window's answer, through cancels, switches and kills", async () => {
  const disturbances = { engineKills: 3, supervisorKills: 1, switches: 2 };
  const result = await soak({ requests: 600, seed: 7, ...disturbances });
  expect(result).toMatchObject({
    sent: 600,
    failed: 0,
    unsettled: 0,
    wrongClient: 0,
    processesLeft: 0,
    ...disturbances,
  });
  expect(result.answered).toBeGreaterThan(300);
  expect(result.cancelled).toBeGreaterThan(0);
}, 120_000);
