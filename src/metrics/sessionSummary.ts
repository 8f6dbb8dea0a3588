// Words the kinds of acceptance, so that they read the same, and differ from each other, wherever they appear.
import type { Counts } from "./dailyTotals";
import type { Throughput } from "./throughput";

export interface AcceptanceCounts {
  shown: number;
  acceptedWhole: number;
  acceptedInPart: number;
  insertedChars: number;
  /** Characters that were inserted at least 30 seconds ago, and how many of them were still there at that point. */
  checkedChars: number;
  keptChars: number;
}

export function describeAcceptance(
  user: AcceptanceCounts,
  edits: Counts<"nextEdits">,
  { local, remote }: Throughput,
): string[] {
  const { shown, acceptedWhole, acceptedInPart, insertedChars, checkedChars, keptChars } = user;
  return [
    `Suggestions that you accepted: ${share(acceptedWhole + acceptedInPart, shown)}; ${acceptedWhole} whole, ${acceptedInPart} in part`,
    `Characters inserted: ${insertedChars}; still there after 30 seconds: ${share(keptChars, checkedChars)}`,
    `Next edits that you took: ${share(edits.accepted, edits.shown)}; ${edits.dismissed} dismissed`,
    `Tokens guessed ahead, for speed, that the model kept: ${share(local.acceptedDraftTokens + remote.acceptedDraftTokens, local.draftedTokens + remote.draftedTokens)}`,
  ];
}

function share(part: number, whole: number): string {
  return `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ""}`;
}
