// The session's state at the active document, derived anew each time, and the words for it.
import type { Availability } from "../backends/availability";
import type { FoundModels } from "../backends/modelChoice";
import { describeServer, NO_PROBABILITIES } from "../backends/remote/address";
import type { Router } from "../backends/router";
import { EXPLANATIONS } from "../features/completion/reasons";
import type { Exclusion } from "../features/privacy/exclusions";
import type { Counts } from "../metrics/dailyTotals";
import { describeDevice, describeModel, limitationsOf } from "../metrics/engineNotes";
import { describeAcceptance, type AcceptanceCounts } from "../metrics/sessionSummary";
import { formatSummary } from "../metrics/summary";
import type { Throughput } from "../metrics/throughput";
import { describeProblem } from "../protocol/problem";
import { percentOf } from "./downloads";
import type { Document, Progress } from "./host";
import type { Settings } from "./settings";

export interface Status {
  readonly kind: Availability["kind"] | "paused" | "off-here";
  readonly isBusy: boolean;
  /** A few words, as for a status bar. */
  readonly label: string;
  readonly details: readonly string[];
}

export interface StatusFacts {
  readonly router: Router;
  readonly settings: Settings;
  readonly document: Document | undefined;
  readonly exclusion: Exclusion | undefined;
  readonly pausedUntil: number | undefined;
  readonly isBusy: boolean;
  /** This session's own download. Another's has no figure. */
  readonly download: Progress | undefined;
  readonly throughput: Throughput;
  readonly acceptance: AcceptanceCounts;
  readonly nextEdits: Counts<"nextEdits">;
}

export function statusOf(facts: StatusFacts): Status {
  const { router, settings, document, pausedUntil = 0, isBusy, throughput } = facts;
  const { enabled, trigger, answerFrom, saveBattery } = settings.of(document);
  const editorOff = document?.obstacle === "editor-off" ? document.obstacle : undefined;
  const noDraft = answerFrom === "draft" && router.lacksDraft ? "no-draft" : undefined;
  const hindrance = facts.exclusion ?? (enabled ? (editorOff ?? noDraft) : "disabled");
  const isOff = !settings.isEnabledAnywhere || (!enabled && !document);
  // A command runs, and may send code to a server, even where completions do not.
  const held = isBusy ? undefined : isOff ? "off" : pausedUntil ? "paused" : hindrance && "off-here";
  const hidesFailure = router.availability.kind === "unloaded" && router.serverState?.kind === "failed";
  const kind = held ?? (hidesFailure ? "server-failed" : router.availability.kind);
  if (kind === "off")
    return { kind, isBusy, label: "Draftline off", details: ["Completions are off. Click to turn them on."] };

  const isManual = !held && trigger === "manual";
  const snoozed =
    pausedUntil > 0 && pausedUntil < Infinity && new Date(pausedUntil).toLocaleTimeString([], { timeStyle: "short" });
  const words = [isManual && "manual", !held && saveBattery && "saving battery", ...wordsFor(kind, facts)]
    .filter(Boolean)
    .join(" · ");
  const details = [
    snoozed && `Snoozed until ${snoozed}`,
    hindrance && EXPLANATIONS[hindrance],
    isManual && EXPLANATIONS.manual,
    kind === "downloading" && `Downloading ${facts.download?.name ?? "a model, in another window"}.`,
    ...serverDetails(router),
    ...(kind === "downloading" && !router.availability.canAnswer ? [] : engineDetails(router)),
    ...describeAcceptance(facts.acceptance, facts.nextEdits, throughput),
    throughput.lastSummary && formatSummary(throughput.lastSummary),
  ].filter((line) => typeof line === "string");
  return { kind, isBusy, label: kind === "not-set-up" ? "Set up Draftline" : `Draftline ${words}`, details };
}

/** What is loaded, and what works less well than the user may expect. */
export function describeEngine({ local, isTargetTooSlow }: Router): { models: string[]; warnings: string[] } {
  const { state, found, remarks } = local;
  if (state.kind !== "ready") return { models: [], warnings: [] };
  const { target, draft } = state.info;
  const models = [
    `${ROLE_NAMES[found.leader ?? "target"]}: ${describeModel(target)}`,
    ...(found.leader === "target" ? [`Draft: ${draft ? describeModel(draft) : "none"}`] : []),
    `Device: ${describeDevice(state.info)}`,
  ];
  const tooSlow = `${target.name} is too slow on this computer to follow your typing, so the draft answers alone. It still serves commands and "Trigger Inline Suggestion". A smaller model may give better suggestions.`;
  return {
    models,
    warnings: [
      ...(isTargetTooSlow && draft ? [tooSlow] : []),
      ...limitationsOf(state.info),
      ...describeMissing(found),
      ...remarks,
    ],
  };
}

export function describeMissing({ missing, leader }: FoundModels): string[] {
  const outcome = leader === "instruct" ? "Only commands can run." : `The ${leader} answers alone.`;
  return leader ? missing.map(({ problem }) => `${problem.message} ${outcome} ${problem.remedy}`) : [];
}

function wordsFor(
  kind: Exclude<Status["kind"], "off">,
  { router, download, throughput, isBusy }: StatusFacts,
): string[] {
  const figures = ({ tokS, draftAcceptance }: Throughput["local"]): string[] => {
    if (tokS === undefined) return [isBusy ? "busy" : "ready"];
    return [
      `${tokS.toFixed(tokS < 10 ? 1 : 0)} tok/s`,
      draftAcceptance === undefined ? "" : `${Math.round(draftAcceptance * 100)}% drafts`,
    ];
  };
  switch (kind) {
    case "ready":
      return [router.isTargetTooSlow ? "draft only" : "", ...figures(throughput.local)];
    case "draft-only":
      return ["draft only", ...figures(throughput.local)];
    case "on-server":
      return ["on server", ...figures(throughput.remote)];
    case "downloading":
      if (download?.phase === "reconnect") return ["waiting for the network"];
      return [download ? `downloading ${percentOf(download)}%` : "downloading"];
    default:
      return [WORDS[kind]];
  }
}

function serverDetails({ serverState: state, server }: Router): string[] {
  const address = server?.settings.address;
  if (!state) return [];
  if (state.kind === "failed")
    return [describeProblem(state.problem), ...(address ? ["Draftline keeps trying it."] : [])];
  if (state.kind === "connecting" || !address) return ["Connecting to the server."];
  const warnings = state.lacksProbabilities ? [NO_PROBABILITIES] : [];
  return [`Your code is sent to ${address.host}.`, `Target: ${describeServer(state.info, address)}`, ...warnings];
}

function engineDetails(router: Router): string[] {
  const { state } = router.local;
  switch (state.kind) {
    case "off":
      return ["Draft: none"];
    case "loading":
      return [state.draftAnswers ? "Loading the target. The draft is answering." : "Loading the models."];
    case "asleep":
      return ["The models are unloaded, to free memory. The next key that needs them brings them back."];
    case "failed":
      return [describeProblem(state.problem), ...(state.willRetry ? ["Draftline will restart it shortly."] : [])];
    case "ready":
      return Object.values(describeEngine(router)).flat();
  }
}

const ROLE_NAMES = { target: "Target", draft: "Draft", instruct: "For commands" };
const WORDS = {
  paused: "paused",
  "off-here": "off in this file",
  loading: "loading",
  connecting: "connecting to server",
  unloaded: "idle",
  "not-set-up": "",
  "engine-failed": "failed",
  "server-failed": "server failed",
};
