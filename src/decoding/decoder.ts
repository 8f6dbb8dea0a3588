// Serves requests on a draft and a target model: places the prompt, picks the drafters and runs the loop.
import type { Backend, Completion, DecodeOptions, OnProgress, Prompt, Role } from "../protocol/backend";
import { lastLines } from "../prompt/ruler";
import { stopRulesFor, type TextLimits } from "../text/growingText";
import { countAgreement } from "./agreement";
import { decode, type Run } from "./decode";
import type { Drafter } from "./drafter";
import { encodeGeneration, refuseIfTooLarge } from "./generationPrompt";
import type { HealedPrompt } from "./healing";
import { WorkQueue, type Turn } from "./workQueue";
import { Lanes, sequenceOf, type Lane } from "./lanes";
import { lookupDrafter, replayDrafter } from "./lookupDrafter";
import { modelDrafter } from "./modelDrafter";
import type { PromptEncoder } from "./promptEncoder";
import { seededRandom } from "./random";
import { rewriteDrafter } from "./rewriteDrafter";
import type { Rules } from "./rules";
import { samplerChain } from "./sampler";
import { Scorer, type Pace } from "./scorer";
import { bytesOf } from "./tokens";
import { Tuner } from "./tuner";

export interface ModelPair {
  readonly lanes: readonly [Lane, Lane];
  readonly encoder: PromptEncoder;
  /** What one sequence holds. */
  readonly cacheTokens: number;
  /** How many token ids the two models have in common. */
  readonly sharedTokens: number;
}

interface Decoding extends Pick<Run, "pace" | "signal" | "startedAt"> {
  readonly options: DecodeOptions & Pick<TextLimits, "shownDraft">;
  readonly lane: Lane;
  readonly role: Role;
  readonly prompt: HealedPrompt;
  /** The document whose stop rules apply. */
  readonly stopsIn?: Prompt;
  /** The code that the output is expected to be mostly a copy of. */
  readonly rewritten?: string;
  readonly onProgress?: OnProgress;
}

export class Decoder implements Backend {
  private readonly lanes: Lanes;
  private readonly tuners: Record<Role, Tuner> = { target: new Tuner(), draft: new Tuner() };

  constructor(
    private readonly pair: ModelPair,
    private readonly queue = new WorkQueue(),
  ) {
    this.lanes = new Lanes(...pair.lanes, pair.encoder, pair.cacheTokens);
  }

  complete: Backend["complete"] = (asked, signal, onProgress) => {
    const call = { signal, onProgress, startedAt: performance.now() };
    const request = { ...asked, prompt: this.withShortTyped(asked.prompt) };
    return this.queue.run(request.purpose, signal, async (turn) => {
      const { frame, ...placement } = this.lanes.forAnswer(request);
      const pace = paceOf(placement.role, placement.lane, turn);
      const stopsIn = request.stopRules ? request.prompt : undefined;
      const completion = await this.run({ ...call, ...placement, options: request, stopsIn, pace });
      const { shownDraft } = request;
      const agreement = shownDraft && countAgreement(shownDraft, completion, this.pair.encoder.vocabulary);
      return { ...completion, summary: { ...completion.summary, ...agreement }, passages: frame.context.length };
    });
  };

  /** Runs in the spare lane, so that keystrokes find the live one as they left it. */
  generate: Backend["generate"] = async (request, signal, onProgress) => {
    const call = { signal, onProgress, startedAt: performance.now() };
    this.checkSize(request.subject);
    const prompt = encodeGeneration(request.prompt, this.pair.encoder, this.pair.cacheTokens);
    const stopsIn = request.prompt.kind === "fill" ? request.prompt.document : undefined;
    const rewritten = request.isRewrite ? request.subject : undefined;
    const job = { ...call, options: request, prompt, stopsIn, rewritten };
    return this.queue.run("palette", signal, (pace) =>
      this.lanes.withSpare((lane) => this.run({ ...job, role: "target", lane, pace })),
    );
  };

  checkSize(subject: string): void {
    refuseIfTooLarge(subject, this.pair.encoder, this.pair.cacheTokens);
  }

  warm: Backend["warm"] = async (asked, signal) => {
    const request = { ...asked, prompt: this.withShortTyped(asked.prompt) };
    try {
      await this.queue.run("warming", signal, async (turn) => {
        await turn.pause();
        const { lane, prompt } = this.lanes.forWarming(request);
        const roles: Role[] = request.answerFrom === "draft" ? ["draft"] : ["draft", "target"];
        for (const role of lane.draft ? roles : (["target"] as const)) {
          const pace = paceOf(role, lane, turn);
          await pace.pause();
          await new Scorer(sequenceOf(lane, role), prompt.tokens.length, pace).score(prompt.tokens, []);
        }
        this.lanes.makeLive(lane);
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };

  private async run(job: Decoding): Promise<Completion> {
    const { options, lane, role, prompt, stopsIn, pace, onProgress } = job;
    const random = seededRandom(options.sampling?.seed ?? Math.floor(Math.random() * 2 ** 31));
    const rules = { prompt, vocabulary: this.pair.encoder.vocabulary, chain: samplerChain(options.sampling), random };
    const scorer = new Scorer(sequenceOf(lane, role), prompt.tokens.length, pace);
    const helper = role === "target" && lane.draft ? new Scorer(lane.draft, prompt.tokens.length, pace) : undefined;
    const maxTokens = Math.min(options.maxTokens, this.pair.cacheTokens - prompt.tokens.length - HEALING_ROOM);
    const generation = await decode({
      ...job,
      scorer,
      rules,
      limits: { ...options, maxTokens, stopAt: stopsIn && stopRulesFor(stopsIn) },
      drafters: this.drafters(job, rules, helper),
      tuner: this.tuners[role],
      mustDraft: options.shownDraft !== undefined || options.speculation !== "auto",
      onText: (progress) => onProgress?.({ ...progress, answeredBy: role }),
    });
    return {
      ...generation,
      answeredBy: role,
      promptTokens: prompt.tokens.length,
      passages: 0,
      prefilledTokens: { target: 0, draft: helper?.prefilledTokens ?? 0, [role]: scorer.prefilledTokens },
      evaluatedTokens: scorer.evaluatedTokens + (helper?.evaluatedTokens ?? 0),
    };
  }

  private drafters({ options, rewritten }: Decoding, rules: Rules, helper?: Scorer): Drafter[] {
    const { speculation, shownDraft, sampling } = options;
    if (shownDraft !== undefined) {
      const healedText = new TextDecoder().decode(bytesOf(rules.prompt.tail, rules.vocabulary));
      return [replayDrafter(rules.vocabulary.tokenize(healedText + shownDraft), rules)];
    }
    // How much is drafted depends on timings. Greedy drafts use no random numbers, so a seed still repeats its text.
    const draftRules = sampling?.seed === undefined ? rules : { ...rules, chain: samplerChain(), random: () => 0 };
    const model = helper?.sequence.cache.canRewind ? [modelDrafter(helper, draftRules, this.pair.sharedTokens)] : [];
    const lookup = [rewritten === undefined ? lookupDrafter(rules) : rewriteDrafter(rewritten, rules)];
    return { off: [], lookup, model, auto: [...lookup, ...model] }[speculation];
  }

  /** The host limits `typed` in characters, which in some scripts is still more tokens than there is room for. */
  private withShortTyped(prompt: Prompt): Prompt {
    const typed = lastLines(prompt.typed, Math.floor(this.pair.cacheTokens / 6), this.pair.encoder);
    return { ...prompt, before: prompt.before + prompt.typed.slice(0, prompt.typed.length - typed.length), typed };
  }
}

/** A slow target would hold up every key that the draft could answer at once. */
function paceOf(role: Role, lane: Lane, turn: Turn): Pace {
  const isSlow = role === "target" && lane.draft && lane.target.costs.prefill.estimateMs(4) > NOTICEABLE_MS;
  return isSlow ? turn.betweenBursts : turn;
}

const NOTICEABLE_MS = 25;
/** For the tokens that spell the healed text again, one byte each at worst. */
const HEALING_ROOM = 48;
