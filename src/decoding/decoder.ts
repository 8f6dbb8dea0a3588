// Serves requests on a draft and a target model: places the prompt, picks the drafters and runs the loop.
import type {
  Backend,
  Completion,
  CompletionRequest,
  OnProgress,
  Prompt,
  Role,
  WarmRequest,
} from "../protocol/backend";
import { stopRulesAt } from "../text/stopRules";
import { decode } from "./decode";
import type { Drafter } from "./drafter";
import { JobQueue } from "./jobQueue";
import { Lanes, sequenceOf, type Lane } from "./lanes";
import { lookupDrafter, replayDrafter } from "./lookupDrafter";
import { modelDrafter } from "./modelDrafter";
import type { PromptEncoder } from "./promptEncoder";
import { seededRandom } from "./random";
import type { Rules } from "./rules";
import { samplerChain } from "./sampler";
import { Scorer } from "./scorer";
import { Tuner } from "./tuner";

export interface ModelPair {
  readonly lanes: readonly [Lane, Lane];
  readonly encoder: PromptEncoder;
  /** What one sequence holds. */
  readonly cacheTokens: number;
  /** How many token ids the two models have in common. */
  readonly sharedTokens: number;
}

export class Decoder implements Backend {
  private readonly lanes: Lanes;
  private readonly tuners: Record<Role, Tuner> = { target: new Tuner(), draft: new Tuner() };

  constructor(
    private readonly pair: ModelPair,
    private readonly queue = new JobQueue(),
  ) {
    this.lanes = new Lanes(...pair.lanes, pair.encoder, pair.cacheTokens);
  }

  complete(asked: CompletionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Completion> {
    const startedAt = performance.now();
    const request = { ...asked, prompt: this.withShortTyped(asked.prompt) };
    return this.queue.run(request.purpose, signal, async (pace) => {
      const { lane, frame, prompt, role } = this.lanes.forAnswer(request);
      const { vocabulary } = this.pair.encoder;
      const random = seededRandom(request.sampling?.seed ?? 0);
      const rules = { prompt, vocabulary, chain: samplerChain(request.sampling), random };
      const scorer = new Scorer(sequenceOf(lane, role), prompt.tokens.length, pace);
      const helper = role === "target" && lane.draft ? new Scorer(lane.draft, prompt.tokens.length, pace) : undefined;
      const isCheck = request.shownDraft !== undefined;
      const limits = {
        ...request,
        maxTokens: Math.min(request.maxTokens, this.pair.cacheTokens - prompt.tokens.length - HEALING_ROOM),
        stopAt: request.stopRules ? stopRulesFor(request.prompt) : undefined,
        keepsDrafts: isCheck,
      };
      const generation = await decode({
        scorer,
        rules,
        limits,
        drafters: this.drafters(request, rules, helper),
        tuner: this.tuners[role],
        mustDraft: isCheck || request.speculation !== "auto",
        pace,
        signal,
        startedAt,
        onText: (text, tokS) => onProgress?.({ text, tokS, answeredBy: role }),
      });
      return {
        ...generation,
        answeredBy: role,
        promptTokens: prompt.tokens.length,
        passages: frame.context.length,
        prefilledTokens: { target: 0, draft: helper?.prefilledTokens ?? 0, [role]: scorer.prefilledTokens },
        evaluatedTokens: scorer.evaluatedTokens + (helper?.evaluatedTokens ?? 0),
      };
    });
  }

  async warm(asked: WarmRequest, signal: AbortSignal): Promise<void> {
    const request = { ...asked, prompt: this.withShortTyped(asked.prompt) };
    try {
      await this.queue.run("warming", signal, async (pace) => {
        await pace.pause();
        const { lane, prompt } = this.lanes.forWarming(request);
        for (const sequence of [lane.draft, request.answerFrom === "draft" && lane.draft ? undefined : lane.target]) {
          if (sequence) await new Scorer(sequence, prompt.tokens.length, pace).score(prompt.tokens, []);
          await pace.pause();
        }
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private drafters({ speculation, shownDraft }: CompletionRequest, rules: Rules, helper?: Scorer): Drafter[] {
    if (shownDraft !== undefined) {
      const healedText = new TextDecoder().decode(rules.prompt.tail);
      return [replayDrafter(rules.vocabulary.tokenize(healedText + shownDraft), rules)];
    }
    const lookup = [lookupDrafter(rules)];
    const model = helper?.sequence.cache.canRewind ? [modelDrafter(helper, rules, this.pair.sharedTokens)] : [];
    return { off: [], lookup, model, auto: [...lookup, ...model] }[speculation];
  }

  /** The host limits `typed` in characters, which in some scripts is still more tokens than there is room for. */
  private withShortTyped(prompt: Prompt): Prompt {
    const typed = this.pair.encoder.lastLines(prompt.typed, Math.floor(this.pair.cacheTokens / 6));
    return { ...prompt, before: prompt.before + prompt.typed.slice(0, prompt.typed.length - typed.length), typed };
  }
}

function stopRulesFor({ languageId, before, typed, closers, suffix }: Prompt): (text: string) => number | undefined {
  return stopRulesAt({ languageId, before: before + typed, after: closers + suffix });
}

/** For the tokens that spell the healed text again, one byte each at worst. */
const HEALING_ROOM = 48;
